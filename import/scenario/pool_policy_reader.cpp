#include "import/scenario/pool_policy_reader.hpp"

#include <array>

#include "document/scalars.hpp"

namespace muster {
namespace {

constexpr auto kRaisedSeverities = std::to_array<std::pair<std::string_view, Severity>>(
    {{"warning", Severity::kWarning}, {"error", Severity::kError}});

RoleMatch as_role_match(const Value& value) {
  value.allow_only({"workload", "namespace", "role"});
  RoleMatch match;
  read_if_given(value, "workload", match.workload, as_name);
  read_if_given(value, "namespace", match.name_space, as_name);
  read_if_given(value, "role", match.role, as_name);
  return match;
}

}  // namespace

PoolPolicy as_pool_policy(const Value& value) {
  using enum PoolPolicy::Effect;
  value.allow_only({"pools", "spot", "allowOnly", "deny", "require", "reason"});
  const Value& roles = value.one_of({"allowOnly", "deny", "require"});
  PoolPolicy policy{.origin = value.origin,
                    .pools = as_names(value["pools"]),
                    .effect = roles.key == "deny" ? kDeny : kAllowOnly,
                    .reason = as_text(value["reason"])};
  if (roles.key == "require") policy.effect = kRequire;
  read_if_given(value, "spot", policy.spot, as_flag);
  if (value.find("spot") != nullptr && !policy.spot)
    value["spot"].refuse("which picks no nodes", "remove it, and name the pools");
  if (policy.pools.empty() && !policy.spot)
    throw InputError(value.origin, "this policy names no pool", "add pools, or spot: true");
  for (const Value* each : one_or_more(roles)) policy.roles.push_back(as_role_match(*each));
  return policy;
}

std::vector<RaisedSeverity> as_raised_severities(const Value& value) {
  std::vector<RaisedSeverity> severities;
  for (const Value& entry : value.map())
    severities.push_back({entry.origin, entry.key, as_choice(entry, kRaisedSeverities)});
  return severities;
}

}  // namespace muster
