#include "analysis/explain/context.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace muster {

ExplainContext::ExplainContext(Scenario scenario, const ExplainQuestion& question,
                               std::vector<Observer*> observers)
    : compiled_(std::move(scenario), question.at ? CompiledScenario::Purpose::kRun
                                                 : CompiledScenario::Purpose::kSnapshot),
      snapshot_(compiled_, {.seed = question.seed, .observers = std::move(observers)},
                question.at) {
  if (question.pod.empty()) {
    find_job(question.job);
  } else {
    find_pod(question.pod.find('/') == std::string::npos ? "default/" + question.pod
                                                         : question.pod);
  }
  roles_ = job().plan->roles;
  if (job().attempt.group == kNo<GroupId>) return;
  const Admission::Choices& choices = world().cluster[job().attempt.group].admission.choices;
  for (std::size_t role = 0; role < choices.size(); ++role)
    roles_[role].cls =
        world().cluster.spec_of(job().attempt.group).admission->roles[role].classes[choices[role]];
}

void ExplainContext::find_pod(const std::string& name) {
  const Cluster& cluster = world().cluster;
  std::vector<std::string> pending;
  for (const PodId id : cluster.pods().ids()) {
    const Pod& pod = cluster[id];
    if (!pod.held() && pod.phase != PodPhase::kPending) continue;
    std::string own = world().jobs[pod.owner.job].qualified_name_of(pod);
    if (own == name) {
      pod_ = id;
      job_ = pod.owner.job;
      title_ = "pod " + name;
      return;
    }
    if (!pod.held()) pending.push_back(std::move(own));
  }
  // A pod that a quota keeps from existing is asked about through its job.
  for (const JobId id : world().jobs.ids()) {
    for (const PodOwner& owner : world().jobs[id].attempt.missing) {
      if (world().jobs[id].qualified_name_of({.owner = owner}) != name) continue;
      job_ = id;
      title_ = "pod " + name;
      return;
    }
  }
  throw InputError(Origin::of("--pod"),
                   "the pod " + in_quotes(name) +
                       " is absent, finished or terminating, or its scheduler is not modelled",
                   pending.empty() ? "check its name, and the time" : suggestion(name, pending));
}

void ExplainContext::find_job(const std::string& name) {
  std::vector<std::string> known;
  for (const JobId id : world().jobs.ids()) {
    const Job& job = world().jobs[id];
    if (!job.live()) continue;
    const Workload& workload = *job.plan->workload;
    std::vector<std::string> names = {job.name()};
    if (const auto& existing = workload.existing) {
      if (existing->group) names.push_back(existing->group->name);
      if (existing->admission) names.push_back(existing->admission->name);
      // An owner's name refers to the first of its jobs that is waiting.
      if (job.state() != JobState::kRunning) names.push_back(existing->owner);
    }
    for (const std::string& each : names) {
      if (name != each && name != workload.name_space + "/" + each) continue;
      job_ = id;
      title_ = "job " + job.name();
      return;
    }
    if (job.state() != JobState::kRunning) known.push_back(job.name());
  }
  const std::vector<Workload>& workloads = compiled_.scenario().workloads;
  for (std::size_t index = 0; index < workloads.size(); ++index) {
    if (workloads[index].existing) continue;
    known.push_back(workloads[index].name);
    if (workloads[index].name != name) continue;
    job_ = snapshot_.submit(compiled_.plan(index, 0));
    title_ = "a new job of " + name;
    return;
  }
  throw InputError(Origin::of("--job"),
                   "there is no job or workload " + in_quotes(name) + " at that time",
                   suggestion(name, known));
}

std::vector<PodOwner> ExplainContext::uncreated() const {
  std::vector<PodOwner> owners = job().attempt.missing;
  const std::vector<RolePlan>& roles = job().plan->roles;
  for (std::uint32_t index = 0; index < roles.size(); ++index) {
    const RolePlan& role = roles[index];
    int count = role.start_order >= job().attempt.start_steps ? role.replicas : 0;
    if (job().plan->job_template->allocation && role.role->kind == RoleKind::kWorker) {
      const int asked = static_cast<int>(job().attempt.pods.size() + job().attempt.missing.size());
      count = std::max(1, role.replicas) - std::max(0, asked - 1);
    }
    for (int ordinal = 0; ordinal < count; ++ordinal)
      owners.push_back({job_, index, static_cast<std::uint32_t>(ordinal)});
  }
  return owners;
}

