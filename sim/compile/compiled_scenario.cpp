#include "sim/compile/compiled_scenario.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

#include "base/text.hpp"
#include "models/job/trace.hpp"
#include "models/scenario/services.hpp"
#include "scheduler/core/placement/eligibility.hpp"
#include "scheduler/core/registry.hpp"
#include "scheduler/core/routing.hpp"
#include "sim/compile/cost_window.hpp"
#include "sim/compile/preflight.hpp"
#include "sim/compile/warnings.hpp"

namespace muster {
namespace {

Scenario admitted(Scenario scenario, CompiledScenario::Purpose purpose) {
  const bool for_run = purpose == CompiledScenario::Purpose::kRun;
  if (for_run) scenario = without_idle_objects(std::move(scenario));
  split_services(scenario, for_run);
  for (DaemonSet& daemon : scenario.daemon_sets)
    scenario.admission.admit(daemon.pod, daemon.origin);
  for (Workload* workload : scenario.all_workloads()) {
    for (JobTemplate& job_template : workload->templates) {
      for (Role& role : job_template.roles)
        scenario.admission.admit(role.pod, workload->origin, job_template.terms.cpu_limit_setting);
    }
  }
  return scenario;
}

ResourceTable resources_in(Scenario& scenario) {
  std::set<std::string> names;
  for (const auto& [name, classes] : scenario.admission.devices.quota_resources) names.insert(name);
  const auto add = [&](const ResourceList& list) {
    for (const auto& [name, amount] : list) {
      if (!amount.is_zero()) names.insert(name);
    }
  };
  for (const NodePool& pool : scenario.pools) add(pool.allocatable);
  for (const DaemonSet& daemon : scenario.daemon_sets) add(requests_of(daemon.pod));
  for (const Workload* workload : scenario.all_workloads()) {
    const auto& existing = workload->existing;
    if (existing && existing->group)
      add(existing->group->spec.min_resources.value_or(ResourceList()));
    for (const JobTemplate& job_template : workload->templates) {
      add(job_template.group.stated);
      for (const TaskGroup& group : job_template.group.task_groups)
        add(requests_of(group.placeholder));
      for (const Role& role : job_template.roles) add(requests_of(role.pod));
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
    const ExistingGroup* own = each->existing ? each->existing->object() : nullptr;
    names.push_back(each->name_space + "/" + (own != nullptr ? own->name : each->name + "-"));
  }
  std::vector<std::uint32_t> order(workloads.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](std::uint32_t index) -> const std::string& { return names[index]; });
  std::vector<std::uint32_t> ranks(order.size());
  for (std::uint32_t rank = 0; rank < order.size(); ++rank) ranks[order[rank]] = rank;
  return ranks;
}

double weight_of(const JobTemplate& job_template, double gpus) {
  if (gpus > 0) return gpus;
  const Quantity cpus = amount_of(full_requests_of(job_template), kCpuName);
  return cpus.is_zero() ? job_template.pods() : static_cast<double>(cpus.in_thousandths()) / 1000;
}

WorkModelKind work_kind_of(const JobTemplate& job_template) {
  if (job_template.completions) return WorkModelKind::kCompletions;
  if (job_template.stages) return WorkModelKind::kReplay;
  return job_template.allocation ? WorkModelKind::kExecutors : WorkModelKind::kSteady;
}

void require_modelled_scheduler(const Role& role, const Workload& workload,
                                const Scenario& scenario) {
  if (workload.existing) return;
  static_cast<void>(find_scheduler(scenario.scheduler_override.value_or(
                                       SchedulerChoice{role.pod.scheduler_name, workload.origin}),
                                   scenario.settings));
}

}  // namespace

CompiledScenario::CompiledScenario(Scenario scenario, Purpose purpose)
    : scenario_(admitted(std::move(scenario), purpose)),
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
                      .expected_room = allocatable,
                      .capacity = resources().dense(capacity),
                      .price = pool.price_per_hour.value_or(0),
                      .spot = pool.is_spot()});
    if (pool.expected_memory) {
      pools_.back().expected_room[kMemory] = static_cast<std::int64_t>(
          std::min<Int128>(allocatable[kMemory], pool.expected_memory->rounded_up()));
    }
  }
  add_workloads();
  add_daemon_sets();
  catalog_.set_capacity(room_at_full_size());
  std::ranges::sort(schedulers_);
  if (purpose == Purpose::kRun) {
    is_batch_ = !scenario_.horizon && share_of_work_in_window(*this) <= 0.5;
    note_for_run(*this, scenario_.notes);
  } else {
    scenario_.horizon = 0;
    scenario_.notes.forget_assumptions();
  }
  note_for_schedulers(*this, scenario_.notes);
}

