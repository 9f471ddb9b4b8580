#pragma once

#include "scheduler/core/group_binding.hpp"

namespace muster::kueue {

// The name of the LocalQueue that its jobs are sent to.
[[nodiscard]] std::string local_queue_of(const Workload& workload);

// Makes the job's Workload: its queue, its priority, and a pod set for each role.
[[nodiscard]] GroupBinding bind_group(const JobRequest& request, Catalog& catalog, SchedulerId id);

[[nodiscard]] std::string_view assumption(const SchedulerSettings& settings);

}  // namespace muster::kueue
