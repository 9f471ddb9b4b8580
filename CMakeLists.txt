cmake_minimum_required(VERSION 3.25)

find_program(CCACHE ccache)
if(CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

project(muster VERSION 0.2.0 LANGUAGES CXX)

option(MUSTER_TESTS "Build the tests and benchmarks" OFF)
option(MUSTER_MPI "Share trials between MPI ranks, if Open MPI is installed" ON)
option(MUSTER_UNITY "Compile each folder as one unit" ON)
option(MUSTER_WERROR "Treat warnings as errors" OFF)
option(MUSTER_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(MUSTER_FUZZ "Build the libFuzzer targets, with clang" OFF)

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)

# Each folder is a library that links only the folders it may include; see cmake/CheckLayers.cmake.
function(muster_library folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(muster_${folder} STATIC ${sources})
  muster_unify(muster_${folder})
  target_include_directories(muster_${folder} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(muster_${folder} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE} fmt::fmt)
endfunction()

muster_library(models PRIVATE Boost::headers)
muster_library(scheduler PUBLIC muster_models Eigen3::Eigen Boost::headers)
muster_library(sim PUBLIC muster_scheduler)
muster_library(analysis PUBLIC muster_sim)
muster_library(planner PUBLIC muster_sim PRIVATE TBB::tbb)
muster_library(formats PUBLIC muster_models
               PRIVATE yaml-cpp nlohmann_json::nlohmann_json ZLIB::ZLIB ${CSV_LIBRARY}
                       ${ZSTD_LIBRARY})
muster_library(report PUBLIC muster_analysis muster_planner
               PRIVATE nlohmann_json::nlohmann_json yaml-cpp)
muster_embed_assets(muster_report)
muster_library(cli PUBLIC muster_formats muster_report PRIVATE CLI11::CLI11)
target_compile_definitions(muster_report PRIVATE MUSTER_VERSION="${PROJECT_VERSION}")
target_compile_definitions(muster_cli PRIVATE MUSTER_VERSION="${PROJECT_VERSION}")

if(MUSTER_HAS_MPI)
  target_link_libraries(muster_cli PRIVATE MPI::MPI_CXX)
  target_compile_definitions(muster_cli PRIVATE MUSTER_MPI)
endif()

add_executable(muster cli/main.cpp)
target_link_libraries(muster PRIVATE muster_cli)
include(cmake/Install.cmake)

if(MUSTER_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()

if(MUSTER_FUZZ)
  add_subdirectory(fuzz)
endif()
