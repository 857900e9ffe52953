pkg_check_modules(icu REQUIRED IMPORTED_TARGET icu-i18n icu-uc)
oort_add_plugin(number_format SOURCES number_format.cpp LIBRARIES PkgConfig::icu)
