# Everything but main(), so that tests can link it.
add_library(jfr_tools STATIC)
file(GLOB entries CONFIGURE_DEPENDS LIST_DIRECTORIES true *)
list(FILTER entries EXCLUDE REGEX "(\\.[a-z]+|/commands)$")
jfr_add_sources(jfr_tools ${entries})
target_link_libraries(jfr_tools PUBLIC jfrkit::views fmt::fmt PRIVATE CLI11::CLI11)

add_executable(jfr main.cc)
jfr_add_sources(jfr commands)
target_compile_definitions(jfr PRIVATE JFR_VERSION="${PROJECT_VERSION}")
target_link_libraries(jfr PRIVATE jfr_tools)
set_target_properties(jfr PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
