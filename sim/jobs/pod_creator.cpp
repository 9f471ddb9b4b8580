#include "sim/jobs/pod_creator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/limits.hpp"

namespace muster {

void PodCreator::create_next_step(JobId id) {
  Job& job = world_->jobs[id];
  const int start_order = job.attempt.start_steps++;
  if (job.plan->workload->existing) {
    create_dumped_pods(id);
    return;
  }
  const std::vector<RolePlan>& roles = job.plan->roles;
  for (std::uint32_t index = 0; index < roles.size(); ++index) {
    if (roles[index].start_order != start_order || roles[index].is_placeholder) continue;
    // Adjacent roles with the same name, which a trace's gangs have, share one sequence of
    // ordinals.
    if (index == 0 || roles[index - 1].name != roles[index].name) job.next_ordinal = 0;
    if (roles[index].paced || (roles[index].role->is_initializer && job.initializers_left == 0))
      continue;
    for (int i = 0; i < roles[index].replicas; ++i) create({id, index, job.next_ordinal++});
  }
  check_pod_count(job);
  // The step may have had only initializers that are complete already.
  if (job.plan->initializers > 0 && job.attempt.pods.empty())
    world_->request_reconcile(job, world_->now);
}

// A dumped pod's ordinal is its position in the dump, and Job::name_of finds the pod's name by
// that.
void PodCreator::create_dumped_pods(JobId id) {
  std::uint32_t ordinal = 0;
  for (const ExistingPod& pod : world_->jobs[id].plan->workload->existing->pods) {
    if (pod.state < ExistingPod::State::kTerminating && !pod.stays_gated)
      create({id, pod.role, ordinal});
    ++ordinal;
  }
}

void PodCreator::create_more(JobId id, int count) {
  Job& job = world_->jobs[id];
  const auto role = static_cast<std::uint32_t>(job.plan->job_template->roles.size() - 1);
  for (int i = 0; i < count; ++i) create({id, role, job.next_ordinal++});
  check_pod_count(job);
}

void PodCreator::create_missing(JobId id) {
  std::vector<PodOwner>& missing = world_->jobs[id].attempt.missing;
  const std::vector<PodOwner> owners = std::exchange(missing, {});
  missing.reserve(owners.size());
  for (const PodOwner owner : owners) {
    // Once a quota has refused one pod of a role, it would refuse the next one too.
    if (!missing.empty() && missing.back().role == owner.role) {
      missing.push_back(owner);
    } else {
      create(owner);
    }
  }
}

void PodCreator::create(PodOwner owner) {
  Job& job = world_->jobs[owner.job];
  const RolePlan& role = job.plan->roles[owner.role];
  if (role.quota_usage.empty() || obtain_quota(job, role)) {
    adopt(owner);
    return;
  }
  await_quota(owner);
  if (job.plan->job_template->retry.fails_on_small_quota && world_->quotas.is_too_small_for(role)) {
    job.attempt.is_rejected = true;
    world_->request_reconcile(job, world_->now);
  }
}

bool PodCreator::obtain_quota(const Job& job, const RolePlan& role) {
  if (!job.plan->is_taken_whole || job.plan->workload->existing) return world_->quotas.admits(role);
  const bool fits = world_->quotas.admits(role);
  const std::vector<PodId> pods = fits ? std::vector<PodId>() : order_.pods_to_withdraw(job, role);
  if ((!fits && pods.empty()) || order_.would_only_block_others(job)) return false;
  for (const PodId pod : pods) withdraw(pod);
  if (!fits) schedule_quota_retry();
  order_.note_holder(job);
  return true;
}

void PodCreator::withdraw(PodId pod) {
  const PodOwner owner = world_->cluster[pod].owner;
  Job& job = world_->jobs[owner.job];
  world_->quotas.charge(job.plan->roles[owner.role], -1);
  job.in_cluster.pod_removed(job.plan->roles[owner.role], /*had_node=*/false);
  std::erase(job.attempt.pods, pod);
  world_->cluster.remove_pod(pod);
  await_quota(owner);
  // The withdrawn pod is older than the pods that were already missing, so it goes first.
  std::ranges::rotate(job.attempt.missing, job.attempt.missing.end() - 1);
}

void PodCreator::await_quota(PodOwner owner) {
  Job& job = world_->jobs[owner.job];
  job.attempt.missing.push_back(owner);
  if (!std::exchange(job.attempt.over_quota, true))
    over_quota_.emplace_back(owner.job, job.arrival);
}

PodId PodCreator::adopt(PodOwner owner) {
  Job& job = world_->jobs[owner.job];
  const RolePlan& role = job.plan->roles[owner.role];
  count(owner);
  const PodId pod =
      world_->cluster.create_pod(role.cls, role.in_group ? job.attempt.group : kNo<GroupId>, owner);
  if (!role.is_placeholder) job.attempt.pods.push_back(pod);
  return pod;
}

void PodCreator::count(PodOwner owner) {
  Job& job = world_->jobs[owner.job];
  const RolePlan& role = job.plan->roles[owner.role];
  world_->quotas.charge(role, 1);
  job.in_cluster.pod_created(role);
}

void PodCreator::schedule_quota_retry() {
  if (!over_quota_.empty() && !std::exchange(retry_scheduled_, true))
    world_->events.schedule(world_->now, EventKind::kQuotaFreed, 0);
}

std::vector<JobId> PodCreator::retry_quotas() {
  retry_scheduled_ = false;
  std::vector<JobId> tried;
  for (const auto& [id, arrival] : std::exchange(over_quota_, {})) {
    Job& job = world_->jobs[id];
    if (job.arrival != arrival || !std::exchange(job.attempt.over_quota, false)) continue;
    create_missing(id);
    tried.push_back(id);
  }
  return tried;
}

void PodCreator::check_pod_count(const Job& job) const {
  if (world_->cluster.pods().in_use() <= limits::kLivePods) return;
  throw InputError(job.plan->workload->origin,
                   fmt::format("more than {} pods would exist at once", limits::kLivePods),
                   "lower the load, or add nodes");
}

}  // namespace muster
