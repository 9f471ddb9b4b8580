#pragma once

#include <vector>

#include "scheduler/kueue/admission/quota_cache.hpp"

namespace muster::kueue {

// A workload that asks for quota.
struct Claimant {
  QuotaTree::Member queue;
  std::int32_t priority;
  Millis queued_at;
  // As in Admission.
  int surplus = 0;
};

// The workloads of one queue that a claimant may preempt and that use a contested cell, in order.
class Candidates {
 public:
  // All of its arguments must outlive it.
  Candidates(const QuotaCache::Holders& holders, KueueConfig::Victims policy,
             const Claimant& claimant, const Cells& contested);

  // Null once there are no more.
  [[nodiscard]] const Holder* front() const { return next_ == end_ ? nullptr : &*next_; }
  const Holder* take();
  void drop_all() { next_ = end_; }

 private:
  void skip_to_candidate();

  QuotaCache::Holders::const_iterator next_;
  QuotaCache::Holders::const_iterator end_;
  KueueConfig::Victims policy_;
  const Claimant* claimant_;
  const Cells* contested_;
};

using Victims = std::vector<const Holder*>;

// The workloads to preempt so that `usage` fits, where only the `contested` cells lack room. Empty
// if preemption would not help. Each leaves the books as they were.
[[nodiscard]] Victims find_victims(QuotaCache& cache, const Claimant& claimant, const Usage& usage,
                                   const Cells& contested);
// The same under fair sharing, before the victims are pared down. Leaves them taken off the tree.
[[nodiscard]] Victims take_fair_victims(QuotaCache& cache, const Claimant& claimant,
                                        const Usage& usage, const Cells& contested);

}  // namespace muster::kueue
