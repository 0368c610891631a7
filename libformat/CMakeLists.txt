add_library(jfrkit_format STATIC)
add_library(jfrkit::format ALIAS jfrkit_format)
jfr_add_sources(jfrkit_format .)
target_include_directories(jfrkit_format PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_libraries(jfrkit_format PRIVATE
  Threads::Threads fmt::fmt pugixml::pugixml ZLIB::ZLIB ${JFR_ZSTD} PkgConfig::lz4 PkgConfig::re2)
