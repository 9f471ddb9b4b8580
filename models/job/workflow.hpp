#pragma once

#include <vector>

#include "models/job/task_graph.hpp"
#include "models/job/workload.hpp"

namespace muster {

// Turns `tasks`, to which `links` is parallel, into the workloads NAME-TASK of `workflow`. The
// workflow's settings are the tasks' defaults, except for deadline, timeout and maxConcurrent,
// which apply to whole runs.
[[nodiscard]] std::vector<Workload> link_workflow(const Workload& workflow,
                                                  std::vector<Workload> tasks,
                                                  const std::vector<GraphTask>& links);

// The settings that a task of `workflow` begins with.
[[nodiscard]] Workload task_defaults(Workload workflow);

}  // namespace muster
