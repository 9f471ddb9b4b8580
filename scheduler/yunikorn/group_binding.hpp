#pragma once

#include <vector>

#include "scheduler/core/group_binding.hpp"
#include "scheduler/yunikorn/config.hpp"

namespace muster::yunikorn {

// The queue that the workload's application asks for, which may be empty.
[[nodiscard]] std::string wanted_queue(const Workload& workload, const YuniKornConfig& config);

// Places the job's application in a queue, and gives it the task groups of its annotation. Without
// one, a job that has a gang minimum gets a task group for each role of it.
[[nodiscard]] GroupBinding bind_group(const JobRequest& request, Catalog& catalog, SchedulerId id);

}  // namespace muster::yunikorn
