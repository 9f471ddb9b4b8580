#pragma once

#include <span>

#include "document/files.hpp"
#include "import/objects/dump.hpp"
#include "models/scenario/cluster_status.hpp"

// Reads what a dump records of its pods and jobs, for `explain`.
namespace muster {

// `pod` is what has been read of the Pod `object`.
void note_status_of_pod(const Value& object, const Dump::Pod& pod, ClusterStatus& status);

// Adds the Events, the job objects and the signs of an autoscaler among `objects`, and gives each
// pod and group of the dump its `job_object`.
void note_status_of_objects(std::span<const Value> objects, const ReadObserver& on_read, Dump& dump,
                            ClusterStatus& status);

}  // namespace muster
