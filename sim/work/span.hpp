#pragma once

#include "scheduler/core/state/cluster.hpp"
#include "sim/jobs/job.hpp"

namespace muster {

// How many times as long the job's work takes on the nodes where its workers run now. It is 1
// unless they span a level of its spanSlowdown, and of several levels the slowest counts.
[[nodiscard]] double stretch_of_span(const Job& job, const Cluster& cluster);

}  // namespace muster
