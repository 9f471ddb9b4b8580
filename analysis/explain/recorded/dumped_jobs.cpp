#include "analysis/explain/recorded/dumped_jobs.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/explain/recorded/holds.hpp"
#include "analysis/explain/recorded/like_pods.hpp"
#include "analysis/explain/recorded/uncreated.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "import/workloads/framework_lookup.hpp"

namespace muster {
namespace {

// The name by which users know a dumped job whose object is not in the dump. A scheduler's own ID
// for it would mean nothing to them.
std::string usual_name_of(const Workload& workload) {
  const ExistingJob& job = *workload.existing;
  if (job.object() != nullptr || job.pods.empty()) return qualified_name_of(workload);
  if (!job.owner.empty()) return workload.name_space + "/" + job.owner;
  const auto driver = std::ranges::find_if(job.pods, [&](const ExistingPod& pod) {
    return job.pods.size() == 1 || is_driver_role(workload.templates.front().roles[pod.role].name);
  });
  return driver != job.pods.end() ? workload.name_space + "/" + driver->name
                                  : qualified_name_of(workload);
}

// Whether the schedulers would treat the workload's pods the same as part of another job.
bool can_join_others(const Workload& workload) {
  const auto goes_singly = [](const Role& role) {
    const std::string& scheduler = role.pod.scheduler_name;
    return (scheduler.empty() || scheduler == kDefaultSchedulerName) &&
           std::ranges::none_of(role.pod.labels | std::views::keys, is_admitter_queue_label);
  };
  return workload.is_background() && workload.existing->object() == nullptr &&
         std::ranges::all_of(workload.templates.front().roles, goes_singly);
}

// Leaves `part` with no pods.
void move_pods(Workload& part, Workload& whole) {
  std::vector<Role>& roles = whole.templates.front().roles;
  for (ExistingPod& pod : std::exchange(part.existing->pods, {})) {
    pod.role += static_cast<std::uint32_t>(roles.size());
    whole.existing->pods.push_back(std::move(pod));
  }
  std::ranges::move(std::exchange(part.templates.front().roles, {}), std::back_inserter(roles));
  whole.existing->created = std::min(whole.existing->created, part.existing->created);
}

class DumpedJobFinder {
 public:
  DumpedJobFinder(Scenario& scenario, const ExplainQuestion& question)
      : scenario_(&scenario), status_(scenario.status.get()), question_(&question) {}

  std::vector<DumpedJob> find() {
    std::vector<std::vector<Workload*>> parts(status_->jobs.size());
    std::map<std::string, std::vector<Workload*>> without_object;
    for (Workload* workload : scenario_->all_workloads()) {
      if (workload->unlisted) unlisted_.emplace(qualified_name_of(*workload), workload);
      has_subject_ |= workload->existing || !workload->unlisted || workload->name == question_->job;
      if (!workload->existing) continue;
      if (const auto object = workload->existing->job_object) {
        parts[*object].push_back(workload);
      } else {
        without_object[usual_name_of(*workload)].push_back(workload);
      }
    }
    for (const auto& [name, own] : without_object) add_parts(own, {.name = name});
    for (std::size_t index = 0; index < parts.size(); ++index) {
      if (parts[index].empty()) add_object_without_pods(status_->jobs[index]);
      add_parts(parts[index], job_for(status_->jobs[index]));
    }
    for (const auto& [name, workload] : unlisted_) add_manifest(*workload);
    for (const LeftOutJob& job : scenario_->left_out) add_left_out(job);
    for (auto* list : {&scenario_->workloads, &scenario_->background})
      std::erase_if(*list, [&](const Workload& each) { return dropped_.contains(each.name); });
    return std::move(jobs_);
  }

 private:
  // `job` has the name and any object that the parts share.
  void add_parts(std::vector<Workload*> parts, DumpedJob job) {
    job.has_independent_pods = job.object != nullptr
                                   ? job.object->discounts_succeeded
                                   : parts.size() > 1 && !parts.front()->existing->is_service;
    // A run takes each pod of a batch Job for a job of its own.
    if (parts.size() > 1 && lacks_pods(job.object, parts) &&
        std::ranges::all_of(parts, [](const Workload* part) { return can_join_others(*part); })) {
      for (Workload* part : parts | std::views::drop(1)) {
        move_pods(*part, *parts.front());
        dropped_.insert(part->name);
      }
      parts.resize(1);
    }
    for (Workload* part : parts) {
      add_dumped(*part, parts.size() == 1 ? job : DumpedJob{.name = qualified_name_of(*part)});
    }
  }

