#include "sim/blueprint.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

#include "models/text.hpp"
#include "scheduler/eligibility.hpp"
#include "scheduler/registry.hpp"
#include "sim/cautions.hpp"
#include "sim/preflight.hpp"

namespace muster {
namespace {

std::vector<Workload*> all_workloads(Scenario& scenario) {
  std::vector<Workload*> all;
  for (auto* list : {&scenario.workloads, &scenario.background}) {
    for (Workload& workload : *list) all.push_back(&workload);
  }
  return all;
}

Scenario admitted(Scenario scenario) {
  for (DaemonSet& daemon : scenario.daemon_sets)
    scenario.admission.admit(daemon.pod, daemon.origin);
  for (Workload* workload : all_workloads(scenario)) {
    for (JobForm& form : workload->forms) {
      for (Role& role : form.roles) scenario.admission.admit(role.pod, workload->origin);
    }
  }
  return scenario;
}

ResourceTable resources_in(Scenario& scenario) {
  std::set<std::string> names;
  const auto add = [&](const ResourceList& list) {
    for (const auto& [name, amount] : list) {
      if (!amount.is_zero()) names.insert(name);
    }
  };
  for (const NodePool& pool : scenario.pools) add(pool.allocatable);
  for (const DaemonSet& daemon : scenario.daemon_sets) add(requests_of(daemon.pod));
  for (const Workload* workload : all_workloads(scenario)) {
    const auto& standing = workload->standing;
    if (standing && standing->group)
      add(standing->group->spec.min_resources.value_or(ResourceList()));
    for (const JobForm& form : workload->forms) {
      add(form.group.stated);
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

std::vector<std::uint32_t> name_ranks(const std::vector<Workload*>& workloads) {
  std::vector<std::string> names;
  for (const Workload* each : workloads) {
    const bool own_group = each->standing && each->standing->group;
    names.push_back(each->name_space + "/" +
                    (own_group ? each->standing->group->name : each->name + "-"));
  }
  std::vector<std::uint32_t> order(workloads.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](std::uint32_t index) -> const std::string& { return names[index]; });
  std::vector<std::uint32_t> ranks(order.size());
  for (std::uint32_t rank = 0; rank < order.size(); ++rank) ranks[order[rank]] = rank;
  return ranks;
}

// Nothing only for a dumped pod.
std::optional<SchedulerId> scheduler_of(const PodTemplate& pod, const Workload& workload,
                                        const Scenario& scenario) {
  const SchedulerSettings& settings = scenario.settings;
  const std::string& name =
      pod.scheduler_name.empty() ? scenario.scheduler.name : pod.scheduler_name;
  if (!workload.standing)
    return find_scheduler(
        scenario.scheduler_override.value_or(SchedulerChoice{name, workload.origin}), settings);
  // A bound pod with no PodGroup is nothing to a gang scheduler.
  const bool waits = std::ranges::count(workload.standing->pods, StandingPod::State::kPending,
                                        &StandingPod::state) > 0;
  return scheduler_named(waits || workload.standing->group ? name : "kube", settings);
}

}  // namespace

Blueprint::Blueprint(Scenario scenario, Purpose purpose)
    : scenario_(admitted(purpose == Purpose::kRun ? without_idle_objects(std::move(scenario))
                                                  : std::move(scenario))),
      catalog_(resources_in(scenario_), scenario_.settings) {
  check_cluster(scenario_);
  if (purpose == Purpose::kRun) check_runnable(scenario_);
  for (const NodePool& pool : scenario_.pools) {
    ResourceList capacity = pool.allocatable;
    raise_to(capacity, pool.capacity);
    const Amounts allocatable = resources().dense(pool.allocatable);
    pools_.push_back({.pool = &pool,
                      .allocatable = allocatable,
                      .name = position_in(pool_names_, pool.name),
                      .room = allocatable,
                      .capacity = resources().dense(capacity),
                      .price = pool.price_per_hour.value_or(0),
                      .spot = pool.is_spot()});
  }
  add_workloads();
  add_daemon_sets();
  std::ranges::sort(schedulers_);
  if (purpose == Purpose::kRun) {
    note_for_run(*this, scenario_.notes);
  } else {
    scenario_.horizon = 0;
    scenario_.notes.forget_assumptions();
  }
  note_for_schedulers(*this, scenario_.notes);
}

void Blueprint::add_workloads() {
  const std::vector<Workload*> all = all_workloads(scenario_);
  const std::vector<std::uint32_t> ranks = name_ranks(all);
  for (std::size_t index = 0; index < all.size(); ++index) {
    add_workload(*all[index], std::min(index, scenario_.workloads.size()), ranks[index]);
  }
}

void Blueprint::add_workload(const Workload& workload, std::size_t index, std::uint32_t name_rank) {
  first_plan_.push_back(plans_.size());
  for (const JobForm& form : workload.forms) {
    JobPlan plan{.workload = &workload,
                 .form = &form,
                 .workload_index = index,
                 .index = plans_.size(),
                 .name_rank = name_rank,
                 .waves = form.last_wave() + 1,
                 .workers = form.full_size(),
                 .minimum = form.minimum()};
    for (const Role& role : form.roles) plan.roles.push_back(plan_role(role, plan));
    if (workload.standing && workload.standing->group) {
      add_standing_group(plan);
    } else {
      add_group(plan);
    }
    if (form.pieces && form.retry.fall_back_after != 0)
      plan.roles.emplace_back(plan_role(workload.forms.back().roles.front(), plan)).replicas = 0;
    if (workload.standing) {
      for (const StandingPod& pod : workload.standing->pods) {
        if (pod.state == StandingPod::State::kRunning)
          catalog_.count_running_at_start(plan.roles[pod.role].cls);
      }
    }
    plans_.push_back(std::move(plan));
  }
}

RolePlan Blueprint::plan_role(const Role& role, const JobPlan& plan) {
  const auto named = scheduler_of(role.pod, *plan.workload, scenario_);
  const SchedulerId scheduler = named.value_or(SchedulerId{});
  position_in(schedulers_, scheduler);
  RolePlan planned{.role = &role,
                   .cls = catalog_.intern(role.pod, scheduler),
                   .replicas = role.replicas,
                   .wave = role.wave,
                   .paced = plan.form->allocation && role.duty == Duty::kWorks,
                   .in_group = scheduler_kind(scheduler).view != JobView::kSinglePods,
                   .name = position_in(role_names_, role.name),
                   .has_scheduler = named.has_value()};
  const std::vector<Quota>& quotas = scenario_.admission.quotas;
  for (std::size_t quota = 0; quota < quotas.size(); ++quota) {
    const Quantity usage = quotas[quota].usage_of(role.pod);
    if (!usage.is_zero()) planned.quota_usage.emplace_back(quota, usage.in_thousandths());
  }
  return planned;
}

void Blueprint::add_standing_group(JobPlan& plan) {
  const StandingGroup& standing = *plan.workload->standing->group;
  PodGroup group = standing.spec;
  group.queue = plan.workload->policy.queue.value_or(group.queue);
  // Volcano gives a group whose class is missing the default priority.
  const Admission& admission = scenario_.admission;
  const std::string name =
      plan.workload->policy.priority_class_name.value_or(standing.priority_class_name);
  group.priority =
      admission.priority_class(admission.priority_classes.contains(name) ? name : "", {}).value;
  const SchedulerId volcano = find_scheduler({"volcano"}, {});
  for (const RolePlan& role : plan.roles) {
    if (role.in_group && catalog_[role.cls].scheduler != volcano) {
      throw InputError(plan.workload->origin, "this PodGroup has pods of another gang scheduler",
                       "give them schedulerName: volcano");
    }
  }
  position_in(schedulers_, volcano);
  plan.group = catalog_.intern(group, volcano);
  plan.group_needs_admission = true;
}

void Blueprint::add_daemon_sets() {
  std::set<std::tuple<std::string, std::string, std::string>> present;
  for (const Workload* workload : all_workloads(scenario_)) {
    if (!workload->standing || !workload->standing->is_daemon_set) continue;
    for (const StandingPod& pod : workload->standing->pods)
      present.emplace(workload->name_space, workload->standing->owner, pod.node);
  }
  for (const DaemonSet& daemon : scenario_.daemon_sets) {
    const ClassId cls = catalog_.intern(daemon.pod, {});
    for (PoolPlan& plan : pools_) {
      const NodeKind& kind = plan.pool->kind;
      const Amounts& request = catalog_[cls].request;
      if (!eligibility(daemon.pod.constraints, kind).allowed() || (request > plan.room).any())
        continue;
      plan.room -= request;
      plan.daemons.push_back(cls);
      if (kind.name.empty() || !present.contains({daemon.pod.name_space, daemon.name, kind.name}))
        plan.undumped_daemons.push_back(cls);
    }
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
    group.min_task_member.clear();
    group.min_member = 1;
    if (whole) {
      group.min_member = plan.waves > 1 ? plan.form->pods() : plan.minimum.all();
      plan.waves = 1;
      for (RolePlan& role : plan.roles) {
        role.wave = 0;
        role.paced = false;
      }
    }
    plan.unrefused = Reason::kBehind;
  } else {
    // A group that Volcano makes for a pod takes that pod's priority class.
    group.priority = plan.form->group.kind == GroupRule::Kind::kAutomatic
                         ? members.front()->pod.priority.value_or(0)
                         : scenario_.admission
                               .priority_class(workload.policy.priority_class_name.value_or(
                                                   plan.form->group.priority_class_name),
                                               workload.origin)
                               .value;
    group.queue = workload.queue();
    plan.group_needs_admission = true;
    plan.pods_await_admission = whole && plan.form->group.holds_back_pods;
  }
  plan.group = catalog_.intern(group, scheduler);
}

}  // namespace muster
