#include "analysis/explain/explained_cluster.hpp"

#include <algorithm>

#include "analysis/explain/causes/empty_nodes.hpp"
#include "base/text.hpp"

namespace muster {

ExplainedCluster::ExplainedCluster(Scenario scenario, std::span<const DumpedJob> dumped,
                                   const ExplainQuestion& question,
                                   std::vector<Observer*> observers)
    : question_(question),
      compiled_(std::move(scenario), question.at ? CompiledScenario::Purpose::kRun
                                                 : CompiledScenario::Purpose::kSnapshot),
      snapshot_(compiled_, {.seed = question.seed, .observers = std::move(observers)},
                question.at) {
  for (const DumpedJob& job : dumped) dumped_[job.workload] = &job;
  submit_jobs();
  std::vector<JobId> jobs;
  for (const JobId id : world().jobs.ids()) {
    const Job& job = world().jobs[id];
    const bool is_settled = job.plan != nullptr && job.plan->workload->existing &&
                            dumped_job_of(job) == nullptr && job.attempt.missing.empty() &&
                            std::ssize(job.attempt.pods) == job.attempt.held.all();
    if (job.live() && !is_settled) jobs.push_back(id);
  }
  std::ranges::sort(jobs, {}, [&](JobId id) { return world().jobs[id].arrival; });
  for (const JobId id : jobs) {
    ExplainContext context(*this, id, dumped_job_of(world().jobs[id]));
    if (context.shortfall() > 0) waiting_.push_back(std::move(context));
  }
}

ExplainedCluster::~ExplainedCluster() = default;

// Before time has passed, no job object has been submitted. A workload that the question names
// gets a new job, with the number 0.
void ExplainedCluster::submit_jobs() {
  const std::vector<Workload>& workloads = compiled_.scenario().workloads;
  for (std::size_t index = 0; index < workloads.size() && !question_.at; ++index) {
    if (!workloads[index].existing && dumped_.contains(workloads[index].name))
      snapshot_.submit(compiled_.plan(index, 0), 1);
  }
  if (question_.job.empty() || find_job()) return;
  for (std::size_t index = 0; index < workloads.size(); ++index) {
    const Workload& each = workloads[index];
    if (!each.existing &&
        (question_.job == each.name || question_.job == each.name_space + "/" + each.name))
      new_job_ = snapshot_.submit(compiled_.plan(index, 0), 0);
  }
}

EmptyNodes& ExplainedCluster::empty_nodes() const {
  if (!empty_nodes_) empty_nodes_ = std::make_unique<EmptyNodes>(*this);
  return *empty_nodes_;
}

int ExplainedCluster::remembered(std::size_t pool, const std::function<int()>& count) const {
  const auto [known, is_new] = counts_by_pool_.try_emplace(pool);
  if (is_new) known->second = count();
  return known->second;
}

const DumpedJob* ExplainedCluster::dumped_job_of(const Job& job) const {
  const auto found = dumped_.find(job.plan->workload->name);
  return found == dumped_.end() || job.number != 1 ? nullptr : found->second;
}

std::string ExplainedCluster::name_of(const Job& job) const {
  const auto& existing = job.plan->workload->existing;
  if (existing && existing->job_object)
    return compiled_.scenario().status->jobs[*existing->job_object].name;
  const DumpedJob* dumped = dumped_job_of(job);
  return dumped != nullptr && dumped->object != nullptr ? dumped->object->name : job.name();
}

std::pair<ExplainContext, std::string> ExplainedCluster::subject() const {
  if (!question_.pod.empty()) return find_pod();
  if (new_job_) return {ExplainContext(*this, *new_job_, nullptr), "a new job of " + question_.job};
  const std::optional<JobId> id = find_job();
  if (!id) refuse_job();
  const Job& job = world().jobs[*id];
  return {ExplainContext(*this, *id, dumped_job_of(job)), "job " + name_of(job)};
}

std::pair<ExplainContext, std::string> ExplainedCluster::find_pod() const {
  const std::string name = qualified_pod_of(question_);
  const Cluster& cluster = world().cluster;
  std::vector<std::string> pending;
  for (const PodId id : cluster.pods().ids()) {
    const Pod& pod = cluster[id];
    if (!pod.held() && pod.phase != PodPhase::kPending) continue;
    const Job& job = world().jobs[pod.owner.job];
    std::string own = job.qualified_name_of(pod);
    if (own == name) return {ExplainContext(*this, job.id, dumped_job_of(job), id), "pod " + name};
    if (!pod.held()) pending.push_back(std::move(own));
  }
  // A pod that a quota keeps from existing is asked about through its job.
  for (const ExplainContext& each : waiting_) {
    for (const PodOwner& owner : each.job().attempt.missing) {
      if (each.job().qualified_name_of({.owner = owner}) == name) return {each, "pod " + name};
    }
  }
  throw InputError(Origin::of("--pod"),
                   "the pod " + in_quotes(name) + " is absent, finished or terminating",
                   pending.empty() ? "check its name, and the time" : suggestion(name, pending));
}

std::optional<JobId> ExplainedCluster::find_job() const {
  const std::string& asked = question_.job;
  std::optional<JobId> of_owner;
  for (const JobId id : world().jobs.ids()) {
    const Job& job = world().jobs[id];
    if (!job.live()) continue;
    const Workload& workload = *job.plan->workload;
    const auto is_asked = [&](const std::string& name) {
      return asked == name || asked == workload.name_space + "/" + name;
    };
    const DumpedJob* dumped = dumped_job_of(job);
    if (is_asked(job.name()) || (dumped != nullptr && names_job(asked, *dumped))) return id;
    // A service's name refers to one of its replicas that does not run, if there is one.
    if (!workload.replica_of.empty() && is_asked(workload.replica_of) &&
        (!of_owner || world().jobs[*of_owner].state() == JobState::kRunning))
      of_owner = id;
    const auto& existing = workload.existing;
    if (!existing) continue;
    if ((existing->group && is_asked(existing->group->name)) ||
        (existing->admission && is_asked(existing->admission->name)))
      return id;
    // An owner's name refers to the first of its jobs that lacks a pod, if any does.
    const bool is_its_own = is_asked(existing->owner) || is_asked(name_of(job)) ||
                            std::ranges::any_of(existing->pods, is_asked, &ExistingPod::name);
    if (is_its_own &&
        (!of_owner || (dumped != nullptr && dumped_job_of(world().jobs[*of_owner]) == nullptr)))
      of_owner = id;
  }
  return of_owner;
}

void ExplainedCluster::refuse_job() const {
  std::vector<std::string> known;
  known.reserve(waiting_.size());
  for (const ExplainContext& each : waiting_)
    known.push_back(each.dumped() != nullptr ? each.dumped()->name : each.job().name());
  for (const Workload& workload : compiled_.scenario().workloads) {
    if (!workload.existing) known.push_back(workload.name);
  }
  throw InputError(Origin::of("--job"),
                   "there is no job or workload " + in_quotes(question_.job) + " at that time",
                   known.empty() ? "leave out --job to list the jobs that wait"
                                 : suggestion(question_.job, known));
}

std::string qualified_pod_of(const ExplainQuestion& question) {
  return question.pod.find('/') == std::string::npos ? "default/" + question.pod : question.pod;
}

}  // namespace muster