bool ExplainContext::concerns_one_pod() const {
  if (!pod_) return false;
  const Cluster& cluster = world().cluster;
  const GroupId group = cluster[*pod_].group;
  return group == kNo<GroupId> ||
         cluster[group].held + cluster[group].succeeded + 1 >= cluster.spec_of(group).min_member;
}

std::vector<ExplainContext::UnplacedPods> ExplainContext::unplaced_pods() const {
  const Cluster& cluster = world().cluster;
  if (concerns_one_pod()) return {{&roles_[cluster[*pod_].owner.role], 1}};
  std::vector<UnplacedPods> by_role;
  by_role.reserve(roles_.size());
  for (const RolePlan& role : roles_) by_role.push_back({&role, 0});
  for (const PodId pod : job().attempt.pods)
    by_role[cluster[pod].owner.role].pods += cluster[pod].held() ? 0 : 1;
  for (const PodOwner& owner : uncreated()) ++by_role[owner.role].pods;
  std::erase_if(by_role, [](const UnplacedPods& unplaced) { return unplaced.pods == 0; });
  return by_role;
}

std::vector<ExplainContext::UnplacedPods> ExplainContext::first_unplaced_pods(int count) const {
  std::vector<UnplacedPods> first = unplaced_pods();
  for (UnplacedPods& unplaced : first) count -= unplaced.pods = std::min(unplaced.pods, count);
  std::erase_if(first, [](const UnplacedPods& unplaced) { return unplaced.pods == 0; });
  return first;
}

GroupId ExplainContext::group_for(GroupSpecId spec) const {
  if (job().attempt.group == kNo<GroupId>) return kNo<GroupId>;
  const Group& first = world().cluster[job().attempt.group];
  return first.spec == spec ? job().attempt.group : first.gang;
}

int ExplainContext::shortfall() const {
  if (concerns_one_pod()) return 1;
  const JobPlan& plan = *job().plan;
  if (!plan.workload->existing) {
    if (job().attempt.has_run) return job().attempt.held.short_of(plan.minimum);
    // A scheduler that takes whole jobs gets the later pods together with the first.
    const bool at_once = plan.start_steps <= plan.job_template->last_start_order();
    return job().attempt.held.short_of(at_once ? plan.job_template->role_counts()
                                               : plan.job_template->minimum_to_start());
  }
  // A dumped job is asked about because of the pods that it still lacks.
  const Cluster& cluster = world().cluster;
  if (job().attempt.group != kNo<GroupId>) {
    const GroupId group = cluster.placing_group(job().attempt.group);
    const int lacking =
        cluster.spec_of(group).min_member - cluster[group].held - cluster[group].succeeded;
    if (lacking > 0) return lacking;
  }
  return static_cast<int>(job().attempt.pods.size() + job().attempt.missing.size()) -
         job().attempt.held.all();
}

bool ExplainContext::is_placed_in(const Cluster& cluster) const {
  if (pod_)
    return cluster[*pod_].held() && cluster[*pod_].sequence == world().cluster[*pod_].sequence;
  const auto held = std::ranges::count_if(cluster.pods(), [&](const Pod& pod) {
    return pod.held() && pod.owner.job == job_ && !cluster.catalog()[pod.cls].is_placeholder;
  });
  return held >= job().attempt.held.all() + shortfall();
}

std::string amount_text(const ResourceTable& resources, ResourceId resource, double amount) {
  constexpr double kMebibyte = 1 << 20;
  amount = std::max(amount, 0.0);
  if (is_bytes(resources.name(resource)) && amount >= kMebibyte)
    amount = std::floor(amount / kMebibyte) * kMebibyte;
  return ResourceTable::quantity(resource, static_cast<Int128>(amount)).text();
}

}  // namespace muster
