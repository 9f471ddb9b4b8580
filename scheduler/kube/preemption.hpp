#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "scheduler/eligibility.hpp"
#include "scheduler/kube/kube_policy.hpp"

namespace muster::kube {

// How much a set of victims hurts. kube-scheduler takes the node with the least.
struct Harm {
  std::int32_t highest_priority = 0;
  // Each victim adds 2^31 too, so fewer victims come first.
  std::int64_t priority_sum = 0;
  // Minus the start of the oldest victim of the highest priority.
  Millis seniority = 0;

  auto operator<=>(const Harm&) const = default;
};

struct Preemption {
  NodeId node;
  // The most important first.
  std::vector<PodId> victims;
};

// The pods to evict from `node` for a pod of `cls`: all of lower priority, less those that can be
// put back. Empty if evicting them would not help.
[[nodiscard]] std::vector<PodId> victims_on(NodeId node, const PodClass& cls,
                                            const Cluster& cluster, const KubePolicy& policy);
[[nodiscard]] Harm harm_of(std::span<const PodId> victims, const Cluster& cluster);

// Finds the node where preemption hurts least. It remembers each node's harm for each class, and
// looks again only at those that have changed.
class PreemptionSearch {
 public:
  PreemptionSearch(const Cluster& cluster, const KubePolicy& policy, EligibilityTable& eligibility)
      : cluster_(&cluster), policy_(&policy), eligibility_(&eligibility) {}

  // Requires: a pod of `cls` fits on no node as things stand.
  [[nodiscard]] std::optional<Preemption> find(ClassId cls);

 private:
  struct Survey {
    ChangeLog::Position seen = ChangeLog::kStart;
    // Only the nodes where preemption would help.
    std::map<NodeId, Harm> harms;
  };

  void bring_up_to_date(Survey& survey, const PodClass& cls);

  const Cluster* cluster_;
  const KubePolicy* policy_;
  EligibilityTable* eligibility_;
  IdVector<ClassId, Survey> surveys_;
  std::size_t harms_kept_ = 0;
};

}  // namespace muster::kube
