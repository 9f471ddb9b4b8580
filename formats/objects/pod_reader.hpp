#pragma once

#include "formats/value.hpp"
#include "models/pod.hpp"

namespace muster {

// Reads a Pod, a pod template (`metadata` and `spec`) or a bare pod spec. Warns of each field that
// would change a real decision and is not modelled.
[[nodiscard]] PodTemplate read_pod(const Value& value, Notes& notes);

// Reads the node's part of a pod's `affinity`.
[[nodiscard]] NodeAffinity node_affinity_in(const Value& affinity);

// Whether the policy lets a pod preempt.
[[nodiscard]] bool as_preemption_policy(const Value& value);

// Requests, limits or allocatable. Warns of memory in thousandths of a byte, such as "512m".
[[nodiscard]] ResourceList read_resources(const Value& value, Notes& notes);

}  // namespace muster
