#pragma once

#include <cstdlib>

namespace muster {

// Narrows down where `holds` stops being true, and gives the last index at which it is. It is
// taken to hold at `inside` and not at `outside`, which may be on either side, and is asked
// neither.
template <typename Predicate>
[[nodiscard]] int last_that(Predicate holds, int inside, int outside) {
  while (std::abs(outside - inside) > 1) {
    const int middle = inside + (outside - inside) / 2;
    (holds(middle) ? inside : outside) = middle;
  }
  return inside;
}

}  // namespace muster