  [[nodiscard]] bool lacks_pods(const JobStatus* object,
                                const std::vector<Workload*>& parts) const {
    int missing = 0;
    for (std::size_t role = 0; object != nullptr && role < object->roles.size(); ++role)
      missing += object->roles[role].replicas;
    for (const Workload* part : parts) {
      for (const ExistingPod& pod : part->existing->pods) {
        if (pod.state == ExistingPod::State::kPending ||
            status_->pods.contains(part->name_space + "/" + pod.name))
          return true;
        missing -= pod.finished() ? 0 : 1;
      }
    }
    return missing > 0;
  }

  void add_dumped(Workload& workload, DumpedJob job) {
    const ExistingJob& existing = *workload.existing;
    const JobStatus* object = job.object;
    job.workload = workload.name;
    for (const ExistingPod& pod : existing.pods) count_pod(pod, workload, job);
    if (existing.group)
      job.message_keys.push_back("PodGroup/" + workload.name_space + "/" + existing.group->name);
    if (existing.admission)
      job.message_keys.push_back("Workload/" + workload.name_space + "/" +
                                 existing.admission->name);
    const std::string refusal =
        object != nullptr ? add_uncreated_pods(job, workload, scenario_->admission) : "";
    if (existing.pods.empty() && job.wanted == 0 && existing.group &&
        existing.group->phase == GroupPhase::kPending)
      job.wanted = existing.group->spec.min_member;
    if (job.running >= job.wanted) return;
    if (!job.waits_since && object != nullptr) job.waits_since = object->created;
    job.hold = hold_of(job, refusal, *scenario_);
    if (job.hold && job.hold->cause.kind == Cause::kSchedulerMissing) {
      for (ExistingPod& pod : workload.existing->pods)
        pod.stays_gated |= pod.state == ExistingPod::State::kPending;
    }
    jobs_.push_back(std::move(job));
  }

  void count_pod(const ExistingPod& pod, const Workload& workload, DumpedJob& job) const {
    const Role& role = workload.templates.front().roles[pod.role];
    if (pod.finished() || role.name == kPlaceholderRole) return;
    const auto found = status_->pods.find(workload.name_space + "/" + pod.name);
    const bool is_overdue =
        found != status_->pods.end() &&
        found->second.created.value_or(kNever) < status_->taken_at - kLongestUsualReaction;
    if (pod.state == ExistingPod::State::kTerminating && !is_overdue) return;
    ++job.wanted;
    if (found == status_->pods.end()) {
      job.running += pod.state == ExistingPod::State::kPending ? 0 : 1;
      return;
    }
    job.idle.push_back({found->first, &found->second, role.pod.scheduler_name, pod.node,
                        role.pod.admitted,
                        !role.pod.constraints.volumes.empty() || !role.pod.volume_claims.empty()});
    if (const auto created = found->second.created)
      job.waits_since = std::min(job.waits_since.value_or(kNever), *created);
  }

  static DumpedJob job_for(const JobStatus& object) {
    const std::string name = object.name_space + "/" + object.name;
    return {.name = name, .object = &object, .message_keys = {object.kind + "/" + name}};
  }

  // An object that is no workload and has not failed has its pods in an object that it owns.
  void add_object_without_pods(const JobStatus& object) {
    DumpedJob job = job_for(object);
    job.waits_since = object.created;
    for (const Role& role : object.roles) job.wanted += role.replicas;
    if (auto own = unlisted_.extract(job.name)) {
      add_unsubmitted(std::move(job), *own.mapped());
      return;
    }
    // A service whose pods the API server would refuse has become no workload.
    const bool is_service = object.kind == "Deployment" || object.kind == "StatefulSet";
    const std::string refusal = is_service && job.wanted > 0
                                    ? refusal_of_pod(object.roles.front().pod, scenario_->admission)
                                    : "";
    if (!object.failure && refusal.empty()) return;
    job.hold = hold_of(job, refusal, *scenario_);
    jobs_.push_back(std::move(job));
  }

