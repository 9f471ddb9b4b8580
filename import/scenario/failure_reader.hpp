#pragma once

#include <memory>

#include "document/value.hpp"
#include "models/scenario/scenario.hpp"

namespace muster {

// A pool's `failures`.
[[nodiscard]] std::shared_ptr<const FailureModel> as_pool_failures(const Value& value);

// Gives each pool that has no failures of its own the first entry of the scenario's `failures` that
// matches it, and checks every pool's. Requires: the scenario has all its pools.
void read_failures(const Value& entries, Scenario& scenario);

}  // namespace muster
