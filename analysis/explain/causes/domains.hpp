#pragma once

#include <optional>
#include <vector>

#include "analysis/explain/context.hpp"
#include "scheduler/core/topology/domain_requirement.hpp"

namespace muster {

// What the subject's schedulers require of the topology of `cluster`. See
// SchedulerPlugin::required_domains.
[[nodiscard]] std::vector<std::vector<DomainRequirement>> domains_required_by(
    const ExplainContext& subject, const Cluster& cluster);

// The subject's best rack or block in `cluster`, and what that lacks. Nothing if it requires none,
// or if one has room for each of its roles.
[[nodiscard]] std::optional<RootCause> lack_of_domain(const ExplainContext& subject,
                                                      const Cluster& cluster);

}  // namespace muster
