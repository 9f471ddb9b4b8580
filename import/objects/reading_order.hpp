#pragma once

#include <span>
#include <vector>

#include "document/value.hpp"

namespace muster {

// The positions of Kubernetes objects in the order in which to read them: by kind, namespace and
// name, so that the order of the inputs decides nothing. Only the configurations of schedulers and
// of frameworks that are not from a cluster keep theirs, and come last, so that one can override
// another.
[[nodiscard]] std::vector<std::size_t> reading_order(std::span<const Value> objects);

}  // namespace muster
