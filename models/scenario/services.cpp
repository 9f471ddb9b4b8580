#include "models/scenario/services.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "models/scenario/cluster_status.hpp"

namespace muster {
namespace {

// A replica is made again as often as it fails, with all its pods.
void restart_for_ever(Workload& workload) {
  workload.policy.retries = limits::kRetries;
  for (JobTemplate& replica : workload.templates) {
    replica.retry = {.keeps_admission = true};
    for (Role& role : replica.roles) {
      role.loss_budget.reset();
      for (LossAction* action : {&role.on_loss.if_deleted, &role.on_loss.if_failed})
        *action = *action == LossAction::kReplace ? *action : LossAction::kFailAttempt;
    }
  }
}

// One template, unless each group has roles of its own.
std::vector<JobTemplate> replicas_of(JobTemplate whole) {
  const int groups = std::exchange(whole.replica_groups, 0);
  if (groups == 0) return {std::move(whole)};
  std::vector<Role> roles = std::exchange(whole.roles, {});
  whole.min_workers /= groups;
  if (whole.group.min_member) *whole.group.min_member /= groups;
  std::vector<JobTemplate> replicas(roles.front().replica_group ? groups : 1, whole);
  for (Role& role : roles) {
    role.name = role.base_name();
    role.replicas /= role.replica_group ? 1 : groups;
    replicas[std::exchange(role.replica_group, {}).value_or(0)].roles.push_back(std::move(role));
  }
  return replicas;
}

// Replicas that keep their pods together by a label of their own cannot share a template.
void check_enough_templates(const Workload& source, const ReplicaCurve& curve) {
  const auto keeps_together = [](const Role& role) {
    const PodAffinity& affinity = role.pod.pod_affinity;
    return !affinity.required.empty() && !affinity.forbidden.empty();
  };
  if (curve.peak() <= std::ssize(source.templates) ||
      std::ranges::none_of(source.templates.front().roles, keeps_together))
    return;
  throw InputError(curve.origin,
                   fmt::format("each replica of {} takes a domain of its own, and the inputs "
                               "describe only {}",
                               in_quotes(source.name), source.templates.size()),
                   fmt::format("give its manifest {} replicas", curve.peak()));
}

Workload source_of_replicas(Workload workload) {
  const int groups = workload.templates.front().replica_groups;
  if (!workload.policy.service) workload.policy.service = ReplicaCurve{.steps = {{0, groups}}};
  workload.templates = replicas_of(std::move(workload.templates.front()));
  workload.replica_of = workload.name;
  restart_for_ever(workload);
  if (groups > 0) check_enough_templates(workload, *workload.policy.service);
  return workload;
}

// The loss of a pod stops the others too, unless the job's object says that it does not.
void bind_pods_together(Workload& workload, const ExistingJob& job, const Scenario& scenario) {
  PodLossPolicy on_loss = PodLossPolicy::always(LossAction::kRestart);
  if (job.is_service && job.job_object && scenario.status) {
    const std::vector<Role>& roles = scenario.status->jobs[*job.job_object].roles;
    if (!roles.empty()) on_loss = roles.front().on_loss;
  }
  JobTemplate& job_template = workload.templates.front();
  job_template.min_workers = std::max(1, job_template.workers());
  job_template.shortfall_fails = false;
  for (Role& role : job_template.roles) role.on_loss = on_loss;
  if (job.is_service && workload.is_background()) restart_for_ever(workload);
}

// A job for each of the pods, or for all if they run together.
std::vector<Workload> dumped_replicas_of(Workload workload, ExistingJob job) {
  if (job.runs_together || job.pods.size() == 1) return {std::move(workload)};
  const std::vector<Role> roles = std::exchange(workload.templates.front().roles, {});
  std::vector<ExistingPod> pods = std::exchange(job.pods, {});
  job.group.reset();
  job.admission.reset();
  workload.existing = std::move(job);
  std::vector<Workload> replicas;
  for (ExistingPod& pod : pods) {
    Workload& replica = replicas.emplace_back(workload);
    replica.name = pod.name;
    replica.templates = {{.roles = {roles[std::exchange(pod.role, 0)]}, .shortfall_fails = false}};
    replica.templates.front().roles.front().replicas =
        pod.state < ExistingPod::State::kTerminating ? 1 : 0;
    replica.existing->pods = {std::move(pod)};
  }
  return replicas;
}

// Gathers the replicas that a dump has of each service. New ones are like those.
class DumpedServices {
 public:
  explicit DumpedServices(const Scenario& scenario) {
    for (const Workload& each : scenario.background) {
      if (!each.existing) names_.insert(each.name);
    }
  }

