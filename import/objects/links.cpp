#include "import/objects/links.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <map>
#include <set>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "import/objects/job_scopes.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "scheduler/core/routing.hpp"

namespace muster {
namespace {

// A PodGroup object that a workload's pods name is the pattern for that of each of its jobs.
class PodGroupLinks {
 public:
  explicit PodGroupLinks(Scenario& scenario) : scenario_(&scenario) {
    for (const Workload* workload : scenario.all_workloads()) {
      if (workload->existing && workload->existing->group) add(*workload);
    }
  }

  void link(Workload& workload) {
    for (JobTemplate& job_template : workload.templates) {
      std::set<std::string> names;
      for (const Role& role : job_template.roles) {
        const std::string name = workload.name_space + "/" + group_of(role.pod, job_template);
        if (!workload.existing && patterns_.contains(name)) names.insert(name);
      }
      if (!names.empty()) follow(names, job_template.group, workload.policy);
      if (names.size() > 1)
        scenario_->notes.warn(workload.origin,
                              "several PodGroups in one job are not modelled; they count as one, "
                              "with the sum of their minimums");
    }
  }

  void drop_patterns() {
    std::erase_if(scenario_->background, [&](const Workload& each) {
      return each.existing && each.existing->group && each.existing->pods.empty() &&
             used_.contains(each.name_space + "/" + each.existing->group->name);
    });
  }

 private:
  void add(const Workload& workload) {
    const ExistingGroup& group = *workload.existing->group;
    if (traits_of(scheduler_of(group)).is_kube_scheduler || workload.existing->pods.empty())
      patterns_[workload.name_space + "/" + group.name] = {group, workload.origin};
  }

  // An operator that makes a group of its own overwrites the one that a pod names to the default
  // gang scheduler.
  static std::string group_of(const PodTemplate& pod, const JobTemplate& job_template) {
    std::string name = kube_group_named_by(pod);
    const SchedulerPlugin& other = default_gang_scheduler();
    const bool may_name_others = job_template.group.kind == GroupRule::Kind::kAutomatic &&
                                 pod.scheduler_name == other.traits.pod_scheduler_name;
    return name.empty() && may_name_others ? other.group_named_by(pod) : name;
  }

  void follow(const std::set<std::string>& names, GroupRule& rule, JobPolicy& policy) {
    rule = {.kind = GroupRule::Kind::kDeclared, .min_member = 0, .is_object = true};
    for (const std::string& name : names) {
      const auto& [group, origin] = patterns_.at(name);
      *rule.min_member += std::min(group.spec.min_member, limits::kPodsPerJob);
      add_to(rule.stated, group.spec.min_resources.value_or(ResourceList()));
      rule.permit_timeout = group.spec.timeout;
      const SchedulerTraits& traits = traits_of(scheduler_of(group));
      rule.api_version = group.api_version.empty() ? traits.pod_group_api : group.api_version;
      if (traits.has_queues) {
        rule.priority_class_name = group.priority_class_name;
        rule.min_task_member = group.spec.min_task_member;
        rule.layout = group.spec.layout;
        if (!policy.queue) policy.queue = group.spec.queue;
      }
      rule.name = group.name;
      rule.origin = origin;
      used_.insert(name);
    }
  }

  Scenario* scenario_;
  // By NAMESPACE/NAME.
  std::map<std::string, std::pair<ExistingGroup, Origin>> patterns_;
  std::set<std::string> used_;
};

// A job that moves to another scheduler keeps the queue that its labels named, if that one has it.
void carry_queue_across(Workload& workload, const Scenario& scenario) {
  if (workload.policy.queue || !scenario.scheduler_override) return;
  const auto target = scheduler_named(scenario.scheduler_override->name, scenario.settings);
  for (const SchedulerPlugin* source : scheduler_plugins()) {
    std::string name = queue_named_to(id_of(*source), workload, false);
    if (name.empty()) continue;
    if (!target || target == id_of(*source)) return;
    // Of a path in a tree of queues, only the leaf means anything to another scheduler.
    name.erase(0, name.starts_with("root.") ? name.rfind('.') + 1 : 0);
    if (scheduler_plugin(*target).answers.reader.has_queue(name, workload, scenario.settings))
      workload.policy.queue = name;
    return;
  }
}

std::optional<SchedulerHint> hint_in(const Workload& workload) {
  if (workload.scheduler_hint) return workload.scheduler_hint;
  for (const SchedulerPlugin* plugin : scheduler_plugins()) {
    const std::string_view label = plugin->traits.queue_label;
    if (!plugin->traits.is_admitter() && !label.empty() && !workload.label(label).empty())
      return SchedulerHint{std::string(plugin->traits.name), {std::string(label), workload.origin}};
  }
  return std::nullopt;
}

// An operator's flag or a webhook picks the scheduler, and the inputs may hold neither. A job that
// names a queue of one of the cluster's schedulers is then taken to go there.
void follow_scheduler_hint(Workload& workload, Scenario& scenario) {
  if (workload.existing || scenario.scheduler.origin.source || scenario.scheduler_override) return;
  const auto hint = hint_in(workload);
  if (!hint) return;
  const auto id = scheduler_named(hint->scheduler, scenario.settings);
  const auto names_one = jobs_with_pod([](const auto& pod) { return !pod.scheduler_name.empty(); });
  if (!id || !scheduler_plugin(*id).answers.reader.takes_hinted_jobs(scenario.settings) ||
      names_one(workload, scenario))
    return;
  for (JobTemplate& job_template : workload.templates) {
    for (Role& role : job_template.roles) {
      role.pod.scheduler_name = hint->scheduler;
      role.credit(hint->source);
    }
  }
  scenario.notes.assume_of_pods(fmt::format("A job with {} goes to {} (scheduler).",
                                            hint->source.setting, traits_of(*id).title));
}

}  // namespace

void take_queue_from_pods(Workload& workload) {
  for (const SchedulerReader& reader : scheduler_readers()) {
    if (reader.inputs.queue_annotation.empty()) continue;
    for (const JobTemplate& job_template : workload.templates) {
      for (const Role& role : job_template.roles) {
        const auto found = role.pod.annotations.find(reader.inputs.queue_annotation);
        if (found != role.pod.annotations.end() && !workload.policy.queue)
          workload.policy.queue = found->second;
      }
    }
  }
}

void link_to_schedulers(Scenario& scenario) {
  for (const SchedulerReader& reader : scheduler_readers()) reader.redirect_pods(scenario);
  for (Workload* workload : scenario.all_workloads()) follow_scheduler_hint(*workload, scenario);
  PodGroupLinks groups(scenario);
  for (Workload* workload : scenario.all_workloads()) groups.link(*workload);
  for (const SchedulerReader& reader : scheduler_readers()) reader.link(scenario);
  for (Workload* workload : scenario.all_workloads()) carry_queue_across(*workload, scenario);
  groups.drop_patterns();
}

}  // namespace muster
