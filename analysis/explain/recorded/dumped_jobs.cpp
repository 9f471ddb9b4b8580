#include "analysis/explain/recorded/dumped_jobs.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/explain/recorded/holds.hpp"
#include "analysis/explain/recorded/uncreated.hpp"
#include "import/objects/scheduler_reader.hpp"

namespace muster {
namespace {

std::string qualified_name(const std::string& name_space, const std::string& name) {
  return name_space + "/" + name.substr(name.rfind('/') + 1);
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
    for (Workload* workload : scenario_->all_workloads()) {
      if (workload->unlisted)
        unlisted_[qualified_name(workload->name_space, workload->name)] = workload;
      if (!workload->existing) continue;
      if (const auto object = workload->existing->job_object) {
        parts[*object].push_back(workload);
      } else {
        add_dumped(*workload, nullptr, false);
      }
    }
    for (std::size_t index = 0; index < parts.size(); ++index)
      add_object(status_->jobs[index], parts[index]);
    for (const auto& [name, workload] : unlisted_) add_manifest(*workload);
    for (const LeftOutJob& job : scenario_->left_out) add_left_out(job);
    for (auto* list : {&scenario_->workloads, &scenario_->background})
      std::erase_if(*list, [&](const Workload& each) { return dropped_.contains(each.name); });
    return std::move(jobs_);
  }

 private:
  void add_object(const JobStatus& object, std::vector<Workload*> parts) {
    if (parts.empty()) {
      add_object_without_pods(object);
      return;
    }
    // A run takes each pod of a batch Job for a job of its own.
    if (parts.size() > 1 && lacks_pods(object, parts) &&
        std::ranges::all_of(parts, [](const Workload* part) { return can_join_others(*part); })) {
      for (Workload* part : parts | std::views::drop(1)) {
        move_pods(*part, *parts.front());
        dropped_.insert(part->name);
      }
      parts.resize(1);
    }
    for (Workload* part : parts) add_dumped(*part, &object, parts.size() == 1);
  }

  [[nodiscard]] bool lacks_pods(const JobStatus& object,
                                const std::vector<Workload*>& parts) const {
    int missing = 0;
    for (const Role& role : object.roles) missing += role.replicas;
    for (const Workload* part : parts) {
      for (const ExistingPod& pod : part->existing->pods) {
        if (status_->pods.contains(part->name_space + "/" + pod.name)) return true;
        missing -= pod.finished() ? 0 : 1;
      }
    }
    return missing > 0;
  }

  // `is_whole` says that the workload has all the pods of `object` that are in the dump.
  void add_dumped(Workload& workload, const JobStatus* object, bool is_whole) {
    const ExistingJob& existing = *workload.existing;
    DumpedJob job = is_whole
                        ? job_for(*object)
                        : DumpedJob{.name = qualified_name(workload.name_space, workload.name)};
    job.workload = workload.name;
    for (const ExistingPod& pod : existing.pods) count_pod(pod, workload, job);
    if (existing.group)
      job.message_keys.push_back("PodGroup/" + workload.name_space + "/" + existing.group->name);
    if (existing.admission)
      job.message_keys.push_back("Workload/" + workload.name_space + "/" +
                                 existing.admission->name);
    const std::string refusal =
        is_whole ? add_uncreated_pods(job, workload, scenario_->admission) : "";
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
    if (pod.state >= ExistingPod::State::kTerminating || role.name == kPlaceholderRole) return;
    ++job.wanted;
    const auto found = status_->pods.find(workload.name_space + "/" + pod.name);
    if (found == status_->pods.end()) {
      job.running += pod.state == ExistingPod::State::kPending ? 0 : 1;
      return;
    }
    job.idle.push_back(
        {found->first, &found->second, role.pod.scheduler_name, pod.node, role.pod.admitted});
    if (const auto created = found->second.created)
      job.waits_since = std::min(job.waits_since.value_or(kNever), *created);
  }

  static DumpedJob job_for(const JobStatus& object) {
    const std::string name = object.name_space + "/" + object.name;
    return {.name = name, .object = &object, .message_keys = {object.kind + "/" + name}};
  }

  // An object that is no workload and has not failed is covered by another, as a RayJob is by its
  // RayCluster.
  void add_object_without_pods(const JobStatus& object) {
    DumpedJob job = job_for(object);
    job.waits_since = object.created;
    for (const Role& role : object.roles) job.wanted += role.replicas;
    if (auto own = unlisted_.extract(job.name)) {
      add_unsubmitted(std::move(job), *own.mapped());
    } else if (object.failure) {
      job.hold = hold_of(job, "", *scenario_);
      jobs_.push_back(std::move(job));
    }
  }

  // A manifest has no part in the cluster, unless the question is about it or about every job.
  void add_manifest(const Workload& workload) {
    const auto* arrivals = std::get_if<Submissions>(&workload.arrivals.pattern);
    if (question_->is_of_whole_cluster() && arrivals != nullptr && !workload.task) {
      add_unsubmitted({.name = qualified_name(workload.name_space, workload.name),
                       .wanted = workload.templates.front().pods()},
                      workload);
    } else if (!workload.policy.runtime && !workload.task && workload.name != question_->job) {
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
    if (job.hold || job.wanted == 0) {
      dropped_.insert(workload.name);
    } else {
      job.workload = workload.name;
    }
    if (job.wanted > 0) jobs_.push_back(std::move(job));
  }

  void add_left_out(const LeftOutJob& job) {
    const std::string name = job.name_space + "/" + job.name;
    if (std::ranges::count(jobs_, name, &DumpedJob::name) > 0) return;
    jobs_.push_back({.name = name,
                     .hold = Verdict{.kind = Verdict::Kind::kUnknown,
                                     .doubt = "this " + job.kind + " is left out: " + job.why}});
  }

  Scenario* scenario_;
  const ClusterStatus* status_;
  const ExplainQuestion* question_;
  // By NAMESPACE/NAME.
  std::map<std::string, const Workload*> unlisted_;
  std::set<std::string> dropped_;
  std::vector<DumpedJob> jobs_;
};

}  // namespace

bool DumpedJob::has_pod_in(PodStatus::Stage stage) const {
  return std::ranges::any_of(idle, [&](const IdlePod& pod) { return pod.status->stage == stage; });
}

std::optional<DumpedJob> DumpedJob::with_only(const std::string& pod) const {
  const auto found = std::ranges::find(idle, pod, &IdlePod::name);
  if (found == idle.end()) return std::nullopt;
  return DumpedJob{.name = name,
                   .workload = workload,
                   .idle = {*found},
                   .message_keys = message_keys,
                   .waits_since = found->status->created};
}

std::vector<DumpedJob> prepare_dumped_jobs(Scenario& scenario, const ExplainQuestion& question) {
  if (!scenario.status) scenario.status = std::make_shared<const ClusterStatus>();
  return DumpedJobFinder(scenario, question).find();
}

}  // namespace muster
