#pragma once

#include <vector>

#include "scheduler/core/state/cluster.hpp"
#include "scheduler/core/topology/domain_requirement.hpp"

namespace muster::volcano {

// What the hard limits of a new group and of its subgroups ask of the HyperNodes.
[[nodiscard]] std::vector<DomainRequirement> domain_requirements(const Cluster& cluster,
                                                                 GroupSpecId spec,
                                                                 const ClassCounts& pods);

// See SchedulerPlugin::relax_topology.
std::string_view soften_limits(JobTemplate& job, PodGroup* object);

}  // namespace muster::volcano
