#include "import/objects/links.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "models/kube/names.hpp"
#include "scheduler/yunikorn/task_groups.hpp"

namespace muster {
namespace {

void link_cohorts(KueueConfig& config) {
  const auto cohort_named = [&](const std::string& name) {
    return std::ranges::find(config.cohorts, name, &KueueConfig::Member::name);
  };
  std::set<std::string> named;
  for (const auto& queue : config.queues) named.insert(queue.member.cohort);
  for (const auto& cohort : config.cohorts) named.insert(cohort.cohort);
  for (const std::string& name : named) {
    if (!name.empty() && cohort_named(name) == config.cohorts.end())
      config.cohorts.push_back({name});
  }
  for (const KueueConfig::Member& cohort : config.cohorts) {
    std::size_t steps = 0;
    for (const auto* above = &cohort; !above->cohort.empty();
         above = &*cohort_named(above->cohort)) {
      if (++steps > config.cohorts.size())
        throw InputError(cohort.origin,
                         "the parents of the Cohort " + in_quotes(cohort.name) + " form a cycle",
                         "leave one of them without a parent");
    }
  }
}

// Inputs with no flavors at all say nothing of the cluster's.
void assume_flavors(KueueConfig& config, Notes& notes) {
  if (!config.flavors.empty()) return;
  for (const auto& queue : config.queues) {
    for (const auto& group : queue.member.groups) {
      for (const auto& each : group.flavors) {
        if (config.flavor(each.flavor) != nullptr) continue;
        config.flavors.push_back({each.flavor});
        notes.warn(queue.member.origin,
                   "the ResourceFlavor " + in_quotes(each.flavor) +
                       " is not among the inputs, and is taken to suit every node");
      }
    }
  }
}

void warn_of_idle_weights(const KueueConfig& config, Notes& notes) {
  if (!config.fair_sharing.empty()) return;
  const auto check = [&](const KueueConfig::Member& member) {
    if (member.weight == 1) return;
    notes.warn(member.origin, "the weight of " + in_quotes(member.name) +
                                  " does nothing unless Kueue's Configuration has fairSharing");
  };
  for (const auto& queue : config.queues) check(queue.member);
  std::ranges::for_each(config.cohorts, check);
}

// A PodGroup object that a workload's pods name is the pattern for that of each of its jobs.
class PodGroupLinks {
 public:
  explicit PodGroupLinks(Scenario& scenario) : scenario_(&scenario) {
    for (const auto* list : {&scenario.workloads, &scenario.background}) {
      for (const Workload& workload : *list) {
        if (workload.existing && workload.existing->group) add(workload);
      }
    }
  }

  void link(Workload& workload) {
    for (JobTemplate& job_template : workload.templates) {
      std::set<std::string> names;
      for (const Role& role : job_template.roles) {
        if (!role.pod.scheduling_group.empty()) scenario_->settings.kube_has_gangs = true;
        const std::string name = workload.name_space + "/" + role.pod.pod_group();
        if (!workload.existing && patterns_.contains(name)) names.insert(name);
      }
      if (!names.empty()) follow(names, job_template.group);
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
    if (group.scheduler != kCoscheduling && group.scheduler != kKubeGang) return;
    patterns_[workload.name_space + "/" + group.name] = {group, workload.origin};
    SchedulerSettings& settings = scenario_->settings;
    if (group.scheduler == kCoscheduling && !settings.profiles_given)
      settings.coscheduling.is_everywhere = true;
  }

  void follow(const std::set<std::string>& names, GroupRule& rule) {
    rule = {.kind = GroupRule::Kind::kDeclared, .min_member = 0, .is_object = true};
    for (const std::string& name : names) {
      const auto& [group, origin] = patterns_.at(name);
      *rule.min_member += std::min(group.spec.min_member, limits::kPodsPerJob);
      add_to(rule.stated, group.spec.min_resources.value_or(ResourceList()));
      rule.permit_timeout = group.spec.timeout;
      rule.api_version = group.scheduler == kKubeGang ? kKubeGangApi : kCoschedulingApi;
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
  std::string name = workload.label(kKueueQueueLabel);
  if (name.empty()) name = workload.label(kYuniKornQueueLabel);
  if (name.empty() && !workload.templates.front().group.task_groups.empty())
    name = workload.label("queue");
  if (name.empty()) return;
  name.erase(0, name.starts_with("root.") ? name.rfind('.') + 1 : 0);
  const SchedulerSettings& settings = scenario.settings;
  const std::string& target = scenario.scheduler_override->name;
  if ((target == kVolcano && std::ranges::count(settings.queues, name, &Queue::name) > 0) ||
      (target == kKueue &&
       settings.kueue.local_queues.contains(workload.name_space + "/" + name)) ||
      (target == kYuniKorn && !workload.label(kKueueQueueLabel).empty()))
    workload.policy.queue = name;
}

}  // namespace

void link_gangs(Scenario& scenario) {
  link_cohorts(scenario.settings.kueue);
  assume_flavors(scenario.settings.kueue, scenario.notes);
  warn_of_idle_weights(scenario.settings.kueue, scenario.notes);
  PodGroupLinks groups(scenario);
  for (auto* list : {&scenario.workloads, &scenario.background}) {
    for (Workload& workload : *list) {
      groups.link(workload);
      read_task_groups(workload, scenario.notes);
      carry_queue_across(workload, scenario);
    }
  }
  groups.drop_patterns();
}

}  // namespace muster
