#pragma once

#include <cstdint>
#include <vector>

#include "scheduler/core/refusal.hpp"
#include "scheduler/kueue/admission/victim_search.hpp"

namespace muster::kueue {

// For each request of each pod set, the position of the flavor at which its next search begins. A
// workload that is not admitted goes on after the flavor at which it stopped, and does not go back
// to the earlier ones until it has reached the last. Empty if all begin at the first.
using ScanProgress = boost::container::small_vector<std::uint32_t, 2>;

// The flavors that a pending workload would get, and whether it fits or must preempt.
struct Assignment {
  enum class Mode : std::uint8_t { kNoFit, kPreempt, kFit };

  Mode mode = Mode::kFit;
  // The height in the cohort tree from which the workload borrows. 0 if it does not borrow.
  int borrowing = 0;
  Usage usage;
  // The chosen flavors, encoded as in Admission::choices.
  Admission::Choices choices;
  // For kPreempt: the workloads to preempt. Empty if no set of them would free enough.
  Victims victims;
  Refusal why;
  ScanProgress progress;
  // For kPreempt, those that it would get without its victims or, if it has none, in a topology
  // that held no workload.
  DomainUsage domains;
};

// Kueue's flavor assigner. It leaves `cache` as it found it. With `only`, it tries no other
// flavors.
[[nodiscard]] Assignment assign(QuotaCache& cache, const PendingWorkload& incoming,
                                const GroupSpec& spec, const ScanProgress& from = {},
                                const Admission::Choices* only = nullptr);

}  // namespace muster::kueue
