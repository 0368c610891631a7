set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
# libc++ formats floating-point numbers from macOS 13.3 on.
set(CMAKE_C_COMPILER zig cc -target aarch64-macos.13.3)
set(CMAKE_CXX_COMPILER zig c++ -target aarch64-macos.13.3)
foreach(language C CXX)
  set(CMAKE_${language}_ARCHIVE_CREATE "zig ar qcs --format=darwin <TARGET> <OBJECTS>")
  set(CMAKE_${language}_ARCHIVE_FINISH "")
  # Unless it optimises, zig turns on a sanitizer.
  set(CMAKE_${language}_FLAGS_INIT "-fno-sanitize=undefined -g0")
endforeach()
set(CMAKE_INSTALL_NAME_TOOL false) # CMake insists on one, but nothing is a shared library.
include("${CMAKE_CURRENT_LIST_DIR}/common.cmake")