ArrivalGenerator CompiledScenario::arrivals(std::size_t workload, std::uint64_t seed) const {
  const std::optional<WorkflowTask>& task = scenario_.workloads[workload].task;
  const Workload& source = scenario_.workloads[workload - (task ? task->position : 0)];
  return {source.arrivals, RandomStream(seed).branch("arrivals").branch(source.name)};
}

void CompiledScenario::add_workloads() {
  const std::vector<Workload*> all = scenario_.all_workloads();
  const std::vector<std::uint32_t> ranks = name_ranks(all);
  for (std::size_t index = 0; index < all.size(); ++index) {
    add_workload(*all[index], std::min(index, scenario_.workloads.size()), ranks[index]);
  }
}

void CompiledScenario::add_workload(const Workload& workload, std::size_t index,
                                    std::uint32_t name_rank) {
  first_plan_.push_back(plans_.size());
  const std::string queue = queue_of(workload, scenario_);
  for (const JobTemplate& job_template : workload.templates) {
    const double gpus = gpus_of(job_template);
    JobPlan plan{.workload = &workload,
                 .job_template = &job_template,
                 .workload_index = index,
                 .index = plans_.size(),
                 .name_rank = name_rank,
                 .start_steps = job_template.last_start_order() + 1,
                 .initializers = workload.existing ? 0 : job_template.initializers(),
                 .work = work_kind_of(job_template),
                 .minimum = job_template.minimum(),
                 .gpus = gpus,
                 .weight = weight_of(job_template, gpus),
                 .resubmitted_if_preempted = replays_a_trace(workload) && !workload.policy.retries,
                 .queue = queue};
    add_roles_and_group(plan);
    if (workload.existing) {
      for (const ExistingPod& pod : workload.existing->pods) {
        if (pod.state == ExistingPod::State::kRunning)
          catalog_.count_running_at_start(plan.roles[pod.role].cls);
      }
    }
    plans_.push_back(std::move(plan));
  }
}

void CompiledScenario::add_roles_and_group(JobPlan& plan) {
  const Workload& workload = *plan.workload;
  const JobTemplate& job_template = *plan.job_template;
  std::vector<const Role*> roles;
  roles.reserve(job_template.roles.size());
  for (const Role& role : job_template.roles) roles.push_back(&role);
  if (job_template.completions && job_template.retry.fall_back_after != 0)
    roles.push_back(&workload.templates.back().roles.front());
  const Route found = route(workload, job_template, roles, scenario_, catalog_);
  plan.is_taken_whole = found.gang && found.gang->binding.takes_all_pods_at_once;
  for (std::size_t index = 0; index < roles.size(); ++index) {
    if (!found.parts[index].is_modelled || scenario_.scheduler_override)
      require_modelled_scheduler(*roles[index], workload, scenario_);
    RolePlan& role =
        plan.roles.emplace_back(plan_role(*roles[index], found.parts[index].cls, plan));
    role.in_group = found.parts[index].in_group;
    role.has_scheduler = found.parts[index].is_modelled;
    role.is_placeholder = catalog_[role.cls].is_placeholder && role.in_group;
    if (index >= job_template.roles.size()) role.replicas = 0;
    if (!plan.is_taken_whole) continue;
    role.start_order = 0;
    role.paced = false;
    plan.start_steps = 1;
  }
  for (const Misconfiguration& misconfiguration : found.misconfigurations) {
    const Notes::Subject subject(scenario_.notes, qualified_name_of(workload));
    scenario_.notes.warn(misconfiguration.origin,
                         "workload " + in_quotes(workload.name) + ": " + misconfiguration.text());
  }
  add_groups(plan, found);
}

