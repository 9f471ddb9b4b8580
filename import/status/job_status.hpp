#pragma once

#include <span>
#include <vector>

#include "document/files.hpp"
#include "import/objects/dump.hpp"
#include "models/scenario/cluster_status.hpp"

namespace muster {

// The job objects, Deployments and StatefulSets that are in a cluster and have not ended. Sets the
// `job_object` of each pod and group of the dump that belongs to one.
[[nodiscard]] std::vector<JobStatus> statuses_of_jobs(std::span<const Value> objects,
                                                      const ReadObserver& on_read, Dump& dump);

}  // namespace muster
