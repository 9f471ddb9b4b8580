#pragma once

#include <vector>

#include "document/value.hpp"
#include "models/kube/pod.hpp"

namespace muster {

// An absent selector selects nothing, and an empty one everything.
[[nodiscard]] LabelSelector as_label_selector(const Value& value);

// Reads `podAffinity` and `podAntiAffinity` of a pod's `affinity`.
[[nodiscard]] PodAffinity read_pod_affinity(const Value& affinity, Notes& notes);
[[nodiscard]] std::vector<SpreadConstraint> read_spread(const Value& list, Notes& notes);

// The host ports of a pod spec's containers and sidecars.
[[nodiscard]] std::vector<HostPort> host_ports_of(const Value& spec);
[[nodiscard]] std::vector<ContainerPort> as_container_ports(const Value& list);

}  // namespace muster
