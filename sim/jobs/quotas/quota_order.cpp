#include "sim/jobs/quotas/quota_order.hpp"

#include <algorithm>
#include <ranges>

namespace muster {

bool QuotaOrder::would_only_block_others(const Job& job) {
  if (!job.attempt.pods.empty()) return false;
  const auto [could_start, is_new] = could_start_.try_emplace(job.plan->index);
  if (is_new) could_start->second = minimum_fits(*job.plan, background_usage());
  return !could_start->second && !minimum_fits(*job.plan, world_->quotas);
}

std::vector<PodId> QuotaOrder::pods_to_withdraw(const Job& job, const RolePlan& role) {
  // Until a job is placed, any of its pods may be one that its minimum needs.
  const bool holds_nodes = job.attempt.held.all() > 0;
  if (holds_nodes && std::ssize(job.attempt.pods) >= minimum_of(*job.plan)) return {};
  const std::uint64_t first_to_yield = holds_nodes ? 0 : job.arrival + 1;
  if (first_to_yield > last_holder_) return {};
  Holders& holders = holders_[job.plan->workload->name_space];
  std::optional<QuotaUsage> usage;
  std::vector<PodId> pods;
  for (auto at = holders.end(); at != holders.begin();) {
    --at;
    if (at->first < first_to_yield) break;
    if (is_stale(*at)) {
      at = holders.erase(at);
      continue;
    }
    const Job& other = world_->jobs[at->second];
    if (other.attempt.held.all() > 0) continue;
    if (!usage) usage = world_->quotas;
    for (const PodId pod : other.attempt.pods | std::views::reverse) {
      usage->charge(other.role_of(world_->cluster[pod]), -1);
      pods.push_back(pod);
      if (usage->admits(role)) return pods;
    }
  }
  return {};
}

void QuotaOrder::note_holder(const Job& job) {
  Holders& holders = holders_[job.plan->workload->name_space];
  if (holders.size() > 2 * world_->jobs.size())
    std::erase_if(holders, [&](const auto& each) { return is_stale(each); });
  holders.emplace(job.arrival, job.id);
  last_holder_ = std::max(last_holder_, job.arrival);
}

// Takes the pods in the order in which they are created.
bool QuotaOrder::minimum_fits(const JobPlan& plan, QuotaUsage usage) const {
  int lacking = minimum_of(plan);
  for (const RolePlan& role : plan.roles) {
    for (int pod = 0; pod < role.replicas && lacking > 0 && usage.admits(role); ++pod, --lacking)
      usage.charge(role, 1);
  }
  return lacking == 0;
}

int QuotaOrder::minimum_of(const JobPlan& plan) const {
  return world_->cluster.catalog()[plan.gang].min_member;
}

const QuotaUsage& QuotaOrder::background_usage() {
  if (background_usage_) return *background_usage_;
  QuotaUsage& usage = background_usage_.emplace(world_->scenario().admission.quotas);
  for (const Job& job : world_->jobs) {
    if (!job.live() || !job.is_background()) continue;
    for (const PodId pod : job.attempt.pods) usage.charge(job.role_of(world_->cluster[pod]), 1);
  }
  return usage;
}

bool QuotaOrder::is_stale(const Holders::value_type& holder) const {
  const Job& job = world_->jobs[holder.second];
  return job.arrival != holder.first || !job.live() || job.attempt.pods.empty();
}

}  // namespace muster
