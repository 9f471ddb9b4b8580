#pragma once

#include <vector>

#include "document/value.hpp"
#include "models/kube/pod.hpp"

namespace muster {

// An absent selector selects nothing, and an empty one everything.
[[nodiscard]] LabelSelector as_label_selector(const Value& value);

// Gives `pod`, which has its labels, the pod affinity and the spread of `spec`. `has_all_labels`
// says that no controller will add more.
void read_inter_pod_constraints(const Value& spec, bool has_all_labels, PodTemplate& pod,
                                Notes& notes);

// These two are for terms that are given apart from any pod. The first reads `podAffinity` and
// `podAntiAffinity` of an `affinity`.
[[nodiscard]] PodAffinity read_pod_affinity(const Value& affinity, Notes& notes);
[[nodiscard]] std::vector<SpreadConstraint> read_spread(const Value& list, Notes& notes);

// The host ports of a pod spec's containers and sidecars.
[[nodiscard]] std::vector<HostPort> host_ports_of(const Value& spec);
[[nodiscard]] std::vector<ContainerPort> as_container_ports(const Value& list);

}  // namespace muster
