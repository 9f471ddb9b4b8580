find_package(benchmark REQUIRED)

add_executable(muster_bench scan_bench.cpp simulation_bench.cpp)
target_link_libraries(muster_bench PRIVATE muster_objects benchmark::benchmark)
target_compile_definitions(muster_bench PRIVATE MUSTER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_executable(muster_planner_bench planner_bench.cpp planning_problems.cpp)
target_link_libraries(muster_planner_bench PRIVATE muster_objects)
