#pragma once

#include <cstdint>
#include <vector>

#include "scheduler/core/refusal.hpp"
#include "scheduler/kueue/admission/victim_search.hpp"

namespace muster::kueue {

// The flavors that a waiting workload would get, and what stands in its way.
struct Assignment {
  enum class Mode : std::uint8_t { kNoFit, kPreempt, kFit };

  Mode mode = Mode::kFit;
  // How far up the cohorts it has to reach.
  int borrowing = 0;
  Usage usage;
  // As in Admission.
  Admission::Choices choices;
  // For kPreempt. Empty if there are none that would do.
  std::vector<GroupId> victims;
  Refusal why;
};

// Leaves the books as they were.
[[nodiscard]] Assignment assign(QuotaCache& cache, const Claimant& claimant, const GroupSpec& spec);

}  // namespace muster::kueue
