#pragma once

#include "scheduler/core/placement/eligibility.hpp"

namespace muster {

// Names the main reason that a pod fits on no node.
//
// That takes a look at every node, so an answer stands until the cluster has changed by enough to
// pay for another look. It informs reports, and never a decision.
class Diagnosis {
 public:
  Diagnosis(const NodeTable& nodes, const Catalog& catalog, EligibilityTable& eligibility)
      : nodes_(&nodes), catalog_(&catalog), eligibility_(&eligibility) {}

  [[nodiscard]] Refusal why_no_node(ClassId cls);

 private:
  struct Finding {
    Refusal refusal;
    ChangeLog::Position stands_until = ChangeLog::kStart;
  };

  [[nodiscard]] Refusal examine(const PodClass& cls) const;

  const NodeTable* nodes_;
  const Catalog* catalog_;
  EligibilityTable* eligibility_;
  IdVector<ClassId, Finding> findings_;
};

}  // namespace muster
