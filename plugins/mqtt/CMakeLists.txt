find_package(Boost 1.81 REQUIRED COMPONENTS url)
find_package(fmt REQUIRED)
find_package(OpenSSL REQUIRED)
pkg_check_modules(mosquitto REQUIRED IMPORTED_TARGET libmosquitto)

oort_add_plugin(mqtt
  SOURCES
    broker.cpp buffered_socket.cpp client.cpp client_id.cpp connection.cpp dialer.cpp diversion.cpp
    encoding.cpp filters.cpp import.cpp inbox.cpp lookup.cpp mqtt.cpp outlet.cpp pacer.cpp
    properties.cpp publisher.cpp sink.cpp socket.cpp source.cpp subscription.cpp tls.cpp
  LIBRARIES Boost::url fmt::fmt OpenSSL::SSL PkgConfig::mosquitto)