  void add(Workload& replica, const ExistingJob& job) {
    if (replica.templates.front().workers() == 0) return;
    const auto [at, is_new] = sources_.try_emplace(replica.name_space + "/" + job.service);
    Workload& source = at->second;
    if (is_new) {
      source = {.name = names_.insert(job.service).second ? job.service : at->first,
                .origin = replica.origin,
                .name_space = replica.name_space,
                .own_labels = replica.own_labels,
                .policy = replica.policy,
                .endless = true};
      source.replica_of = source.name;
    }
    replica.replica_of = source.name;
    restart_for_ever(replica);
    JobTemplate like = replica.templates.front();
    std::erase_if(like.roles, [](const Role& role) { return role.replicas == 0; });
    if (job.group) like.group = {.kind = GroupRule::Kind::kWholeMinimum};
    if (job.runs_together) of_groups_.insert(at->first);
    if (is_new || like.roles.front().pod != source.templates.back().roles.front().pod)
      source.templates.push_back(std::move(like));
  }

  void move_sources_to(std::vector<Workload>& background) {
    for (auto& [name, source] : sources_) {
      restart_for_ever(source);
      if (source.policy.service && of_groups_.contains(name))
        check_enough_templates(source, *source.policy.service);
      background.push_back(std::move(source));
    }
  }

 private:
  std::set<std::string> names_;
  // Both by NAMESPACE/NAME.
  std::map<std::string, Workload> sources_;
  std::set<std::string> of_groups_;
};

}  // namespace

void make_service(Workload& workload, Millis epoch) {
  if (!workload.policy.service) return;
  ReplicaCurve& curve = *workload.policy.service;
  const JobTemplate& job = workload.templates.front();
  const bool is_steady = workload.templates.size() == 1 && !job.completions && !job.allocation &&
                         !job.stages && !workload.task;
  if (!is_steady || (workload.existing && !workload.existing->is_service)) {
    throw InputError(curve.origin, in_quotes(workload.name) + " cannot be a service",
                     "give service only to a gang, or to an object that has replicas");
  }
  const int pods = workload.existing ? 1 : job.pods() / std::max(1, job.replica_groups);
  if (std::int64_t{curve.peak()} * pods > limits::kPodsPerJob) {
    throw InputError(curve.origin,
                     fmt::format("this service has more than {} pods", limits::kPodsPerJob),
                     "lower the replicas");
  }
  curve.phase = (epoch % kDay + kDay) % kDay;
  workload.endless = !workload.existing;
  JobPolicy& policy = workload.policy;
  policy.runtime.reset();
  policy.timeout.reset();
  policy.max_concurrent.reset();
}

void split_services(Scenario& scenario, bool for_run) {
  for (Workload* each : scenario.all_workloads()) {
    if (for_run && each->existing && each->existing->runs_together && each->replica_of.empty())
      bind_pods_together(*each, *each->existing, scenario);
  }
  DumpedServices dumped(scenario);
  for (Workload& workload : std::exchange(scenario.background, {})) {
    const bool is_object = workload.existing || workload.unlisted;
    const bool splits = workload.policy.service
                            ? for_run || !is_object
                            : for_run && workload.templates.front().replica_groups > 0;
    if (!splits || !workload.replica_of.empty()) {
      scenario.background.push_back(std::move(workload));
    } else if (const std::optional<ExistingJob> job = workload.existing) {
      for (Workload& replica : dumped_replicas_of(std::move(workload), *job)) {
        dumped.add(replica, *job);
        scenario.background.push_back(std::move(replica));
      }
    } else {
      scenario.background.push_back(source_of_replicas(std::move(workload)));
    }
  }
  dumped.move_sources_to(scenario.background);
}

}  // namespace muster
