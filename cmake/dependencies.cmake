# Every library comes from the system. `./dev setup` installs them on Debian and Ubuntu.
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(pugixml REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)

# Distributions disagree on whether these ship a CMake package, but all ship the pkg-config file.
find_package(PkgConfig REQUIRED)
pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET liblz4)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
find_package(zstd QUIET)
if(TARGET zstd::libzstd_shared)
  set(JFR_ZSTD zstd::libzstd_shared)
else()
  pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
  set(JFR_ZSTD PkgConfig::zstd)
endif()

find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_writer.hpp REQUIRED)

if(JFR_BUILD_PROGRAM)
  find_package(CLI11 REQUIRED)
endif()
