#pragma once

#include <vector>

#include "models/job/task_graph.hpp"
#include "models/job/workload.hpp"

namespace muster {

// Makes `tasks`, which `links` describes one for one, into the workloads NAME-TASK of `workflow`.
// Its settings are their defaults, but for its deadline, timeout and maxConcurrent, which concern
// whole runs.
[[nodiscard]] std::vector<Workload> link_workflow(const Workload& workflow,
                                                  std::vector<Workload> tasks,
                                                  const std::vector<GraphTask>& links);

// The settings that a task of `workflow` begins with.
[[nodiscard]] Workload task_defaults(Workload workflow);

}  // namespace muster
