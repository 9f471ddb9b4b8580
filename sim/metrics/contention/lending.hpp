#pragma once

#include <cstddef>
#include <vector>

#include "scheduler/core/queue_quotas.hpp"

namespace muster {

// Works out what the queues of one scheduler borrow and lend. No scheduler records whose quota a
// borrower has, so a borrower first takes what is no queue's own, then from the nearest queues, and
// from those in proportion to what they have to lend.
class Lending {
 public:
  struct Member {
    // Unstated figures count as the sum of its children's, or else as 0.
    QuotaFigures quota;
    // It includes the use of its children.
    QuotaFigures used;
    QuotaFigures borrowed;
    QuotaFigures lent;
  };

  explicit Lending(QueueQuotas quotas);

  // Requires: only the figures differ from the earlier quotas.
  void set_quotas(QueueQuotas quotas);
  [[nodiscard]] const QueueQuotas& quotas() const { return quotas_; }
  [[nodiscard]] const Member& operator[](std::size_t member) const { return states_[member]; }

  void charge(std::size_t queue, const QuotaCharges& charges, int sign);
  // Returns the members whose figures may have changed since the last call, until the next.
  [[nodiscard]] const std::vector<std::size_t>& settle();

 private:
  struct State : Member {
    bool is_leaf = true;
    bool is_changed = false;
    bool is_over_quota = false;
    // The part of `quota` that is no child's.
    QuotaFigures spare;
    // What it could lend, and the sums over its children of that and of `borrowed`.
    QuotaFigures lendable;
    QuotaFigures offered;
    QuotaFigures wanted;
  };

  void note_change(std::size_t member);
  void pass_quota();

  QueueQuotas quotas_;
  std::vector<State> states_;
  // Children come before their parents.
  std::vector<std::size_t> upwards_;
  // 1 where some queue has a quota, and else 0. Nothing else is borrowed or lent.
  QuotaFigures rationed_;
  QuotaFigures scratch_;
  int over_quota_ = 0;
  std::vector<std::size_t> changed_;
  std::vector<std::size_t> settled_;
};

}  // namespace muster
