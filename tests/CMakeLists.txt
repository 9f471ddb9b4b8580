find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(muster_tests ${sources})
muster_unify(muster_tests)
target_link_libraries(muster_tests PRIVATE muster_cli fmt::fmt nlohmann_json::nlohmann_json
                      ZLIB::ZLIB ${ZSTD_LIBRARY} GTest::gmock rapidcheck)
target_compile_definitions(muster_tests PRIVATE MUSTER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Signals and MPI need the real program.
add_dependencies(muster_tests muster)
target_compile_definitions(muster_tests PRIVATE MUSTER_BINARY="$<TARGET_FILE:muster>"
                           MUSTER_HAS_MPI=$<IF:$<TARGET_EXISTS:MPI::MPI_CXX>,true,false>)
# The tests themselves are not worth the time that optimising them takes.
target_compile_options(muster_tests PRIVATE -O0)

include(GoogleTest)
gtest_discover_tests(muster_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)

add_test(NAME Layers.FoldersIncludeOnlyWhatTheyMay
         COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}
                 -P ${PROJECT_SOURCE_DIR}/cmake/CheckLayers.cmake)
