#pragma once

#include <cstdlib>

namespace muster {

// Binary search for the last index, going from `inside` towards `outside`, at which `holds` is
// true. It is assumed true at `inside` and false at `outside`, and is called on neither. Either may
// be the larger.
template <typename Predicate>
[[nodiscard]] int last_that(Predicate holds, int inside, int outside) {
  while (std::abs(outside - inside) > 1) {
    const int middle = inside + (outside - inside) / 2;
    (holds(middle) ? inside : outside) = middle;
  }
  return inside;
}

}  // namespace muster
