#include "sim/compile/warnings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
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
  const Notes::Subject subject(notes, qualified_name_of(*plan.workload));
  std::vector<SchedulerId> schedulers;
  for (const GroupSpecId group : plan.groups()) schedulers.push_back(catalog[group].scheduler);
  if (schedulers.empty()) schedulers.push_back(catalog[plan.roles.front().cls].scheduler);
  for (const SchedulerPlugin* plugin : scheduler_plugins()) {
    const bool is_its_job = std::ranges::count(schedulers, id_of(*plugin)) > 0;
    std::ranges::for_each(
        plugin->job_warnings({&workload, plan.job_template, &scenario, &catalog, is_its_job}),
        warn);
  }
  if (plan.group != kNo<GroupSpecId> &&
      std::ranges::any_of(schedulers, [](SchedulerId id) { return traits_of(id).has_queues; }))
    return;
  const SchedulerTraits& placer = traits_of(schedulers.back());
  if (workload.queue_setting() != kDefaultQueue) warn("names a queue, but its scheduler has none");
  if (!placer.pod_group_api.empty()) return;
  if (plan.job_template->group.kind == GroupRule::Kind::kDeclared) {
    warn(plan.job_template->group.is_object
             ? "has a PodGroup, but its scheduler does not read it"
             : "has minResources, but its scheduler does not read them");
  }
  if (placer.takes_whole_jobs && workload.policy.priority_class_name)
    warn(fmt::format("has a priorityClassName, but {} goes by arrival alone", placer.title));
}

void note_requests(const CompiledScenario& compiled, Notes& notes) {
  Amounts offered = Amounts::Zero(compiled.resources().size());
  for (const PoolPlan& pool : compiled.pools()) offered = offered.max(pool.allocatable);
  for (const JobPlan& plan : compiled.plans()) {
    const Notes::Subject subject(notes, qualified_name_of(*plan.workload));
    for (const RolePlan& role : plan.roles) {
      for (const ResourceNeed& need : compiled.catalog()[role.cls].needs) {
        const std::string& name = compiled.resources().name(need.resource);
        const Quantity asked = amount_of(requests_of(role.role->pod), name);
        if (need.resource != kCpu && !is_bytes(name) && asked.in_thousandths() % 1000 != 0) {
          notes.warn(plan.workload->origin,
                     fmt::format("fractions of {} are rounded up; to share GPUs, request {}", name,
                                 kGpuShareName));
        }
        if (offered[need.resource] > 0 || !role.role->pod.devices.demand.fault.empty()) continue;
        notes.warn(plan.workload->origin,
                   fmt::format("workload {} requests {}, which no node has",
                               in_quotes(plan.workload->name), in_quotes(name)));
      }
    }
  }
}

// Admission has left in `volume_claims` only those that the inputs do not locate.
void note_volume_claims(const CompiledScenario& compiled, Notes& notes) {
  for (const JobPlan& plan : compiled.plans()) {
    const std::string name = qualified_name_of(*plan.workload);
    const Notes::Subject subject(notes, name, plan.workload->existing ? "job " + name : "");
    for (const RolePlan& role : plan.roles) {
      for (const VolumeTopology& volume : role.role->pod.constraints.volumes) {
        if (!volume.fault.empty())
          notes.warn(plan.workload->origin, "a pod can run on no node, because " + volume.fault);
      }
      for (const VolumeClaim& claim : role.role->pod.volume_claims) {
        notes.warn(plan.workload->origin,
                   claim.name.empty()
                       ? "the StorageClass of a pod's own volume is not among the inputs, so the "
                         "pod may run in any zone"
                       : fmt::format("the persistentVolumeClaim {} is bound to no PersistentVolume "
                                     "among the inputs, so its pods may run in any zone",
                                     in_quotes(claim.name)));
      }
    }
  }
}

void note_rework(const JobPlan& plan, Notes& notes) {
  const JobTerms& terms = plan.job_template->terms;
  const Millis window = plan.job_template->rework_window;
  if (plan.has_default_stages()) {
    notes.assume(fmt::format(
        "A job without an eventLog gets default stages, drawn from three public logs. They decide "
        "what a lost {} costs, and the job's own log may give several times more or less.",
        terms.worker));
  } else if (window == kNever) {
    notes.assume(fmt::format("A lost {} costs its work since the last checkpoint.", terms.worker));
  } else if (window > 0) {
    notes.assume(fmt::format(
        "A lost {} costs its last {} of work{}.", terms.worker, format_duration(window),
        terms.rework_setting.empty() ? "" : fmt::format(" ({})", terms.rework_setting)));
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
          fmt::format("Lost pods of {}'s own spend its {} system retries, and not "
                      "the task's retries.",
                      plan.job_template->retry.system_retries_of, *system_retries));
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
    if (policy.span_slowdown && plan.work != WorkModelKind::kSteady) {
      notes.warn(plan.workload->origin,
                 "spanSlowdown does nothing for a job whose pods do not work in step");
    }
    note_rework(plan, notes);
  }
}

