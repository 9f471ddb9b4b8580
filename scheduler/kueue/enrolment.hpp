#pragma once

#include "scheduler/enrolment.hpp"

namespace muster::kueue {

// The name of the LocalQueue that its jobs are sent to.
[[nodiscard]] std::string local_queue_of(const Workload& workload);

// Makes the job's Workload: its queue, its priority, and a pod set for each role.
[[nodiscard]] Enrolment enrol(const Applicant& applicant, Catalog& catalog, SchedulerId id);

[[nodiscard]] std::string_view assumption(const SchedulerSettings& settings);

}  // namespace muster::kueue
