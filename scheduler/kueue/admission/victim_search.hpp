#pragma once

#include <vector>

#include "scheduler/kueue/admission/quota_cache.hpp"

namespace muster::kueue {

// A workload that asks for quota.
struct PendingWorkload {
  QuotaTree::MemberId queue;
  std::int32_t priority;
  Millis queued_at;
  // See Admission::reclaimable_pods.
  int reclaimable_pods = 0;
  // The domains that a search for victims must free as well. Null if it needs none.
  const DomainDemands* demands = nullptr;

  [[nodiscard]] bool finds_domains(QuotaCache& cache) const {
    return demands == nullptr ||
           cache.topology().find(*demands, FlavorDomains::View::kNow).unmet == nullptr;
  }
};

// Iterates, in preemption order, over the workloads of one queue that `incoming` may preempt and
// that use a contested FlavorResource.
class VictimCandidates {
 public:
  // The arguments must outlive this object.
  VictimCandidates(const QuotaCache& cache, QuotaTree::MemberId queue,
                   KueueConfig::PreemptionPolicy policy, const PendingWorkload& incoming,
                   const FlavorResources& contested);

  // Null once there are no more.
  [[nodiscard]] const AdmittedWorkload* front() const {
    if (!reordered_.empty()) return reordered_.back();
    return next_ == end_ ? nullptr : &*next_;
  }
  const AdmittedWorkload* take();
  void drop_all() {
    next_ = end_;
    reordered_.clear();
  }

 private:
  void skip_to_candidate();

  QuotaCache::AdmittedSet::const_iterator next_;
  QuotaCache::AdmittedSet::const_iterator end_;
  KueueConfig::PreemptionPolicy policy_;
  const PendingWorkload* incoming_;
  const FlavorResources* contested_;
  // Under admission fair sharing: all the candidates, the last first.
  std::vector<const AdmittedWorkload*> reordered_;
};

using Victims = std::vector<const AdmittedWorkload*>;

// The workloads to preempt so that `usage` fits, where only the `contested` resources lack quota.
// Empty if preemption would not help. It leaves `cache` as it found it.
[[nodiscard]] Victims find_victims(QuotaCache& cache, const PendingWorkload& incoming,
                                   const Usage& usage, const FlavorResources& contested);
// The first step of find_victims under fair sharing. It may take more victims than are needed, and
// leaves their usage removed from the tree.
[[nodiscard]] Victims take_fair_victims(QuotaCache& cache, const PendingWorkload& incoming,
                                        const Usage& usage, const FlavorResources& contested);

}  // namespace muster::kueue
