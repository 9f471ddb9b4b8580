#include "models/cloud/failures.hpp"

#include <cmath>

namespace muster {

// Time is cut into stretches of one `mtbf`, each with a stream of its own. That is exact, because
// the process has no memory, and it saves drawing every fault since time 0.
Millis next_fault(RandomStream draws, Millis mtbf, Millis time) {
  for (Millis stretch = time / mtbf;; ++stretch) {
    RandomStream stream = draws.branch(static_cast<std::uint64_t>(stretch));
    double share = draw_unit_exponential(stream);
    while (share < 1) {
      const Millis fault = stretch * mtbf + std::llround(share * static_cast<double>(mtbf));
      if (fault > time) return fault;
      share += draw_unit_exponential(stream);
    }
  }
}

}  // namespace muster
