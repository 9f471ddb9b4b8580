#include "analysis/check/policy_rules.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/check/placement_remedies.hpp"
#include "base/maps.hpp"
#include "base/text.hpp"
#include "models/kube/pool_name.hpp"

namespace muster {
namespace {

using Effect = PoolPolicy::Effect;

// A job that shares its name is called NAMESPACE/NAME, which must not take it out of a policy.
bool names_job(const std::string& pattern, const std::string& name) {
  return glob_matches(pattern, name) || glob_matches(pattern, name.substr(name.rfind('/') + 1));
}

bool names_role(const RoleMatch& match, const Workload& workload, const Role& role) {
  return (names_job(match.workload, workload.name) ||
          (workload.task && names_job(match.workload, workload.task->workflow))) &&
         glob_matches(match.name_space, role.pod.name_space) && glob_matches(match.role, role.name);
}

bool names_role(const PoolPolicy& policy, const Workload& workload, const Role& role) {
  return std::ranges::any_of(
      policy.roles, [&](const RoleMatch& match) { return names_role(match, workload, role); });
}

bool bars_role(const PoolPolicy& policy, const Workload& workload, const Role& role) {
  return policy.effect == (names_role(policy, workload, role) ? Effect::kDeny : Effect::kAllowOnly);
}

bool names_pool(const PoolPolicy& policy, const std::string& pool, bool is_spot) {
  const auto matches = [&](const std::string& pattern) { return glob_matches(pattern, pool); };
  return (is_spot || !policy.spot) &&
         (policy.pools.empty() || std::ranges::any_of(policy.pools, matches));
}

NodeTest nodes_of(const PoolPolicy& policy) {
  return
      [&policy](const EmptyNodeSet& nodes) { return names_pool(policy, nodes.pool, nodes.spot); };
}

std::string nodes_in_words(const std::string& pools, bool spot) {
  if (pools.empty()) return "spot nodes";
  return fmt::format("{}the pool {}", spot ? "the spot nodes of " : "", pools);
}

std::string title_of(const PoolPolicy& policy) {
  return fmt::format("the policy at {}{}", policy.origin.text(),
                     policy.reason.empty() ? "" : " (" + policy.reason + ")");
}

Remedies ways_onto(const RenderedJob& job, const RenderedRole& role, const NodeTest& wanted) {
  Remedies remedies = letting_onto(role, wanted);
  append_to(remedies, shrinking_onto(job, role, wanted));
  return remedies;
}

Finding trespass(const PoolPolicy& policy, const RenderedRole& role, const std::string& pool) {
  const auto propose = [&policy](const RenderedJob&, const RenderedRole& own,
                                 const Rendering& rendering) {
    Remedies remedies = keeping_off(own, nodes_of(policy));
    const auto is_welcome = [&policy](const Workload& workload, const Role& each) {
      return !bars_role(policy, workload, each);
    };
    remedies.push_back(
        tainting({nodes_of(policy), "dedicated", is_welcome,
                  "the roles that the policy at " + policy.origin.text() + " allows"},
                 rendering));
    return remedies;
  };
  const std::string nodes = nodes_in_words(pool, policy.spot);
  return {.message = fmt::format("it can use {}, which {} {}", nodes, title_of(policy),
                                 policy.effect == Effect::kDeny ? "denies it" : "keeps for others"),
          .remedy = "add other nodes for it and select them, or change the policy",
          .role = role.name,
          .subject = "uses " + nodes,
          .propose = propose};
}

Finding exclusion(const PoolPolicy& policy, const RenderedRole& role) {
  const std::string nodes = nodes_in_words(joined(policy.pools, " or "), policy.spot);
  return {.message = fmt::format("it cannot use {}, which {} requires", nodes, title_of(policy)),
          .remedy = "change those nodes, or the policy",
          .role = role.name,
          .subject = "lacks " + nodes,
          .propose = [&policy](const RenderedJob& job, const RenderedRole& own, const Rendering&) {
            return ways_onto(job, own, nodes_of(policy));
          }};
}

void check_pools_of(const PoolPolicy& policy, const Scenario& scenario, Notes& notes) {
  std::set<std::string> pools;
  for (const NodePool& pool : scenario.pools) pools.insert(listed_name(pool));
  for (const KarpenterPool& pool : scenario.autoscaling.karpenter.pools) pools.insert(pool.name);
  if (pools.empty()) {
    throw InputError(policy.origin, "this policy cannot be checked, as there are no nodes",
                     "add the cluster to the inputs");
  }
  for (const std::string& pattern : policy.pools) {
    if (std::ranges::none_of(pools, [&](const auto& name) { return glob_matches(pattern, name); }))
      throw InputError(policy.origin, "there is no pool " + in_quotes(pattern),
                       suggestion(pattern, {pools.begin(), pools.end()}));
  }
  if (policy.spot && std::ranges::none_of(scenario.pools, [&](const NodePool& pool) {
        return names_pool(policy, listed_name(pool), pool.is_spot());
      }))
    notes.warn(policy.origin, "this policy is about spot nodes, and its pools have none");
}

// A check of some of a site's jobs is usual, so a name that matches none of them is no error.
void check_roles_of(const PoolPolicy& policy, const Scenario& scenario, Notes& notes) {
  for (const RoleMatch& match : policy.roles) {
    const auto has_such_role = [&](const Workload& workload) {
      return std::ranges::any_of(workload.templates.front().roles, [&](const Role& role) {
        return names_role(match, workload, role);
      });
    };
    if (std::ranges::any_of(scenario.workloads, has_such_role)) continue;
    notes.warn(
        policy.origin,
        fmt::format("no role matches this policy's workload {}, namespace {} and role {}",
                    in_quotes(match.workload), in_quotes(match.name_space), in_quotes(match.role)));
  }
}

const CheckRule& rule_called(const std::string& name, const Origin& origin) {
  const auto rules = check_rules();
  const auto found = std::ranges::find(rules, name, &CheckRule::name);
  if (found != rules.end()) return *found;
  std::vector<std::string> names;
  for (const CheckRule& rule : rules) names.emplace_back(rule.name);
  throw InputError(origin, "there is no rule " + in_quotes(name), suggestion(name, names));
}

Finding pool_change(const std::string& role, const std::string& pool, bool is_gained) {
  const auto propose = [pool, is_gained](const RenderedJob& job, const RenderedRole& own,
                                         const Rendering&) {
    const auto is_it = [&](const EmptyNodeSet& nodes) { return nodes.pool == pool; };
    Remedies remedies = is_gained ? keeping_off(own, is_it) : ways_onto(job, own, is_it);
    for (Remedy& remedy : remedies) remedy.text.insert(0, "if that is not meant, ");
    return remedies;
  };
  return {
      .message = fmt::format("it can {} use the pool {}", is_gained ? "now" : "no longer", pool),
      .remedy = "undo the change, if it is not meant",
      .role = role,
      .subject = pool,
      .propose = propose,
      .rule = is_gained ? "pool-gained" : "pool-lost"};
}

}  // namespace

Findings find_policy_breaches(const RenderedJob& job, const Rendering& rendering) {
  Findings findings;
  for (const PoolPolicy& policy : rendering.scenario().policies) {
    for (const RenderedRole& role : job.roles) {
      if (bars_role(policy, *job.workload, role)) {
        for (const std::string& pool : usable_pools(role, nodes_of(policy)))
          findings.push_back(trespass(policy, role, pool));
      } else if (policy.effect == Effect::kRequire && names_role(policy, *job.workload, role) &&
                 usable_pools(role, nodes_of(policy)).empty()) {
        findings.push_back(exclusion(policy, role));
      }
    }
  }
  return findings;
}

void check_site_settings(const Scenario& scenario, Notes& notes) {
  for (const PoolPolicy& policy : scenario.policies) {
    check_pools_of(policy, scenario, notes);
    check_roles_of(policy, scenario, notes);
  }
  for (const RaisedSeverity& raised : scenario.severities) {
    if (raised.severity < rule_called(raised.rule, raised.origin).severity)
      throw InputError(raised.origin, "a severity can only be raised", "use a waiver in its place");
  }
}

Severity severity_of(const Finding& finding, const Scenario& scenario) {
  Severity severity = finding.severity.value_or(rule_called(finding.rule, {}).severity);
  for (const RaisedSeverity& raised : scenario.severities) {
    if (raised.rule == finding.rule) severity = std::max(severity, raised.severity);
  }
  return severity;
}

Findings find_pool_changes(const std::string& role, const std::set<std::string>& before,
                           const std::set<std::string>& after) {
  Findings findings;
  for (const std::string& pool : after) {
    if (!before.contains(pool)) findings.push_back(pool_change(role, pool, true));
  }
  for (const std::string& pool : before) {
    if (!after.contains(pool)) findings.push_back(pool_change(role, pool, false));
  }
  return findings;
}

}  // namespace muster
