#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/job/workload.hpp"
#include "models/kube/admission_control.hpp"
#include "scheduler/core/refusal.hpp"
#include "scheduler/core/state/catalog.hpp"

// How one form of job is put to a gang scheduler, once, before any run.
namespace muster {

struct JobRequest {
  struct Part {
    const Role* role;
    ClassId cls;
    // False if its pods go to kube-scheduler.
    bool joins;
  };

  const Workload* workload;
  const JobTemplate* job_template;
  const AdmissionControl* admission;
  // The form's roles, and then the one that its pods may fall back to. Their pods are admitted.
  std::vector<Part> parts;
  // The scenario chose the scheduler, and not the job's own manifest.
  bool moved = false;

  // The form's roles that join.
  [[nodiscard]] std::vector<const Role*> members() const;
  [[nodiscard]] bool is_whole() const { return members().size() == job_template->roles.size(); }
  // The forms of one trace can differ in it.
  [[nodiscard]] std::string priority_class() const {
    return workload->policy.priority_class_name.value_or(job_template->group.priority_class_name);
  }
  // Null unless a dump has it.
  [[nodiscard]] const ExistingGroup* existing_group() const;
  // What its dump, its manifest or its operator asks for. Nothing if its pods go one by one.
  [[nodiscard]] std::optional<PodGroup> own_group() const;
};

struct GroupBinding {
  // kNo if the scheduler takes its pods singly.
  GroupSpecId group = kNo<GroupSpecId>;
  bool has_queue = false;
  bool needs_admission = false;
  bool pods_await_admission = false;
  // The scheduler is given even the pods that would come later.
  bool all_at_once = false;
  // Why it waits while it has not been refused.
  Reason unrefused = Reason::kCycle;
  // The parts that go to the scheduler, but stay out of the group.
  std::vector<std::size_t> outsiders;
  // Pods that the scheduler creates for the job. Their roles follow the parts.
  std::vector<ClassId> placeholders;
  // Where the job declares none: one for each role of its gang, under the role's name.
  std::vector<TaskGroup> implied_task_groups;

  // Those with a rule are findings of `check` too.
  std::vector<Misconfiguration> misconfigurations;
  // GroupSpec::bar in a sentence.
  std::string why_inadmissible;

  void note(const JobRequest& request, std::string_view rule, std::string fault,
            std::string remedy) {
    misconfigurations.push_back(
        {std::string(rule), request.workload->origin, std::move(fault), std::move(remedy)});
  }
  // Notes why the job can never start. The first reason stands.
  void refuse(GroupSpec& spec, Refusal why, const JobRequest& request, std::string fault,
              std::string remedy);
};

inline constexpr std::string_view kMissingQueueRule = "missing-queue";
inline constexpr std::string_view kUnreachableRule = "unreachable-minimum";
inline constexpr std::string_view kPlaceholderRule = "placeholder-mismatch";

// Puts `group` to a scheduler whose pods name their PodGroup by `name_in`. Those that name none
// stay out of it, and those that name one which does not exist never start.
[[nodiscard]] GroupBinding bind_named_group(const JobRequest& request,
                                            std::optional<PodGroup> group,
                                            std::string (*name_in)(const PodTemplate&),
                                            Catalog& catalog, SchedulerId id);

}  // namespace muster
