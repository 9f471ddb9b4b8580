#include "sim/compile/warnings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "models/kube/names.hpp"
#include "scheduler/core/registry.hpp"
#include "sim/compile/cloud_warnings.hpp"

namespace muster {
namespace {

void note_group(const JobPlan& plan, const CompiledScenario& compiled, Notes& notes) {
  const Scenario& scenario = compiled.scenario();
  const Catalog& catalog = compiled.catalog();
  const Workload& workload = *plan.workload;
  const auto warn = [&](std::string_view text) {
    notes.warn(workload.origin, fmt::format("workload {} {}", in_quotes(workload.name), text));
  };
  if (plan.roles.empty()) return;
  const GroupSpec* spec = plan.group == kNo<GroupSpecId> ? nullptr : &catalog[plan.group];
  const std::string_view scheduler =
      scheduler_kind(spec != nullptr ? spec->scheduler : catalog[plan.roles.front().cls].scheduler)
          .name;
  if (scheduler != kKueue && !scenario.scheduler_override && !workload.existing &&
      !workload.label(kKueueQueueLabel).empty()) {
    warn(scheduler == "kube" ? "names a queue of Kueue's, but no ClusterQueue is among the inputs"
                             : "names a queue of Kueue's, but Kueue in front of another gang "
                               "scheduler is not modelled");
  }
  if (plan.job_template->group.permit_timeout && scheduler != kCoscheduling)
    warn("has scheduleTimeoutSeconds, which only Coscheduling reads");
  if (scheduler == kKueue && scenario.settings.kueue.queues.empty() &&
      (catalog.resources().dense(requests_of(*plan.job_template)) > catalog.capacity()).any())
    warn("is larger than the cluster, and Kueue admits all of a job's pods or none");
  if (plan.has_queue) return;
  if (workload.queue() != kDefaultQueue) warn("names a queue, but its scheduler has none");
  if (scheduler == kCoscheduling || scheduler == kKubeGang) return;
  if (plan.job_template->group.kind == GroupRule::Kind::kDeclared) {
    warn(plan.job_template->group.is_object
             ? "has a PodGroup, but its scheduler does not read it"
             : "has minResources, but its scheduler does not read them");
  }
  if (spec != nullptr && workload.policy.priority_class_name) {
    warn("has a priorityClassName, but fifo goes by arrival alone");
  }
}

void note_requests(const CompiledScenario& compiled, Notes& notes) {
  Amounts offered = Amounts::Zero(compiled.resources().size());
  for (const PoolPlan& pool : compiled.pools()) offered = offered.max(pool.allocatable);
  for (const JobPlan& plan : compiled.plans()) {
    for (const RolePlan& role : plan.roles) {
      for (const Need& need : compiled.catalog()[role.cls].needs) {
        const std::string& name = compiled.resources().name(need.resource);
        const Quantity asked = amount_of(requests_of(role.role->pod), name);
        if (need.resource != kCpu && !is_bytes(name) && asked.in_thousandths() % 1000 != 0) {
          notes.warn(plan.workload->origin,
                     fmt::format("fractions of {} are rounded up; to share GPUs, request {}", name,
                                 kGpuShareName));
        }
        if (offered[need.resource] > 0) continue;
        notes.warn(plan.workload->origin,
                   fmt::format("workload {} requests {}, which no node has",
                               in_quotes(plan.workload->name), in_quotes(name)));
      }
    }
  }
}

void note_losses(const CompiledScenario& compiled, Notes& notes) {
  if (!can_lose_pods(compiled)) return;
  for (const JobPlan& plan : compiled.plans()) {
    if (plan.workload->is_background()) continue;
    const JobPolicy& policy = plan.workload->policy;
    const std::optional<int> system_retries = plan.job_template->retry.system_retries;
    if (system_retries) {
      notes.assume(
          fmt::format("Lost pods of Flyte's own spend its {} system retries, and not "
                      "the task's retries.",
                      *system_retries));
    }
    if (plan.resubmitted_if_preempted) {
      notes.assume(fmt::format(
          "A replayed job that is preempted is submitted again, and starts from {}. Any other "
          "loss fails it, as it has no retries.",
          policy.checkpoint ? "its checkpoint" : "zero"));
    } else if (!policy.retries && !system_retries) {
      notes.assume("A job without retries fails at its first failed attempt.");
    } else if (plan.workload->retries_after_loss() > 0 && !policy.checkpoint) {
      notes.assume("A job without a checkpoint starts each attempt from zero.");
    }
    if (plan.job_template->stages && policy.checkpoint)
      notes.warn(plan.workload->origin, "checkpoint does nothing for a job from an event log");
    if (plan.job_template->rework_window > 0) {
      notes.assume(fmt::format("A lost {} costs its last {} of work{}.",
                               plan.job_template->allocation ? "executor" : "worker of Ray or Dask",
                               format_duration(plan.job_template->rework_window),
                               plan.job_template->allocation ? " (spark.reworkWindow)" : ""));
    }
  }
}

void note_existing_pods(const CompiledScenario& compiled, Notes& notes) {
  std::set<std::string> nodes;
  for (const NodePool& pool : compiled.scenario().pools) nodes.insert(pool.kind.name);
  const auto is_of_a_pool = [&](const std::string& node) {
    return std::ranges::count(compiled.pool_names(), node.substr(0, node.rfind('-'))) > 0;
  };
  for (const JobPlan& plan : compiled.plans()) {
    if (!plan.workload->existing) continue;
    for (const ExistingPod& pod : plan.workload->existing->pods) {
      const RolePlan& role = plan.roles[pod.role];
      if (pod.state == ExistingPod::State::kPending && !role.has_scheduler) {
        notes.warn({}, "pending pods of the scheduler " + role.role->pod.scheduler_name +
                           " are left out, as it is not modelled");
      } else if (!pod.finished() && !pod.node.empty() && !nodes.contains(pod.node) &&
                 !is_of_a_pool(pod.node)) {
        notes.warn({},
                   "pods on " + pod.node + " are left out, as that node is not among the inputs");
      }
    }
  }
}

void note_configuration(const CompiledScenario& compiled, Notes& notes) {
  const SchedulerSettings& settings = compiled.scenario().settings;
  for (const SchedulerId id : compiled.schedulers()) {
    const auto assumption = scheduler_kind(id).assumption;
    if (assumption != nullptr && !assumption(settings).empty())
      notes.assume(std::string(assumption(settings)));
  }
  for (const Queue& queue : settings.queues) {
    if (queue.deserved.empty() || settings.volcano.votes(VolcanoConfig::Plugin::kCapacity))
      continue;
    notes.warn({}, "deserved of the queue " + queue.name +
                       " does nothing without Volcano's capacity plugin");
  }
}

void note_objectives(const Scenario& scenario, Notes& notes) {
  const auto can_be_late = [](const Workload& workload) {
    return workload.policy.deadline || (workload.task && workload.task->whole.deadline);
  };
  if (std::ranges::any_of(scenario.workloads, can_be_late)) return;
  for (const Objective& objective : scenario.objectives) {
    const std::string& metric = objective.metric.back().name;
    if (metric == "late" || metric == "lateFraction")
      notes.warn(objective.origin, "no job can be late, as no workload has a deadline");
  }
}

}  // namespace

bool can_lose_pods(const CompiledScenario& compiled) {
  const auto hazardous = [](const NodePool& pool) {
    return pool.loses_nodes() || pool.max ||
           std::ranges::count(pool.kind.taints, TaintEffect::kNoExecute, &Taint::effect) > 0;
  };
  const auto outranks = [&](const JobPlan& plan) {
    return std::ranges::any_of(plan.roles, [&](const RolePlan& role) {
      const Catalog& catalog = compiled.catalog();
      const std::string_view placer = scheduler_kind(catalog[role.cls].scheduler).name;
      if (placer == kYuniKorn) return catalog.settings().yunikorn.given;
      return placer != kVolcano && placer != "fifo" &&
             catalog[role.cls].priority > catalog.lowest_priority();
    });
  };
  const VolcanoConfig& volcano = compiled.scenario().settings.volcano;
  return !compiled.scenario().events.empty() || volcano.runs(VolcanoConfig::Action::kPreempt) ||
         volcano.runs(VolcanoConfig::Action::kReclaim) ||
         std::ranges::any_of(compiled.scenario().pools, hazardous) ||
         std::ranges::any_of(compiled.plans(), outranks);
}

void note_for_schedulers(const CompiledScenario& compiled, Notes& notes) {
  for (const JobPlan& plan : compiled.plans()) note_group(plan, compiled, notes);
  note_requests(compiled, notes);
  note_existing_pods(compiled, notes);
  note_configuration(compiled, notes);
}

void note_for_run(const CompiledScenario& compiled, Notes& notes) {
  const Scenario& scenario = compiled.scenario();
  note_cloud(compiled, notes);
  note_losses(compiled, notes);
  note_objectives(scenario, notes);
  if (!scenario.background.empty())
    notes.assume("Dumped pods stay for good, unless an overlay gives them a runtime.");
  for (const ScriptedEvent& event : scenario.events) {
    if (event.action != ScriptedEvent::Action::kDrain || scenario.settings.budgets.empty())
      continue;
    notes.warn(event.origin,
               "a drain that waits for a PodDisruptionBudget is not modelled; it evicts at once");
  }
  for (const Workload& workload : scenario.workloads) {
    if (!scenario.horizon) break;
    const auto* known = std::get_if<Submissions>(&workload.arrivals.pattern);
    const Millis last = known == nullptr || known->empty() ? 0 : known->back().time;
    if (workload.arrivals.start + last < *scenario.horizon) continue;
    notes.warn(workload.origin,
               fmt::format("jobs of {} that are due at or after the horizon never arrive",
                           in_quotes(workload.name)));
  }
}

}  // namespace muster
