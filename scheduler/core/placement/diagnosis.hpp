#pragma once

#include "scheduler/core/placement/eligibility.hpp"
#include "scheduler/core/state/cluster.hpp"

namespace muster {

// The filter that keeps the pod off a node that is large enough. A selector mismatch outranks a
// taint or a cordon, because the pod does not want such a node at all.
[[nodiscard]] Reason blocking_filter(const NodeKind& kind, const PodClass& cls);

// Names the main reason that a pod fits on no node.
//
// Finding the reason visits every node, so an answer is cached until the cluster has had about as
// many changes as it has nodes. The answer is used in reports, and never in a decision.
class Diagnosis {
 public:
  Diagnosis(const Cluster& cluster, EligibilityTable& eligibility)
      : cluster_(&cluster), nodes_(&cluster.nodes()), eligibility_(&eligibility) {}

  [[nodiscard]] Refusal why_no_node(ClassId cls);
  // Whether the free total of the nodes that would take such a pod if empty would hold `pods`.
  [[nodiscard]] bool is_fragmented(ClassId cls, int pods);

 private:
  struct CachedRefusal {
    Refusal refusal;
    ChangeLog::Position valid_until = ChangeLog::kStart;
  };

  struct CachedRoom {
    std::int64_t pods = 0;
    ChangeLog::Position valid_until = ChangeLog::kStart;
  };

  [[nodiscard]] ChangeLog::Position expiry() const;
  [[nodiscard]] Refusal examine(const PodClass& cls) const;

  const Cluster* cluster_;
  const NodeTable* nodes_;
  EligibilityTable* eligibility_;
  IdVector<ClassId, CachedRefusal> cache_;
  IdVector<ClassId, CachedRoom> rooms_;
};

}  // namespace muster