void note_replicated_jobs(const Workload& workload, Notes& notes) {
  const JobTemplate& job_template = workload.templates.front();
  if (job_template.initializers() > 0 && !workload.policy.initializer_runtime && !workload.existing)
    notes.assume("An initializer completes as soon as it runs (initializerRuntime).");
  if (job_template.replica_groups > 1) {
    notes.warn(
        workload.origin,
        fmt::format("{} has a runtime, so its {} groups are admitted, run and end as one job",
                    in_quotes(workload.name), job_template.replica_groups));
  }
}

void note_small_quotas(const CompiledScenario& compiled, Notes& notes) {
  for (const JobPlan& plan : compiled.plans()) {
    if (!plan.job_template->retry.fails_on_small_quota) continue;
    const Notes::Subject subject(notes, qualified_name_of(*plan.workload));
    for (const auto& [index, usage] : plan.roles.front().quota_usage) {
      const QuotaLimit& quota = compiled.scenario().admission.quotas[index];
      if (!quota.is_filled_by(usage)) continue;
      notes.warn(
          plan.workload->origin,
          fmt::format("one pod of {} needs at least all the {} of ResourceQuota {}, so a job "
                      "that the quota refuses fails and does not wait; raise the quota "
                      "above {}",
                      in_quotes(plan.workload->name), quota.measure, quota.name,
                      Quantity::thousandths(usage).text()));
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
      if (!pod.node.empty() && nodes.contains(pod.node)) continue;
      const std::string name = plan.workload->name_space + "/" + pod.name;
      const Notes::Subject subject(notes, name);
      if (pod.stays_gated) {
        notes.warn({}, "the pod " + name + " is left out, as it has a scheduling gate");
      } else if (pod.state == ExistingPod::State::kPending && !role.has_scheduler) {
        notes.warn({}, "pending pods of the scheduler " + role.role->pod.scheduler_name +
                           " are left out, as it is not modelled");
      } else if (!pod.finished() && !pod.node.empty() && !is_of_a_pool(pod.node)) {
        notes.warn({},
                   "pods on " + pod.node + " are left out, as that node is not among the inputs");
      }
    }
  }
}

void note_configuration(const CompiledScenario& compiled, Notes& notes) {
  const SchedulerSettings& settings = compiled.scenario().settings;
  for (const SchedulerId id : compiled.schedulers()) {
    const std::string_view assumption = scheduler_plugin(id).assumption(settings);
    if (!assumption.empty()) notes.assume(std::string(assumption));
  }
  for (const SchedulerPlugin* plugin : scheduler_plugins()) plugin->check_settings(settings, notes);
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
    return pool.loses_nodes() || pool.failures || pool.max ||
           std::ranges::count(pool.kind.taints, TaintEffect::kNoExecute, &Taint::effect) > 0;
  };
  const Catalog& catalog = compiled.catalog();
  const auto can_evict = [&](const SchedulerPlugin* plugin) {
    std::vector<ClassId> classes;
    for (const JobPlan& plan : compiled.plans()) {
      for (const RolePlan& role : plan.roles) {
        if (&scheduler_plugin(catalog[role.cls].scheduler) == plugin) classes.push_back(role.cls);
      }
    }
    return plugin->can_evict(catalog, classes);
  };
  return !compiled.scenario().events.empty() ||
         std::ranges::any_of(compiled.scenario().pools, hazardous) ||
         std::ranges::any_of(scheduler_plugins(), can_evict);
}

void note_for_schedulers(const CompiledScenario& compiled, Notes& notes) {
  for (const JobPlan& plan : compiled.plans()) note_group(plan, compiled, notes);
  note_requests(compiled, notes);
  note_volume_claims(compiled, notes);
  note_small_quotas(compiled, notes);
  note_existing_pods(compiled, notes);
  note_configuration(compiled, notes);
}

void note_for_run(const CompiledScenario& compiled, Notes& notes) {
  const Scenario& scenario = compiled.scenario();
  note_cloud(compiled, notes);
  note_losses(compiled, notes);
  note_objectives(scenario, notes);
  for (const Workload& workload : scenario.workloads) note_replicated_jobs(workload, notes);
  if (!scenario.background.empty())
    notes.assume("Dumped pods and services stay for good, unless an overlay gives them a runtime.");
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
