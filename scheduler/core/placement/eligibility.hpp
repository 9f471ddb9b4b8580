#pragma once

#include <compare>
#include <cstdint>

#include "scheduler/core/refusal.hpp"
#include "scheduler/core/state/node_table.hpp"

namespace muster {

// The raw TaintToleration and NodeAffinity scores, before they are normalised over the feasible
// nodes.
struct Preference {
  // PreferNoSchedule taints that are not tolerated.
  int soft_taints = 0;
  // The summed weights of preferred affinity terms.
  int preferred_weight = 0;

  auto operator<=>(const Preference&) const = default;
};

// The result of the filters and scores that depend only on a pod's constraints and a node's kind,
// and not on the pods that run there.
struct Eligibility {
  // The first filter that fails, in kube-scheduler's order.
  Reason refusal = Reason::kNone;
  Preference preference;

  [[nodiscard]] bool allowed() const { return refusal == Reason::kNone; }
};

[[nodiscard]] Eligibility eligibility(const NodeConstraints& constraints, const NodeKind& kind);

// Evaluates each set of constraints once for each kind of node, when first asked.
class EligibilityTable {
 public:
  using Row = IdVector<KindId, Eligibility>;

  // With kIgnored, every pod is judged as if it had no selector, affinity or toleration, and no
  // node had a taint.
  enum class Constraints : std::uint8_t { kApplied, kIgnored };

  explicit EligibilityTable(const NodeTable& nodes, Constraints constraints = Constraints::kApplied)
      : nodes_(&nodes), constraints_(constraints) {}

  // Valid until the next call.
  [[nodiscard]] const Row& of(const PodClass& cls) {
    Row& row = rows_.grown_to(cls.constraints);
    if (row.size() < nodes_->kinds().size()) extend(row, cls.pod->constraints);
    return row;
  }

 private:
  void extend(Row& row, const NodeConstraints& constraints) const;

  const NodeTable* nodes_;
  Constraints constraints_;
  IdVector<ConstraintsId, Row> rows_;
};

}  // namespace muster
