#pragma once

#include "document/value.hpp"
#include "models/job/provenance.hpp"

namespace muster {

// Reads a Pod, a pod template (`metadata` and `spec`) or a bare pod spec. Warns of each field that
// would change a real decision and is not modelled, and lists in `unmodelled` those that could keep
// the pod from a node. A Pod that is a whole document is taken to exist.
[[nodiscard]] PodTemplate read_pod(const Value& value, Notes& notes);

// Like read_pod, but also records `setting` and the line as the source of each field that affects
// placement.
[[nodiscard]] TracedPod read_traced_pod(const Value& value, const std::string& setting,
                                        Notes& notes);

// Records the line of `spec` that each of `tolerations`, and each node selector, came from.
void pinpoint_constraints(const Value& spec, const std::vector<Toleration>& tolerations,
                          const std::string& setting, Provenance& provenance);

// Reads the nodeAffinity of a pod's `affinity`.
[[nodiscard]] NodeAffinity node_affinity_in(const Value& affinity);

// Whether the policy lets a pod preempt.
[[nodiscard]] bool as_preemption_policy(const Value& value);

// Requests, limits or allocatable. Warns of memory in thousandths of a byte, such as "512m".
[[nodiscard]] ResourceList read_resources(const Value& value, Notes& notes);

[[nodiscard]] std::vector<VolumeClaim> volume_claims_in(const Value& volumes);
// Reads a PersistentVolumeClaim or a template of one, but not its name.
[[nodiscard]] VolumeClaim volume_claim_in(const Value& object);
// Of a claim or a PersistentVolume. Nothing if it names none, which differs from an empty name.
[[nodiscard]] std::optional<std::string> storage_class_of(const Value& object);

}  // namespace muster
