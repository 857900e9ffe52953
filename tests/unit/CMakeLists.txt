find_package(GTest REQUIRED)
find_package(SQLite3 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(unit_tests ${sources})
target_link_libraries(unit_tests PRIVATE
  oort_cache oort_template oort_trial GTest::gtest_main SQLite::SQLite3)
set_target_properties(unit_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_test(NAME unit_tests COMMAND unit_tests)
