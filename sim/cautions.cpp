#include "sim/cautions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "models/gangs/names.hpp"
#include "models/text.hpp"
#include "scheduler/registry.hpp"
#include "sim/cloud/cloud_cautions.hpp"

namespace muster {
namespace {

void note_group(const JobPlan& plan, const Blueprint& blueprint, Notes& notes) {
  const Scenario& scenario = blueprint.scenario();
  const Catalog& catalog = blueprint.catalog();
  const Workload& workload = *plan.workload;
  const auto warn = [&](std::string_view text) {
    notes.warn(workload.origin, fmt::format("workload {} {}", in_quotes(workload.name), text));
  };
  if (plan.roles.empty()) return;
  const GroupSpec* spec = plan.group == kNo<GroupSpecId> ? nullptr : &catalog[plan.group];
  const std::string_view scheduler =
      scheduler_kind(spec != nullptr ? spec->scheduler : catalog[plan.roles.front().cls].scheduler)
          .name;
  if (scheduler != kKueue && !scenario.scheduler_override && !workload.standing &&
      !workload.label(kKueueQueueLabel).empty()) {
    warn(scheduler == "kube" ? "names a queue of Kueue's, but no ClusterQueue is among the inputs"
                             : "names a queue of Kueue's, but Kueue in front of another gang "
                               "scheduler is not modelled");
  }
  if (plan.form->group.permit_timeout && scheduler != kCoscheduling)
    warn("has scheduleTimeoutSeconds, which only Coscheduling reads");
  if (scheduler == kKueue && scenario.settings.kueue.queues.empty() &&
      (catalog.resources().dense(requests_of(*plan.form)) > catalog.capacity()).any())
    warn("is larger than the cluster, and Kueue admits all of a job's pods or none");
  if (plan.has_queue) return;
  if (workload.queue() != kDefaultQueue) warn("names a queue, but its scheduler has none");
  if (scheduler == kCoscheduling || scheduler == kKubeGang) return;
  if (plan.form->group.kind == GroupRule::Kind::kDeclared) {
    warn(plan.form->group.is_object ? "has a PodGroup, but its scheduler does not read it"
                                    : "has minResources, but its scheduler does not read them");
  }
  if (spec != nullptr && workload.policy.priority_class_name) {
    warn("has a priorityClassName, but fifo goes by arrival alone");
  }
}

void note_requests(const Blueprint& blueprint, Notes& notes) {
  Amounts offered = Amounts::Zero(blueprint.resources().size());
  for (const PoolPlan& pool : blueprint.pools()) offered = offered.max(pool.allocatable);
  for (const JobPlan& plan : blueprint.plans()) {
    for (const RolePlan& role : plan.roles) {
      for (const Need& need : blueprint.catalog()[role.cls].needs) {
        const std::string& name = blueprint.resources().name(need.resource);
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

void note_losses(const Blueprint& blueprint, Notes& notes) {
  if (!can_lose_pods(blueprint)) return;
  for (const JobPlan& plan : blueprint.plans()) {
    if (plan.workload->is_background()) continue;
    const JobPolicy& policy = plan.workload->policy;
    const std::optional<int> system_retries = plan.form->retry.system_retries;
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
    if (plan.form->stages && policy.checkpoint)
      notes.warn(plan.workload->origin, "checkpoint does nothing for a job from an event log");
    if (plan.form->rework_window > 0) {
      notes.assume(fmt::format("A lost {} costs its last {} of work{}.",
                               plan.form->allocation ? "executor" : "worker of Ray or Dask",
                               format_duration(plan.form->rework_window),
                               plan.form->allocation ? " (spark.reworkWindow)" : ""));
    }
  }
}

void note_standing_pods(const Blueprint& blueprint, Notes& notes) {
  std::set<std::string> nodes;
  for (const NodePool& pool : blueprint.scenario().pools) nodes.insert(pool.kind.name);
  const auto is_of_a_pool = [&](const std::string& node) {
    return std::ranges::count(blueprint.pool_names(), node.substr(0, node.rfind('-'))) > 0;
  };
  for (const JobPlan& plan : blueprint.plans()) {
    if (!plan.workload->standing) continue;
    for (const StandingPod& pod : plan.workload->standing->pods) {
      const RolePlan& role = plan.roles[pod.role];
      if (pod.state == StandingPod::State::kPending && !role.has_scheduler) {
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

void note_configuration(const Blueprint& blueprint, Notes& notes) {
  const SchedulerSettings& settings = blueprint.scenario().settings;
  for (const SchedulerId id : blueprint.schedulers()) {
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

bool can_lose_pods(const Blueprint& blueprint) {
  const auto hazardous = [](const NodePool& pool) {
    return pool.loses_nodes() || pool.max ||
           std::ranges::count(pool.kind.taints, TaintEffect::kNoExecute, &Taint::effect) > 0;
  };
  const auto outranks = [&](const JobPlan& plan) {
    return std::ranges::any_of(plan.roles, [&](const RolePlan& role) {
      const Catalog& catalog = blueprint.catalog();
      const std::string_view placer = scheduler_kind(catalog[role.cls].scheduler).name;
      if (placer == kYuniKorn) return catalog.settings().yunikorn.given;
      return placer != kVolcano && placer != "fifo" &&
             catalog[role.cls].priority > catalog.lowest_priority();
    });
  };
  const VolcanoConfig& volcano = blueprint.scenario().settings.volcano;
  return !blueprint.scenario().events.empty() || volcano.runs(VolcanoConfig::Action::kPreempt) ||
         volcano.runs(VolcanoConfig::Action::kReclaim) ||
         std::ranges::any_of(blueprint.scenario().pools, hazardous) ||
         std::ranges::any_of(blueprint.plans(), outranks);
}

void note_for_schedulers(const Blueprint& blueprint, Notes& notes) {
  for (const JobPlan& plan : blueprint.plans()) note_group(plan, blueprint, notes);
  note_requests(blueprint, notes);
  note_standing_pods(blueprint, notes);
  note_configuration(blueprint, notes);
}

void note_for_run(const Blueprint& blueprint, Notes& notes) {
  const Scenario& scenario = blueprint.scenario();
  note_cloud(blueprint, notes);
  note_losses(blueprint, notes);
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
