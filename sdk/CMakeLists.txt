add_library(oort_sdk INTERFACE)
add_library(Oort::sdk ALIAS oort_sdk)
target_include_directories(oort_sdk INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/include)
target_compile_features(oort_sdk INTERFACE cxx_std_20)

include(cmake/OortPlugin.cmake)
