# Each goes into a folder of its own, which a test names in pluginFolders.
function(oort_test_plugin name)
  oort_add_plugin(${name} ${ARGN})
  set_target_properties(oort_plugin_${name} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-plugins/${name}
    C_STANDARD 11
    C_EXTENSIONS OFF)
endfunction()

oort_test_plugin(rehearsal SOURCES rehearsal.cpp)

foreach(name plain_c without_entry other_major later_minor crashes)
  oort_test_plugin(${name} SOURCES misfit.c)
  string(TOUPPER ${name} macro)
  target_compile_definitions(oort_plugin_${name} PRIVATE ${macro})
endforeach()

# Each header of the ABI must compile alone, as C11.
file(GLOB abi_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/sdk/include/oort/abi/*.h)
add_library(oort_abi_as_c OBJECT)
foreach(header IN LISTS abi_headers)
  cmake_path(GET header STEM stem)
  file(CONFIGURE OUTPUT abi_${stem}.c CONTENT "#include \"oort/abi/${stem}.h\"\n")
  target_sources(oort_abi_as_c PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/abi_${stem}.c)
endforeach()
target_link_libraries(oort_abi_as_c PRIVATE Oort::sdk)
set_target_properties(oort_abi_as_c PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF)
