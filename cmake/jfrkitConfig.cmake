# find_package(jfrkit) gives the targets jfrkit::format and jfrkit::views.
set(JFR_FIND_MODE QUIET)
include("${CMAKE_CURRENT_LIST_DIR}/linked_libraries.cmake")
unset(JFR_FIND_MODE)

set(jfrkit_missing "")
foreach(jfrkit_library IN LISTS JFR_LINKED_LIBRARIES)
  if(NOT TARGET ${jfrkit_library})
    list(APPEND jfrkit_missing ${jfrkit_library})
  endif()
endforeach()

if(jfrkit_missing)
  list(JOIN jfrkit_missing ", " jfrkit_missing)
  set(jfrkit_FOUND FALSE)
  set(jfrkit_NOT_FOUND_MESSAGE
    "jfrkit needs pkg-config and the development files of the libraries it links. Missing: ${jfrkit_missing}")
else()
  include("${CMAKE_CURRENT_LIST_DIR}/jfrkitTargets.cmake")
endif()
