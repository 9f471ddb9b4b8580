#include "scheduler/volcano/session/rules.hpp"

#include <algorithm>
#include <cmath>

#include "scheduler/volcano/details.hpp"
#include "scheduler/volcano/session/gang.hpp"

namespace muster::volcano {

namespace {

// Those of `unused` that take part in `vote`, in their order.
std::vector<Plugin> orderers(const VolcanoConfig& config, Vote vote, std::vector<Plugin> unused) {
  std::vector<Plugin> order;
  for (const auto& tier : config.voters(vote)) {
    for (const Plugin plugin : tier) {
      if (std::erase(unused, plugin) > 0) order.push_back(plugin);
    }
  }
  return order;
}

}  // namespace

Age age_of(const Group& group) { return {group.age.created / kSecond, group.age.name_rank}; }

double dominant_share(const Cluster& cluster, GroupId id, const Amounts* extra) {
  const Group& group = cluster[id];
  if (group.held + group.nominated == 0 && extra == nullptr) return 0;
  const Amounts& total = cluster.nodes().total_allocatable();
  double share = 0;
  for (ResourceId resource = 0; resource < total.size(); ++resource) {
    if (total[resource] == 0) continue;
    std::int64_t allocated = extra != nullptr ? (*extra)[resource] : 0;
    for (const ClassCount& class_count : group.class_counts) {
      allocated += cluster.catalog()[class_count.cls].request[resource] *
                   (class_count.held + class_count.nominated);
    }
    share = std::max(share, static_cast<double>(allocated) / static_cast<double>(total[resource]));
  }
  return share;
}

PluginTiers::PluginTiers(const Cluster& cluster)
    : cluster_(&cluster),
      config_(&config_in(cluster.catalog().settings())),
      has_gang_(config_->votes(Plugin::kGang)),
      has_sla_(config_->votes(Plugin::kSla)),
      gang_decides_readiness_(config_->votes(Plugin::kGang, Vote::kJobReady)),
      tasks_by_priority_(config_->votes(Plugin::kPriority, Vote::kTaskOrder)),
      gang_readies_subgroups_(config_->votes(Plugin::kGang, Vote::kSubJobReady)),
      gang_pipelines_subgroups_(config_->votes(Plugin::kGang, Vote::kSubJobPipelined)),
      subgroup_order_(orderers(*config_, Vote::kSubJobOrder, {Plugin::kPriority, Plugin::kGang})),
      job_order_(orderers(*config_, Vote::kJobOrder,
                          {Plugin::kPriority, Plugin::kGang, Plugin::kDrf, Plugin::kSla})),
      on_pipelining_(config_->voters(Vote::kJobPipelined)),
      on_starving_(config_->voters(Vote::kJobStarving)) {}

bool PluginTiers::is_valid(GroupId group) const {
  return !has_gang_ || volcano::is_valid(*cluster_, group);
}

bool PluginTiers::is_ready(GroupId group) const {
  return !gang_decides_readiness_ || volcano::is_ready(*cluster_, group);
}

// Within a tier, any rejection means no. Otherwise any permit means yes, and later tiers are not
// asked.
bool PluginTiers::is_pipelined(GroupId group, Millis now) const {
  for (const auto& tier : on_pipelining_) {
    if (std::ranges::find(tier, Plugin::kGang) != tier.end())
      return volcano::is_pipelined(*cluster_, group);
    if (std::ranges::find(tier, Plugin::kSla) != tier.end() && now >= overdue_from(group))
      return true;
  }
  return true;
}

bool PluginTiers::is_ready(GroupId group, const SubGroup* subgroup) const {
  if (subgroup == nullptr) return is_ready(group);
  return !gang_readies_subgroups_ || subgroup->placed(*cluster_) >= subgroup->minimum;
}

bool PluginTiers::is_pipelined(GroupId group, const SubGroup* subgroup, Millis now) const {
  if (subgroup == nullptr) return is_pipelined(group, now);
  return !gang_pipelines_subgroups_ ||
         subgroup->placed_or_pipelined(*cluster_) >= subgroup->minimum;
}

std::array<std::int64_t, 2> PluginTiers::ranks_of(const SubGroup& subgroup,
                                                  std::int32_t priority) const {
  std::array<std::int64_t, 2> ranks{};
  for (std::size_t i = 0; i < subgroup_order_.size(); ++i) {
    const bool by_gang = subgroup_order_[i] == Plugin::kGang;
    if (!by_gang) ranks.at(i) = -std::int64_t{priority};
    if (by_gang && subgroup.placed(*cluster_) >= subgroup.minimum) ranks.at(i) = 1;
  }
  return ranks;
}

// All plugins of the first tier that has an opinion must agree.
bool PluginTiers::is_starving(GroupId id) const {
  const Group& group = (*cluster_)[id];
  const int served = group.held + group.succeeded + group.nominated;
  for (const auto& tier : on_starving_) {
    const bool by_gang = std::ranges::find(tier, Plugin::kGang) != tier.end();
    const bool by_priority = std::ranges::find(tier, Plugin::kPriority) != tier.end();
    if (!by_gang && !by_priority) continue;
    return (!by_gang || served < cluster_->spec_of(id).min_member) &&
           (!by_priority || served < group.size());
  }
  return false;
}

GroupPhase PluginTiers::phase_after_cycle(GroupId group, int binding) const {
  return volcano::phase_after_cycle(*cluster_, group, binding, has_gang_);
}

Millis PluginTiers::overdue_from(GroupId group) const {
  if (!has_sla_) return kNever;
  const auto& own = details_of(cluster_->spec_of(group)).sla_waiting_time;
  const auto& waiting_time = own ? own : config_->sla_waiting_time;
  return waiting_time ? age_of((*cluster_)[group]).created_second * kSecond + *waiting_time
                      : kNever;
}

JobKey PluginTiers::key_of(GroupId group) const {
  JobKey key{.age = age_of((*cluster_)[group])};
  for (std::size_t i = 0; i < job_order_.size(); ++i) {
    double& rank = key.ranks.at(i);
    if (job_order_[i] == Plugin::kPriority)
      rank = -static_cast<double>(cluster_->spec_of(group).priority);
    if (job_order_[i] == Plugin::kGang) rank = has_min_member(*cluster_, group) ? 1 : 0;
    if (job_order_[i] == Plugin::kDrf) rank = dominant_share(*cluster_, group);
    if (job_order_[i] != Plugin::kSla) continue;
    rank = overdue_from(group) == kNever ? HUGE_VAL : static_cast<double>(overdue_from(group));
  }
  return key;
}

JobKey PluginTiers::aged(JobKey key, Age age) const {
  for (std::size_t i = 0; has_sla_ && i < job_order_.size(); ++i) {
    if (job_order_[i] != Plugin::kSla) continue;
    key.ranks.at(i) += static_cast<double>((age.created_second - key.age.created_second) * kSecond);
  }
  key.age = age;
  return key;
}

void PluginTiers::list_tasks(std::span<const PodId> pods, Tasks which,
                             std::vector<PodId>& tasks) const {
  const auto first = static_cast<std::ptrdiff_t>(tasks.size());
  for (const PodId id : pods) prefetch((*cluster_)[id]);
  for (const PodId id : pods) {
    const Pod& pod = (*cluster_)[id];
    if (pod.phase != PodPhase::kPending || pod.nominated != kNo<NodeId>) continue;
    const Tasks kind = cluster_->class_of(id).best_effort() ? Tasks::kBestEffort : Tasks::kSized;
    if (which == kind || which == Tasks::kAll) tasks.push_back(id);
  }
  const auto order = [&](PodId pod) { return task_order(pod); };
  const std::ranges::subrange added(tasks.begin() + first, tasks.end());
  if (!std::ranges::is_sorted(added, {}, order)) std::ranges::sort(added, {}, order);
}

}  // namespace muster::volcano
