cmake_minimum_required(VERSION 3.25)
project(Oort VERSION 0.1.0 LANGUAGES C CXX)

option(OORT_BUILD_HOST "Build the host" ON)
option(OORT_BUILD_TESTS "Build the tests and the benchmark's programs" ${OORT_BUILD_HOST})
set(OORT_PLUGINS "" CACHE STRING "The folders of plugins/ to build; all of them if empty")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wno-sign-conversion)
add_link_options(LINKER:--as-needed)

# The build tree is laid out as an installation is, so the host finds its plugins the same way.
set(OORT_PLUGIN_DIR lib/oort/plugins)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_package(PkgConfig REQUIRED)

add_subdirectory(sdk)
add_subdirectory(plugins)
if(OORT_BUILD_HOST)
  add_subdirectory(runtime)
endif()
if(OORT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
