#pragma once

#include <span>
#include <vector>

#include "formats/value.hpp"

namespace muster {

// The positions of Kubernetes objects in the order in which to read them: by kind, namespace and
// name, so that the order of the inputs decides nothing. Only a scheduler's configurations that are
// not from a cluster keep theirs, and come last, so that one can be given to replace another.
[[nodiscard]] std::vector<std::size_t> reading_order(std::span<const Value> objects);

}  // namespace muster
