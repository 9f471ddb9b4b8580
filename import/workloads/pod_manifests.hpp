#pragma once

#include <span>

#include "import/objects/dump.hpp"
#include "import/objects/object.hpp"
#include "models/scenario/scenario.hpp"

// Pods, Deployments and StatefulSets that are yet to be applied. A simulation takes them for load,
// but `check` must judge them.
namespace muster {

// Whether a command that reads for `purpose` takes the object for a job.
[[nodiscard]] bool is_pod_manifest(const Value& object, const ObjectName& name, ReadFor purpose);

// Makes a workload of each such object, or of all the Pods that name one group. `dump` has the
// PodGroups among the inputs.
void add_pod_manifests(std::span<const Value* const> objects, const Dump& dump, Scenario& scenario);

}  // namespace muster
