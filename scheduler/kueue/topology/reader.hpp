#pragma once

#include "import/objects/kinds.hpp"
#include "scheduler/kueue/details.hpp"

namespace muster::kueue {

void read_topology(const Value& object, ObjectReading& reading);
// Writes a Workload's `topologyRequest` as the annotations from which Kueue makes it.
void read_topology_request(const Value& request, PodTemplate& pod);
// In the form of v1beta1 or of v1beta2.
[[nodiscard]] DumpedPodSet::Domains read_topology_assignment(const Value& assignment);
// Returns whether the feature gate is one of topology-aware scheduling.
bool read_topology_gate(const Value& gate, const ObjectReading& reading);

// Gives each flavor the levels of its Topology, and withholds the verdicts that would need more.
void link_topologies(KueueConfig& config, Scenario& scenario);

}  // namespace muster::kueue
