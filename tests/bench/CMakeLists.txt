find_package(simdjson REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(mosquitto REQUIRED IMPORTED_TARGET libmosquitto)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

add_executable(limit limit.cpp)
target_link_libraries(limit PRIVATE simdjson::simdjson)

add_executable(mqtt_load mqtt_load.cpp)
target_link_libraries(mqtt_load PRIVATE PkgConfig::mosquitto Threads::Threads)
