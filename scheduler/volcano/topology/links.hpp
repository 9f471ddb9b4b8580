#pragma once

#include <string>
#include <vector>

#include "scheduler/core/plugin.hpp"

namespace muster::volcano {

// The annotations from which Volcano gives a pod's own PodGroup a networkTopology.
inline constexpr std::string_view kTopologyModeKey = "volcano.sh/network-topology-mode";
inline constexpr std::string_view kHighestTierKey = "volcano.sh/network-topology-highest-tier";

[[nodiscard]] std::optional<NetworkTopology> topology_in_annotations(const PodTemplate& pod);
// What the job's PodGroup would ask for under Volcano.
[[nodiscard]] GroupLayout layout_of(const Workload& workload, const JobTemplate& job_template);
// Whether Volcano places the workload's pods, and they have a networkTopology.
[[nodiscard]] bool asks_for_topology(const Workload& workload, const Scenario& scenario);

// Finds the members of the HyperNodes, and withholds the verdicts that depend on HyperNodes which
// are missing or form no tree.
void link_hypernodes(Scenario& scenario);

// For SchedulerPlugin::job_warnings: a networkTopology that will do nothing.
[[nodiscard]] std::vector<std::string> topology_warnings(const JobView& job);

}  // namespace muster::volcano
