# Most of a file's compile time goes on library headers. So the common ones are precompiled, and
# several files are compiled as one unit.

set(MUSTER_PRECOMPILED_HEADERS
    <algorithm> <any> <array> <cmath> <deque> <filesystem> <functional> <map> <memory> <numeric>
    <optional> <ranges> <set> <span> <string> <utility> <variant> <vector>
    <Eigen/Core> <boost/container/small_vector.hpp> <fmt/format.h>)
foreach(header IN LISTS MUSTER_PRECOMPILE)
  list(APPEND MUSTER_PRECOMPILED_HEADERS ${PROJECT_SOURCE_DIR}/${header})
endforeach()

# Sets `result` to the source files in and below the folders that follow it.
function(muster_sources result)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${patterns})
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# Groups a target's sources into units, as MUSTER_UNITY says. A layer is a folder at the top of the
# tree or of tests/. A component is the same, except that each scheduler is one by itself.
function(muster_unify target)
  if(MUSTER_UNITY STREQUAL "file")
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${source})
    cmake_path(GET path PARENT_PATH unit)
    if(MUSTER_UNITY STREQUAL "component")
      string(REGEX MATCH "^((tests|scheduler)/)?[^/]+" unit ${unit})
    elseif(MUSTER_UNITY STREQUAL "layer")
      string(REGEX MATCH "^(tests/)?[^/]+" unit ${unit})
    endif()
    string(MAKE_C_IDENTIFIER ${unit} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
