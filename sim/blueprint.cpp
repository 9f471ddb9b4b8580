#include "sim/blueprint.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

#include "models/text.hpp"
#include "scheduler/registry.hpp"
#include "sim/preflight.hpp"

namespace muster {
namespace {

ResourceTable resources_in(const Scenario& scenario) {
  std::set<std::string> names;
  const auto add = [&](const ResourceList& list) {
    for (const auto& [name, amount] : list) {
      if (!amount.is_zero()) names.insert(name);
    }
  };
  for (const NodePool& pool : scenario.pools) add(pool.allocatable);
  for (const Workload& workload : scenario.workloads) {
    for (const JobForm& form : workload.forms) {
      add(form.stated_minimum);
      for (const Role& role : form.roles) add(requests_of(role.pod));
    }
  }
  return ResourceTable(names);
}

template <typename Item>
std::size_t position_in(std::vector<Item>& items, const Item& item) {
  const auto position = static_cast<std::size_t>(std::ranges::find(items, item) - items.begin());
  if (position == items.size()) items.push_back(item);
  return position;
}

std::vector<std::uint32_t> name_ranks(const std::vector<Workload>& workloads) {
  std::vector<std::uint32_t> order(workloads.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t index) {
    return workloads[index].name_space + "/" + workloads[index].name + "-";
  });
  std::vector<std::uint32_t> ranks(order.size());
  for (std::uint32_t rank = 0; rank < order.size(); ++rank) ranks[order[rank]] = rank;
  return ranks;
}

SchedulerId scheduler_of(const PodTemplate& pod, const Workload& workload,
                         const Scenario& scenario) {
  if (scenario.scheduler_override) return find_scheduler(*scenario.scheduler_override);
  if (pod.scheduler_name.empty()) return find_scheduler(scenario.scheduler);
  return find_scheduler({pod.scheduler_name, workload.origin});
}

}  // namespace

Blueprint::Blueprint(Scenario scenario)
    : scenario_(std::move(scenario)), catalog_(resources_in(scenario_), scenario_.settings) {
  check_before_planning(scenario_);
  for (const NodePool& pool : scenario_.pools) {
    pools_.push_back(
        {&pool, resources().dense(pool.allocatable), position_in(pool_names_, pool.name)});
  }
  const std::vector<std::uint32_t> ranks = name_ranks(scenario_.workloads);
  for (std::size_t index = 0; index < ranks.size(); ++index) add_workload(index, ranks[index]);
  std::ranges::sort(schedulers_);
  check_after_planning(*this, scenario_.notes);
}

void Blueprint::add_workload(std::size_t index, std::uint32_t name_rank) {
  Workload& workload = scenario_.workloads[index];
  first_plan_.push_back(plans_.size());
  for (JobForm& form : workload.forms) {
    JobPlan plan{.workload = &workload,
                 .form = &form,
                 .workload_index = index,
                 .index = plans_.size(),
                 .name_rank = name_rank,
                 .workers = form.workers()};
    add_roles(plan, form);
    add_group(plan);
    plans_.push_back(std::move(plan));
  }
}

void Blueprint::add_roles(JobPlan& plan, JobForm& form) {
  for (Role& role : form.roles) {
    scenario_.admission.admit(role.pod, plan.workload->origin);
    const SchedulerId scheduler = scheduler_of(role.pod, *plan.workload, scenario_);
    position_in(schedulers_, scheduler);
    plan.roles.push_back({.role = &role,
                          .cls = catalog_.intern(role.pod, scheduler),
                          .in_group = scheduler_kind(scheduler).view != JobView::kSinglePods,
                          .name = position_in(role_names_, role.name)});
    plan.workers_await_leader |= role.leads;
  }
}

void Blueprint::add_group(JobPlan& plan) {
  const Workload& workload = *plan.workload;
  std::vector<const Role*> members;
  std::set<SchedulerId> schedulers;
  for (const RolePlan& each : plan.roles) {
    if (!each.in_group) continue;
    members.push_back(each.role);
    schedulers.insert(catalog_[each.cls].scheduler);
  }
  if (members.empty()) return;
  if (schedulers.size() > 1) {
    throw InputError(workload.origin, "the pods of one job name two gang schedulers",
                     "give all of its roles the same schedulerName");
  }
  const SchedulerId scheduler = *schedulers.begin();
  const bool whole = members.size() == plan.roles.size();
  PodGroup group = pod_group_for(*plan.form, members);
  if (scheduler_kind(scheduler).view == JobView::kWholeJobs) {
    if (whole && plan.workers_await_leader) group.min_member = plan.form->pods();
    plan.workers_await_leader &= !whole;
    plan.unrefused = Reason::kBehind;
  } else {
    // A group that Volcano makes for a pod takes that pod's priority class.
    const std::string& priority_class = plan.form->grouping == Grouping::kAutomatic
                                            ? members.front()->pod.priority_class_name
                                            : workload.policy.priority_class_name.value_or("");
    group.priority = scenario_.admission.priority_class(priority_class, workload.origin).value;
    group.queue = workload.policy.queue.value_or(group.queue);
    plan.group_needs_admission = true;
    plan.pods_await_admission = whole && plan.form->grouping == Grouping::kWholeMinimum;
  }
  plan.group = catalog_.intern(group, scheduler);
}

}  // namespace muster
