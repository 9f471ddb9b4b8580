#pragma once

#include "scheduler/core/group_binding.hpp"

namespace muster::kueue {

// The name of the LocalQueue that the workload's jobs are sent to. The workload's `queue` outranks
// its label, unless the placer has queues too and so takes that one.
[[nodiscard]] std::string local_queue_of(const Workload& workload, bool placer_has_queues);

// Makes the job's Workload: its queue, its priority, and a pod set for each role.
[[nodiscard]] GroupBinding bind_group(const JobRequest& request, Catalog& catalog, SchedulerId id);

}  // namespace muster::kueue
