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
                           MUSTER_HAS_MPI=$<IF:$<BOOL:${MUSTER_HAS_MPI}>,true,false>)
# The tests themselves are not worth the time that optimising them takes.
target_compile_options(muster_tests PRIVATE -O0)

include(GoogleTest)
gtest_discover_tests(muster_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)

add_test(NAME Layers.FoldersIncludeOnlyWhatTheyMay
         COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}
                 -P ${PROJECT_SOURCE_DIR}/cmake/CheckLayers.cmake)

find_program(NODE node)
find_program(CHROMIUM NAMES chromium chromium-browser google-chrome)
add_test(NAME Report.WorksInABrowser COMMAND ${NODE} ${CMAKE_CURRENT_SOURCE_DIR}/browser/report.test.mjs)
set_tests_properties(Report.WorksInABrowser PROPERTIES
                     ENVIRONMENT "MUSTER=$<TARGET_FILE:muster>;CHROMIUM=${CHROMIUM}")
if(NOT NODE OR NOT CHROMIUM OR NOT EXISTS ${PROJECT_SOURCE_DIR}/node_modules)
  message(WARNING "Reports will not be tested in a browser; scripts/install test brings what is missing")
  set_tests_properties(Report.WorksInABrowser PROPERTIES DISABLED ON)
endif()

add_test(NAME Docs.ExamplesFitTheSchema COMMAND ${NODE} ${CMAKE_CURRENT_SOURCE_DIR}/docs/schema.test.mjs)
if(NOT NODE OR NOT EXISTS ${PROJECT_SOURCE_DIR}/node_modules)
  set_tests_properties(Docs.ExamplesFitTheSchema PROPERTIES DISABLED ON)
endif()

# These run whole examples, which takes too long under the sanitizers.
if(NOT MUSTER_SANITIZE)
  add_test(NAME Docs.EveryCommandRuns
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/docs/run_commands.sh $<TARGET_FILE:muster>)
  add_test(NAME Install.WorksOutsideTheCheckout
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/check.sh ${PROJECT_BINARY_DIR})
endif()
