cmake_minimum_required(VERSION 3.22)
project(jfrkit VERSION 0.1.0 DESCRIPTION "A native toolchain for Java Flight Recorder files" LANGUAGES CXX)

option(JFR_BUILD_PROGRAM "Build the jfr program" ${PROJECT_IS_TOP_LEVEL})
option(JFR_BUILD_TESTS "Build the tests" OFF)
option(JFR_WERROR "Treat compiler warnings as errors" OFF)
option(JFR_UNITY "Compile each folder as one unit: a faster first build, slower rebuilds" ON)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

add_subdirectory(libformat)
add_subdirectory(views)
if(JFR_BUILD_PROGRAM)
  add_subdirectory(tools)
endif()
if(JFR_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
