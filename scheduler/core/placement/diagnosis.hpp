#pragma once

#include "scheduler/core/placement/eligibility.hpp"
#include "scheduler/core/state/cluster.hpp"

namespace muster {

// Names the main reason that a pod fits on no node.
//
// Finding the reason visits every node, so an answer is cached until the cluster has had about as
// many changes as it has nodes. The answer is used in reports, and never in a decision.
class Diagnosis {
 public:
  Diagnosis(const Cluster& cluster, EligibilityTable& eligibility)
      : cluster_(&cluster), nodes_(&cluster.nodes()), eligibility_(&eligibility) {}

  [[nodiscard]] Refusal why_no_node(ClassId cls);

 private:
  struct CachedRefusal {
    Refusal refusal;
    ChangeLog::Position valid_until = ChangeLog::kStart;
  };

  [[nodiscard]] Refusal examine(const PodClass& cls) const;

  const Cluster* cluster_;
  const NodeTable* nodes_;
  EligibilityTable* eligibility_;
  IdVector<ClassId, CachedRefusal> cache_;
};

}  // namespace muster
