#pragma once

#include <compare>
#include <cstdint>

#include "scheduler/cluster.hpp"

namespace muster::volcano {

// What settles the order of jobs that the plugins cannot tell apart.
struct Age {
  // Creation times have whole seconds.
  std::int64_t created_second = 0;
  std::uint64_t name_rank = 0;

  auto operator<=>(const Age&) const = default;
};

// Lower goes first: the priority, gang and drf plugins in turn, and then age.
struct JobKey {
  std::int64_t minus_priority = 0;
  bool ready = false;
  double dominant_share = 0;
  Age age;

  auto operator<=>(const JobKey&) const = default;
};

[[nodiscard]] Age age_of(const Group& group);
[[nodiscard]] JobKey key_of(const Cluster& cluster, GroupId group);

// Appends the group's pending pods that are, or are not, best effort, in Volcano's task order.
void list_tasks(const Cluster& cluster, GroupId group, bool best_effort, std::vector<PodId>& tasks);

}  // namespace muster::volcano
