#pragma once

#include <vector>

#include "scheduler/core/state/cluster.hpp"
#include "scheduler/core/topology/domain_requirement.hpp"

namespace muster::kueue {

// See SchedulerPlugin::required_domains. There is a list for each mixture of flavors.
[[nodiscard]] std::vector<std::vector<DomainRequirement>> required_domains(const Cluster& cluster,
                                                                           GroupSpecId spec);

// See SchedulerPlugin::relax_topology.
std::string_view prefer_domains(JobTemplate& job);

}  // namespace muster::kueue
