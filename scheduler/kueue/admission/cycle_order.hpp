#pragma once

#include <span>

#include "scheduler/kueue/admission/assignment.hpp"

namespace muster::kueue {

// The head of one ClusterQueue in one cycle, with its assignment. Kueue calls this an entry.
struct QueueHead {
  GroupId group;
  PendingWorkload incoming;
  std::uint64_t arrival;
  Assignment assignment;
};

// Sorts the heads that borrow least first, and then by priority and age.
void sort_heads(std::span<QueueHead> heads);

// Under fair sharing: among the heads in the first head's cohort tree, moves to the front the one
// whose admission would leave the lowest shares. Requires: `heads` is sorted.
void promote_fairest(std::span<QueueHead> heads, QuotaTree& tree);

}  // namespace muster::kueue
