cmake_minimum_required(VERSION 3.25)

find_program(CCACHE ccache)
if(CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  # Without these settings, ccache stores nothing that uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
endif()

project(muster VERSION 0.2.0 LANGUAGES CXX)

option(MUSTER_TESTS "Build the tests and benchmarks" OFF)
option(MUSTER_MPI "Share trials between MPI ranks, if Open MPI is installed" ON)
option(MUSTER_WERROR "Treat warnings as errors" OFF)
option(MUSTER_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(MUSTER_FUZZ "Build the libFuzzer targets, with clang" OFF)
set(MUSTER_UNITY component CACHE STRING "One unit of compilation: layer, component, folder or file")
set(MUSTER_PRECOMPILE "" CACHE STRING "Headers of muster's own to precompile beside the libraries'")

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Units.cmake)
include(cmake/Embed.cmake)

# What every source may use. cmake/CheckLayers.cmake says which folders may include each other.
add_library(muster_common INTERFACE)
target_include_directories(muster_common INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(muster_common INTERFACE MUSTER_VERSION="${PROJECT_VERSION}")
target_link_libraries(muster_common INTERFACE Boost::headers CLI11::CLI11 Eigen3::Eigen fmt::fmt
                      nlohmann_json::nlohmann_json TBB::tbb yaml-cpp ZLIB::ZLIB ${CSV_LIBRARY}
                      ${CCTZ_LIBRARY} ${ZSTD_LIBRARY})
if(MUSTER_HAS_MPI)
  target_link_libraries(muster_common INTERFACE MPI::MPI_CXX)
  target_compile_definitions(muster_common INTERFACE MUSTER_MPI)
endif()

muster_sources(sources base models document scheduler sim import frameworks analysis planner report
               cli registry)
list(FILTER sources EXCLUDE REGEX "/cli/main\\.cpp$")
add_library(muster_objects OBJECT ${sources})
target_link_libraries(muster_objects PUBLIC muster_common)
target_precompile_headers(muster_objects PRIVATE ${MUSTER_PRECOMPILED_HEADERS})
muster_unify(muster_objects)
muster_embed_assets(muster_objects)

add_executable(muster cli/main.cpp)
target_link_libraries(muster PRIVATE muster_objects)
include(cmake/Install.cmake)

if(MUSTER_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()

if(MUSTER_FUZZ)
  add_subdirectory(fuzz)
endif()
