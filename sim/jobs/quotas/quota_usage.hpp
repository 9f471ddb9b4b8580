#pragma once

#include <algorithm>
#include <vector>

#include "sim/compile/compiled_scenario.hpp"

namespace muster {

// How much of each ResourceQuota the pods that exist have taken.
class QuotaUsage {
 public:
  explicit QuotaUsage(const std::vector<QuotaLimit>& quotas)
      : quotas_(&quotas), used_(quotas.size()) {}

  [[nodiscard]] bool admits(const RolePlan& role) const {
    return std::ranges::all_of(role.quota_usage, [&](const auto& usage) {
      return used_[usage.first] + usage.second <= (*quotas_)[usage.first].hard.in_thousandths();
    });
  }

  // Whether a quota refuses the pod now, and would be filled by it alone.
  [[nodiscard]] bool is_too_small_for(const RolePlan& role) const {
    return std::ranges::any_of(role.quota_usage, [&](const auto& usage) {
      const QuotaLimit& quota = (*quotas_)[usage.first];
      return quota.is_filled_by(usage.second) &&
             used_[usage.first] + usage.second > quota.hard.in_thousandths();
    });
  }

  // Adds one pod of `role` with a sign of 1, and removes one with a sign of -1.
  void charge(const RolePlan& role, int sign) {
    for (const auto& [quota, amount] : role.quota_usage) used_[quota] += sign * amount;
  }

  [[nodiscard]] Quantity used(std::size_t quota) const {
    return Quantity::thousandths(used_[quota]);
  }

 private:
  const std::vector<QuotaLimit>* quotas_;
  std::vector<Int128> used_;
};

}  // namespace muster
