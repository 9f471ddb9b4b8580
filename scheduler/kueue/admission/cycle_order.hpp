#pragma once

#include <span>

#include "scheduler/kueue/admission/assignment.hpp"

namespace muster::kueue {

// The head of one queue in one cycle.
struct Nominee {
  GroupId group;
  Claimant claimant;
  std::uint64_t arrival;
  Assignment assignment;
};

// Those that borrow least first, then by priority and age.
void sort_nominees(std::span<Nominee> nominees);

// Under fair sharing: moves to the front the winner of the first nominee's cohort, which is the one
// whose admission would leave the lowest shares. Requires: they were sorted.
void promote_fairest(std::span<Nominee> nominees, QuotaTree& tree);

}  // namespace muster::kueue
