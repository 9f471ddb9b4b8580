#pragma once

#include <string>
#include <vector>

#include "document/files.hpp"
#include "document/value.hpp"
#include "models/kube/node.hpp"

namespace muster {

// A pool's `spot`.
[[nodiscard]] Market read_spot(const Value& value, const std::string& pool,
                               const ReadObserver& on_read, Notes& notes);

// Gives each pool that has no loss model of its own the first of `markets` that matches it.
void read_markets(const Value& markets, std::vector<NodePool>& pools, const ReadObserver& on_read,
                  Notes& notes);

// True for "spot", and false for "on-demand".
[[nodiscard]] bool as_capacity_type(const Value& value);
// From 0 to 1, or a percentage.
[[nodiscard]] double as_share(const Value& value);

}  // namespace muster
