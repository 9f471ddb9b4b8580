#pragma once

#include <vector>

#include "formats/value.hpp"
#include "models/selector.hpp"
#include "models/taint.hpp"

// Taints, tolerations and node affinity, refused where the API server would refuse them.
namespace muster {

[[nodiscard]] std::vector<Taint> as_taints(const Value& list);
[[nodiscard]] std::vector<Toleration> as_tolerations(const Value& list);
[[nodiscard]] Requirement as_requirement(const Value& value);
// Reads `affinity.nodeAffinity`.
[[nodiscard]] NodeAffinity as_node_affinity(const Value& value);

}  // namespace muster
