#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/job/workload.hpp"
#include "models/kube/admission_control.hpp"
#include "scheduler/core/refusal.hpp"
#include "scheduler/core/state/catalog.hpp"

// Gives one kind of job its group, for a scheduler that has groups. This happens once, before any
// run.
namespace muster {

// One kind of job, as it is submitted to one scheduler.
struct JobRequest {
  // One role of the job.
  struct Part {
    const Role* role;
    ClassId cls;
    // Whether the role's pods go to this scheduler.
    bool joins;
    // The classes that an admitter can turn `cls` into. Empty if the job has no admitter.
    std::vector<ClassId> admitted_classes;
  };

  const Workload* workload;
  const JobTemplate* job_template;
  const AdmissionControl* admission;
  // The template's roles, followed by the role that later attempts may fall back to. Their pods
  // have passed the API server's admission control.
  std::vector<Part> parts;
  // The job's group object in a cluster dump, or null.
  const ExistingGroup* existing_group = nullptr;
  // True if the scenario chose the scheduler, and false if the job's manifest did.
  bool moved = false;
  // For an admitter: the job's placer has queues too, so the workload's `queue` names one of those.
  bool placer_has_queues = false;

  // The template's roles whose pods go to this scheduler.
  [[nodiscard]] std::vector<const Role*> members() const;
  [[nodiscard]] bool is_whole() const { return members().size() == job_template->roles.size(); }
  // The templates of one trace can differ in their priority class.
  [[nodiscard]] std::string priority_class() const {
    return workload->policy.priority_class_name.value_or(job_template->group.priority_class_name);
  }
  // The PodGroup that the job's dump, manifest or operator asks for. Nothing if the job's pods are
  // scheduled one by one.
  [[nodiscard]] std::optional<PodGroup> own_group() const;
};

// A scheduler's answer to a JobRequest.
struct GroupBinding {
  // kNo if the scheduler takes its pods singly.
  GroupSpecId group = kNo<GroupSpecId>;
  // The group starts in the phase Pending, until its scheduler admits it.
  bool needs_admission = false;
  // The job's controller creates no pods until the group is admitted.
  bool pods_await_admission = false;
  // The scheduler is given even the pods that would be created later.
  bool takes_all_pods_at_once = false;
  // The reason that is reported for a waiting job until the scheduler gives one.
  Reason default_wait_reason = Reason::kCycle;
  // The parts that go to the scheduler, but stay out of the group.
  std::vector<std::size_t> ungrouped_parts;
  // Pods that the scheduler creates for the job. Their roles follow the parts.
  std::vector<ClassId> placeholders;
  // For a job that declares no task groups: one for each role of its gang, named after the role.
  std::vector<TaskGroup> implied_task_groups;

  // Settings that will not work as meant. `check` reports those that name a rule.
  std::vector<Misconfiguration> misconfigurations;
  // GroupSpec::inadmissible in a sentence.
  std::string why_inadmissible;

  void note(const JobRequest& request, std::string_view rule, std::string fault,
            std::string remedy) {
    misconfigurations.push_back(
        {std::string(rule), request.workload->origin, std::move(fault), std::move(remedy)});
  }
  // Records why the job can never start. Only the first reason is kept.
  void refuse(GroupSpec& spec, Refusal why, const JobRequest& request, std::string fault,
              std::string remedy);
};

inline constexpr std::string_view kMissingQueueRule = "missing-queue";
inline constexpr std::string_view kUnreachableRule = "unreachable-minimum";

// For a scheduler whose pods name their PodGroup. Pods that name none stay out of `group`, and pods
// that name one which does not exist never start. GroupSpec::details is the PodGroup.
[[nodiscard]] GroupBinding bind_named_group(const JobRequest& request,
                                            const std::optional<PodGroup>& group, Catalog& catalog,
                                            SchedulerId id);

}  // namespace muster
