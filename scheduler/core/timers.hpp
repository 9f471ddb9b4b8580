#pragma once

#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "base/time.hpp"
#include "scheduler/core/state/ids.hpp"

namespace muster {

// At most one timer for each group.
class Timers {
 public:
  // Replaces the group's timer. kNever cancels it.
  void set(GroupId group, Millis time) {
    std::optional<Millis>& own = times_.grown_to(group);
    if (own.value_or(kNever) == time) return;
    if (own) order_.erase({*own, group});
    own.reset();
    if (time != kNever) order_.emplace(own.emplace(time), group);
  }

  [[nodiscard]] bool has(GroupId group) const {
    return index_of(group) < times_.size() && times_[group].has_value();
  }
  [[nodiscard]] Millis next() const { return order_.empty() ? kNever : order_.begin()->first; }
  // The groups whose timers have expired. The timers stay set.
  [[nodiscard]] std::vector<GroupId> due(Millis now) const {
    std::vector<GroupId> groups;
    for (auto each = order_.begin(); each != order_.end() && each->first <= now; ++each)
      groups.push_back(each->second);
    return groups;
  }

 private:
  std::set<std::pair<Millis, GroupId>> order_;
  IdVector<GroupId, std::optional<Millis>> times_;
};

}  // namespace muster
