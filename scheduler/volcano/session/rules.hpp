#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "scheduler/core/state/cluster.hpp"
#include "scheduler/volcano/config.hpp"
#include "scheduler/volcano/topology/subgroups.hpp"

namespace muster::volcano {

using Voters = std::vector<std::vector<Plugin>>;

// What settles the order of jobs that the plugins cannot tell apart.
struct Age {
  // Creation times have whole seconds.
  std::int64_t created_second = 0;
  std::uint64_t name_rank = 0;

  auto operator<=>(const Age&) const = default;
};

[[nodiscard]] Age age_of(const Group& group);

// Lower goes first.
struct JobKey {
  // One for each plugin that orders jobs, in their order.
  std::array<double, 4> ranks{};
  Age age;

  auto operator<=>(const JobKey&) const = default;
};

// The largest part of the cluster that the group holds of any resource, were it to gain `extra`.
[[nodiscard]] double dominant_share(const Cluster& cluster, GroupId group,
                                    const Amounts* extra = nullptr);

// What the configured tiers of plugins say about one job.
class PluginTiers {
 public:
  explicit PluginTiers(const Cluster& cluster);

  [[nodiscard]] const VolcanoConfig& config() const { return *config_; }

  [[nodiscard]] bool is_valid(GroupId group) const;
  [[nodiscard]] bool is_ready(GroupId group) const;
  [[nodiscard]] bool is_pipelined(GroupId group, Millis now) const;
  // The same for a subgroup, or for the whole group if `subgroup` is null.
  [[nodiscard]] bool is_ready(GroupId group, const SubGroup* subgroup) const;
  [[nodiscard]] bool is_pipelined(GroupId group, const SubGroup* subgroup, Millis now) const;
  [[nodiscard]] bool is_starving(GroupId group) const;
  [[nodiscard]] GroupPhase phase_after_cycle(GroupId group, int binding) const;

  // From when the sla plugin lets the group pass; kNever without one.
  [[nodiscard]] Millis overdue_from(GroupId group) const;

  [[nodiscard]] JobKey key_of(GroupId group) const;
  // The key of a group that is like the group of `key` except for its age.
  [[nodiscard]] JobKey aged(JobKey key, Age age) const;

  // What orders the subgroups of one group. Lower goes first.
  [[nodiscard]] std::array<std::int64_t, 2> ranks_of(const SubGroup& subgroup,
                                                     std::int32_t priority) const;

  // Lower goes first.
  [[nodiscard]] auto task_order(PodId pod) const {
    const std::int64_t priority = tasks_by_priority_ ? cluster_->class_of(pod).priority : 0;
    return std::tuple(-priority, (*cluster_)[pod].owner.ordinal, (*cluster_)[pod].sequence);
  }

  enum class Tasks : std::uint8_t { kSized, kBestEffort, kAll };
  // Appends the group's pending pods that are not pipelined, in task order.
  void list_tasks(GroupId group, Tasks which, std::vector<PodId>& tasks) const {
    list_tasks((*cluster_)[group].pods, which, tasks);
  }
  void list_tasks(std::span<const PodId> pods, Tasks which, std::vector<PodId>& tasks) const;

 private:
  const Cluster* cluster_;
  const VolcanoConfig* config_;
  bool has_gang_;
  bool has_sla_;
  bool gang_decides_readiness_;
  bool tasks_by_priority_;
  bool gang_readies_subgroups_;
  bool gang_pipelines_subgroups_;
  std::vector<Plugin> subgroup_order_;
  std::vector<Plugin> job_order_;
  Voters on_pipelining_;
  Voters on_starving_;
};

}  // namespace muster::volcano
