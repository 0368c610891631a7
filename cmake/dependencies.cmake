# Every library comes from the system. `./dev setup` installs them on Debian and Ubuntu.
include("${CMAKE_CURRENT_LIST_DIR}/linked_libraries.cmake")

# These are only headers, so users of the installed libraries do not need them.
find_package(nlohmann_json REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_writer.hpp REQUIRED)
if(JFR_BUILD_PROGRAM)
  find_package(CLI11 REQUIRED)
endif()
