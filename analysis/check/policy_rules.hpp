#pragma once

#include <set>
#include <string>

#include "analysis/check/rules.hpp"

// What a site asks of `check`: its policies and severities, and that roles keep the base's pools.
namespace muster {

[[nodiscard]] Findings find_policy_breaches(const RenderedJob& job, const Rendering& rendering);

// Throws InputError for a policy that names no existing pool, and for a severity that names no rule
// or would lower one. Warns of a policy that applies to nothing.
void check_site_settings(const Scenario& scenario, Notes& notes);

// The finding's own severity or else its rule's, raised as the scenario asks.
[[nodiscard]] Severity severity_of(const Finding& finding, const Scenario& scenario);

// A pool-gained or pool-lost for each pool that is in only one of the sets.
[[nodiscard]] Findings find_pool_changes(const std::string& role,
                                         const std::set<std::string>& before,
                                         const std::set<std::string>& after);

}  // namespace muster
