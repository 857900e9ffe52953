# oort_add_plugin(NAME SOURCES file... [LIBRARIES library...])
#
# Builds NAME.so as the target oort_plugin_NAME. It exports the entry point alone: hidden visibility
# still leaves unique symbols, which pin a library in memory and share statics between its versions.
function(oort_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 plugin "" "" "SOURCES;LIBRARIES")
  set(target oort_plugin_${name})
  add_library(${target} MODULE ${plugin_SOURCES})
  target_link_libraries(${target} PRIVATE Oort::sdk ${plugin_LIBRARIES})
  target_link_options(${target} PRIVATE
    "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.map")
  set_target_properties(${target} PROPERTIES
    PREFIX ""
    OUTPUT_NAME ${name}
    C_VISIBILITY_PRESET hidden
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
endfunction()
