#pragma once

#include <cstdint>

#include "base/time.hpp"
#include "scheduler/core/refusal.hpp"

namespace muster {

// What an autoscaler can do for the pending pods of one class. It is used in reports, and never in
// a decision.
struct GrowthOutlook {
  // Empty if the autoscaler may launch a node that would hold such a pod. Otherwise its limit, the
  // provider's lack of capacity, or what keeps the pod off a new node.
  Refusal obstacle;
  // How many such pods the booting nodes would hold.
  std::int64_t pods_coming = 0;
  // The autoscaler launches a node within this time if it is going to.
  Millis reaction_time = 0;

  // The root cause of a scheduler's refusal of so many such pods.
  [[nodiscard]] Refusal cause_of(Refusal refusal, std::int64_t pods) const {
    using enum Reason;
    const bool cannot_grow = obstacle.reason == kAutoscalerLimit || obstacle.reason == kNoCapacity;
    if (cannot_grow && (pods_coming == 0 || pods_coming < pods)) return obstacle;
    if (pods_coming > 0) return {kNodesComing};
    // The nodes that exist may be none of those that the pod is meant for.
    const bool says_more =
        refusal.reason == kNoNodes || (refusal.reason == kSelector &&
                                       obstacle.reason != kSelector && obstacle.reason != kNoNodes);
    return obstacle && says_more ? obstacle : refusal;
  }
};

}  // namespace muster