void CompiledScenario::add_groups(JobPlan& plan, const Route& route) {
  for (const auto* stop : {&route.admitter, &route.gang}) {
    if (!*stop) continue;
    const GroupBinding& binding = (*stop)->binding;
    position_in(schedulers_, (*stop)->scheduler);
    if (!binding.why_inadmissible.empty())
      plan.why_inadmissible[binding.group] = binding.why_inadmissible;
    if (plan.group != kNo<GroupSpecId>) continue;
    plan.group = binding.group;
    plan.group_needs_admission = binding.needs_admission;
    plan.pods_await_admission = binding.pods_await_admission;
    plan.default_wait_reason = binding.default_wait_reason;
  }
  if (!route.gang) return;
  const GroupBinding& gang = route.gang->binding;
  plan.gang = gang.group;
  plan.pods_await_gang = route.admitter && gang.pods_await_admission;
  plan.has_task_groups = !gang.placeholders.empty();
  add_placeholders(plan, gang.placeholders);
}

void CompiledScenario::add_placeholders(JobPlan& plan, std::span<const ClassId> classes) {
  for (const ClassId cls : classes) {
    const Role& role = placeholder_roles_.emplace_back(Role{.name = std::string(kPlaceholderRole),
                                                            .replicas = 0,
                                                            .pod = *catalog_[cls].pod,
                                                            .kind = RoleKind::kAuxiliary});
    plan.roles.push_back({.role = &role,
                          .cls = cls,
                          .in_group = true,
                          .is_placeholder = true,
                          .name = position_in(role_names_, role.name)});
  }
}

RolePlan CompiledScenario::plan_role(const Role& role, ClassId cls, const JobPlan& plan) {
  position_in(schedulers_, catalog_[cls].scheduler);
  RolePlan planned{.role = &role,
                   .cls = cls,
                   .replicas = role.replicas,
                   .start_order = role.start_order,
                   .paced = plan.job_template->allocation && role.kind == RoleKind::kWorker,
                   .name = position_in(role_names_, role.name)};
  const std::vector<QuotaLimit>& quotas = scenario_.admission.quotas;
  for (std::size_t quota = 0; quota < quotas.size(); ++quota) {
    const Quantity usage = quotas[quota].usage_of(role.pod);
    if (!usage.is_zero()) planned.quota_usage.emplace_back(quota, usage.in_thousandths());
  }
  return planned;
}

// A NodePool's offerings are alternatives, so only the largest of them counts.
Amounts CompiledScenario::room_at_full_size() const {
  std::vector<Amounts> parts(scenario_.autoscaling.karpenter.pools.size() + 1,
                             Amounts::Zero(resources().size()));
  for (const PoolPlan& plan : pools_) {
    const Amounts whole = plan.room * plan.pool->most_nodes();
    Amounts& part = plan.pool->karpenter_pool ? parts[*plan.pool->karpenter_pool] : parts.back();
    part = plan.pool->karpenter_pool ? Amounts(part.max(whole)) : Amounts(part + whole);
  }
  return std::accumulate(
      parts.begin() + 1, parts.end(), parts.front(),
      [](const Amounts& sum, const Amounts& part) -> Amounts { return sum + part; });
}

void CompiledScenario::add_daemon_sets() {
  std::set<std::tuple<std::string, std::string, std::string>> present;
  for (const Workload* workload : scenario_.all_workloads()) {
    if (!workload->existing || !workload->existing->is_daemon_set) continue;
    for (const ExistingPod& pod : workload->existing->pods)
      present.emplace(workload->name_space, workload->existing->owner, pod.node);
  }
  for (const DaemonSet& daemon : scenario_.daemon_sets) {
    const ClassId cls = catalog_.intern(daemon.pod, {});
    for (PoolPlan& plan : pools_) {
      const NodeKind& kind = plan.pool->kind;
      const Amounts& request = catalog_[cls].request;
      if (!eligibility(daemon.pod.constraints, kind).allowed()) continue;
      const bool fits = (request <= plan.room).all();
      // Karpenter launches no type that is too small for its DaemonSets.
      if (!fits && scenario_.autoscaling.is_offering(*plan.pool)) {
        plan.room = (plan.room - request).max(0);
        plan.room[kPods] = 0;
        plan.expected_room = plan.expected_room.min(plan.room);
      }
      if (!fits) continue;
      plan.room -= request;
      plan.expected_room = (plan.expected_room - request).max(0);
      plan.daemons.push_back(cls);
      if (kind.name.empty() || !present.contains({daemon.pod.name_space, daemon.name, kind.name}))
        plan.undumped_daemons.push_back(cls);
    }
  }
}

}  // namespace muster
