#pragma once

#include <vector>

#include "scheduler/kueue/admission/quota_cache.hpp"

namespace muster::kueue {

// A workload that asks for quota.
struct Claimant {
  QuotaTree::Member queue;
  std::int32_t priority;
  Millis queued_at;
  // See Admission::reclaimable_pods.
  int surplus = 0;
};

// Iterates, in preemption order, over the workloads of one queue that `incoming` may preempt and
// that use a contested FlavorResource.
class Candidates {
 public:
  // The arguments must outlive this object.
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

// The workloads to preempt so that `usage` fits, where only the `contested` resources lack quota.
// Empty if preemption would not help. It leaves `cache` as it found it.
[[nodiscard]] Victims find_victims(QuotaCache& cache, const Claimant& claimant, const Usage& usage,
                                   const Cells& contested);
// The first step of find_victims under fair sharing. It may take more victims than are needed, and
// leaves their usage removed from the tree.
[[nodiscard]] Victims take_fair_victims(QuotaCache& cache, const Claimant& claimant,
                                        const Usage& usage, const Cells& contested);

}  // namespace muster::kueue