  // A manifest has no part in the cluster, unless the question is about it or about every job.
  void add_manifest(Workload& workload) {
    if (question_->at && (question_->is_of_whole_cluster() || workload.task)) return;
    // While no time passes, a workflow's tasks are jobs by themselves, of which only the first
    // exist.
    const std::optional<WorkflowTask> task = std::exchange(workload.task, {});
    const std::string own = qualified_name_of(workload);
    const std::string whole =
        task ? workload.name_space + "/" + task->workflow.substr(task->workflow.rfind('/') + 1)
             : own;
    DumpedJob job{.name = task && task->position > 0 ? own : whole,
                  .wanted = workload.templates.front().pods(),
                  .may_be_past = status_->workflows.contains(whole)};
    const bool is_asked = question_->is_of_whole_cluster() ? !status_->schedules.contains(whole)
                                                           : task && names_job(question_->job, job);
    if (is_asked && (!task || task->awaits == 0)) {
      add_unsubmitted(std::move(job), workload);
    } else if (!workload.policy.runtime && workload.name != question_->job &&
               (question_->job.empty() || has_subject_)) {
      dropped_.insert(workload.name);
    }
  }

  void add_unsubmitted(DumpedJob job, const Workload& workload) {
    std::string refusal;
    for (const Role& role : workload.templates.front().roles) {
      if (refusal.empty()) refusal = refusal_of_pod(role.pod, scenario_->admission);
      if (!job.hold) job.hold = hold_by_unknown_scheduler(role.pod.scheduler_name, *scenario_);
    }
    if (auto hold = hold_of(job, refusal, *scenario_)) job.hold = std::move(hold);
    // As in `place`, a job that has no pods yet does not compete with the pods that are asked
    // about.
    const bool is_asked = question_->is_of_whole_cluster() || names_job(question_->job, job) ||
                          question_->job == workload.name;
    if (job.hold || job.wanted == 0 || (!is_asked && !question_->at)) {
      dropped_.insert(workload.name);
    } else if (question_->at) {
      // The run submits it, and it goes by the name of its simulated job.
      return;
    } else {
      job.workload = workload.name;
    }
    if (job.wanted > 0 && (is_asked || job.hold)) jobs_.push_back(std::move(job));
  }

  void add_left_out(const LeftOutJob& job) {
    const std::string name = job.name_space + "/" + job.name;
    if (status_->schedules.contains(name) || std::ranges::count(jobs_, name, &DumpedJob::name) > 0)
      return;
    jobs_.push_back({.name = name,
                     .hold = Verdict{.kind = Verdict::Kind::kUnknown,
                                     .doubt = "this " + job.kind + " is left out: " + job.why}});
  }

  Scenario* scenario_;
  const ClusterStatus* status_;
  const ExplainQuestion* question_;
  // By NAMESPACE/NAME.
  std::multimap<std::string, Workload*> unlisted_;
  std::set<std::string> dropped_;
  // If nothing could have the name in the question, every manifest stays, to be suggested in its
  // place.
  bool has_subject_ = false;
  std::vector<DumpedJob> jobs_;
};

}  // namespace

bool DumpedJob::has_pod_in(PodStatus::Stage stage) const {
  return std::ranges::any_of(idle, [&](const IdlePod& pod) { return pod.status->stage == stage; });
}

bool names_job(const std::string& asked, const DumpedJob& job) {
  const auto is_it = [&](const std::string& name) {
    return asked == name || name.ends_with("/" + asked);
  };
  const bool has_owner = job.object != nullptr && !job.object->owner.empty();
  return !asked.empty() && (is_it(job.name) ||
                            (has_owner && is_it(job.object->name_space + "/" + job.object->owner)));
}

std::optional<DumpedJob> DumpedJob::with_only(const std::string& pod) const {
  const auto found = std::ranges::find(idle, pod, &IdlePod::name);
  if (found == idle.end()) return std::nullopt;
  return DumpedJob{.name = name,
                   .workload = workload,
                   .wanted = 1,
                   .idle = {*found},
                   .message_keys = message_keys,
                   .waits_since = found->status->created};
}

std::vector<DumpedJob> prepare_dumped_jobs(Scenario& scenario, const ExplainQuestion& question) {
  if (!scenario.status) scenario.status = std::make_shared<const ClusterStatus>();
  merge_like_pods(scenario);
  const auto has_runtime = [](const Workload& each) {
    return !each.unlisted || each.policy.runtime;
  };
  // A dump alone has no arrivals to give its run a length.
  if (question.at && !scenario.horizon && std::ranges::none_of(scenario.workloads, has_runtime))
    scenario.horizon = std::max(*question.at, kSecond);
  return DumpedJobFinder(scenario, question).find();
}

}  // namespace muster
