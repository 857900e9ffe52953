# Each folder is one plugin. They see the SDK and nothing of the host.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${OORT_PLUGIN_DIR})
add_compile_definitions(OORT_VERSION="${PROJECT_VERSION}")

if(NOT OORT_PLUGINS)
  file(GLOB OORT_PLUGINS CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
  list(TRANSFORM OORT_PLUGINS REPLACE "/CMakeLists.txt" "")
endif()

foreach(plugin IN LISTS OORT_PLUGINS)
  add_subdirectory(${plugin})
  install(TARGETS oort_plugin_${plugin} DESTINATION ${OORT_PLUGIN_DIR})
endforeach()
