#pragma once

#include <vector>

#include "document/value.hpp"
#include "models/scenario/policy.hpp"

namespace muster {

// An entry of a Scenario's `policies`.
[[nodiscard]] PoolPolicy as_pool_policy(const Value& value);
[[nodiscard]] std::vector<RaisedSeverity> as_raised_severities(const Value& value);

}  // namespace muster
