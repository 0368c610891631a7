# Micro-benchmarks of the inner loops: ./dev build jfr_microbench
find_package(benchmark QUIET)
if(benchmark_FOUND)
  add_executable(jfr_microbench EXCLUDE_FROM_ALL)
  jfr_add_sources(jfr_microbench .)
  target_compile_definitions(jfr_microbench PRIVATE JFR_TESTDATA="${PROJECT_SOURCE_DIR}/testdata")
  target_link_libraries(jfr_microbench PRIVATE jfrkit::views benchmark::benchmark)
endif()
