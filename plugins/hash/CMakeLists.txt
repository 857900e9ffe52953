find_package(absl REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(ZLIB REQUIRED)
oort_add_plugin(hash SOURCES hash.cpp LIBRARIES absl::strings OpenSSL::Crypto ZLIB::ZLIB)
