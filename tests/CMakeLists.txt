set(OORT_TESTED_BUILD ${PROJECT_BINARY_DIR} CACHE PATH "The build whose plugins in-process tests load")
option(OORT_FUZZ "Link the fuzzers with libFuzzer" OFF)

add_library(oort_trial STATIC support/cpp/trial.cpp)
target_include_directories(oort_trial PUBLIC support/cpp)
target_link_libraries(oort_trial PUBLIC oort_graph PRIVATE oort_plugin)
target_compile_definitions(oort_trial PRIVATE OORT_BUILD="${OORT_TESTED_BUILD}")

add_subdirectory(bench)
add_subdirectory(fuzz)
add_subdirectory(plugins)
add_subdirectory(unit)
