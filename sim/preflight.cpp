#include "sim/preflight.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "models/limits.hpp"
#include "models/text.hpp"
#include "scheduler/registry.hpp"

namespace muster {
namespace {

Int128 in_units(const std::string& resource, Quantity amount) {
  return resource == kCpuName ? amount.in_thousandths() : amount.rounded_up();
}

void check_amounts(const ResourceList& list, const Origin& origin) {
  for (const auto& [resource, amount] : list) {
    if (in_units(resource, amount) <= limits::kAmount) continue;
    throw InputError(origin,
                     fmt::format("{} {} is too much for one pod or node", amount.text(), resource),
                     "check its unit");
  }
}

void check_pools(const Scenario& scenario) {
  if (scenario.pools.empty()) {
    throw InputError(scenario.origin, "there are no nodes", "add nodePools, or Node objects");
  }
  std::int64_t nodes = 0;
  ResourceList total;
  for (const NodePool& pool : scenario.pools) {
    check_amounts(pool.allocatable, pool.origin);
    nodes += pool.count;
    add_to(total, pool.allocatable, pool.count);
    const bool too_much = std::ranges::any_of(total, [](const auto& entry) {
      return in_units(entry.first, entry.second) >= limits::kClusterAmount;
    });
    if (nodes <= limits::kNodes && !too_much) continue;
    throw InputError(pool.origin,
                     too_much ? "the cluster would have over 4Ei of one resource"
                              : fmt::format("the cluster would have over {} nodes", limits::kNodes),
                     "make the pools smaller");
  }
}

void check_workload(const Workload& workload, const Scenario& scenario) {
  const auto* known = std::get_if<Submissions>(&workload.arrivals.pattern);
  const bool has_runtimes = known != nullptr && std::ranges::all_of(*known, [](const auto& each) {
                              return each.runtime.has_value();
                            });
  if (!workload.policy.runtime && !has_runtimes) {
    throw InputError(workload.origin, "workload " + in_quotes(workload.name) + " has no runtime",
                     "add one, such as runtime: 20m");
  }
  if (!scenario.horizon && !workload.arrivals.end_by_themselves()) {
    throw InputError(workload.origin,
                     "the jobs of " + in_quotes(workload.name) + " never stop arriving",
                     "give the scenario a horizon, or the workload a count");
  }
}

void check_job_count(const Scenario& scenario) {
  double jobs = 0;
  for (const Workload& workload : scenario.workloads) {
    jobs += workload.arrivals.expected_before(scenario.horizon.value_or(kNever));
    if (jobs <= limits::kJobs) continue;
    throw InputError(
        workload.origin,
        fmt::format("about {:.3g} jobs would arrive, and the limit is {}", jobs, limits::kJobs),
        "shorten the horizon or lower the rate");
  }
}

void note_pools(const Scenario& scenario, Notes& notes) {
  for (const NodePool& pool : scenario.pools) {
    if (pool.price_per_hour || pool.count == 0) continue;
    if (pool.kind.name.empty()) {
      notes.warn(pool.origin,
                 "pool " + in_quotes(pool.name) + " has no pricePerHour, so it counts as free");
    } else {
      notes.warn({}, "Node objects have no price, so they count as free");
    }
  }
}

void note_group(const JobPlan& plan, const Catalog& catalog, Notes& notes) {
  const Workload& workload = *plan.workload;
  const auto warn = [&](std::string_view text) {
    notes.warn(workload.origin, fmt::format("workload {} {}", in_quotes(workload.name), text));
  };
  if (!plan.group_needs_admission) {
    if (workload.policy.queue.value_or("default") != kDefaultQueue) {
      warn("names a queue, but its scheduler has none");
    }
    if (plan.form->grouping == Grouping::kDeclared) {
      warn("has minResources, but its scheduler does not read them");
    }
    if (plan.group != kNo<GroupSpecId> && workload.policy.priority_class_name) {
      warn("has a priorityClassName, but fifo goes by arrival alone");
    }
  } else if (catalog[plan.group].queue == kNo<QueueId>) {
    warn(fmt::format("names the queue {}, which is not among the inputs, so its jobs never start",
                     in_quotes(workload.policy.queue.value_or(""))));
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
          notes.warn(
              plan.workload->origin,
              fmt::format("sharing {} is not modelled, so fractions of it are rounded up", name));
        }
        if (offered[need.resource] > 0) continue;
        notes.warn(plan.workload->origin,
                   fmt::format("workload {} requests {}, which no node has",
                               in_quotes(plan.workload->name), in_quotes(name)));
      }
    }
  }
}

bool can_lose_pods(const Blueprint& blueprint) {
  const auto hazardous = [](const NodePool& pool) {
    return pool.spot ||
           std::ranges::count(pool.kind.taints, TaintEffect::kNoExecute, &Taint::effect) > 0;
  };
  const auto outranks = [&](const JobPlan& plan) {
    return std::ranges::any_of(plan.roles, [&](const RolePlan& role) {
      const Catalog& catalog = blueprint.catalog();
      return !role.in_group && catalog[role.cls].priority > catalog.lowest_priority();
    });
  };
  const VolcanoConfig& volcano = blueprint.scenario().settings.volcano;
  return !blueprint.scenario().events.empty() || volcano.runs(VolcanoConfig::Action::kPreempt) ||
         volcano.runs(VolcanoConfig::Action::kReclaim) ||
         std::ranges::any_of(blueprint.scenario().pools, hazardous) ||
         std::ranges::any_of(blueprint.plans(), outranks);
}

void note_losses(const Blueprint& blueprint, Notes& notes) {
  if (!can_lose_pods(blueprint)) return;
  for (const JobPlan& plan : blueprint.plans()) {
    if (plan.workload->is_background()) continue;
    const JobPolicy& policy = plan.workload->policy;
    if (!policy.retries) {
      notes.assume("A job without retries fails at its first failed attempt.");
    } else if (*policy.retries > 0 && !policy.checkpoint) {
      notes.assume("A job without a checkpoint starts each attempt from zero.");
    }
    if (plan.form->rework_window > 0) {
      notes.assume(fmt::format("A lost executor costs its last {} of work (spark.reworkWindow).",
                               format_duration(plan.form->rework_window)));
    }
  }
}

void check_event(const ScriptedEvent& event, const Scenario& scenario) {
  const bool resizes = event.action == ScriptedEvent::Action::kResize;
  std::vector<std::string> names;
  for (const NodePool& pool : scenario.pools) {
    const bool own = pool.kind.name.empty();
    if (own) names.push_back(pool.name);
    if (resizes ? own && pool.name == event.nodes.pool
                : glob_matches(event.nodes.pool, pool.name) &&
                      has_labels(pool.kind.labels, event.nodes.labels) &&
                      (own ? event.nodes.name.starts_with(pool.name + "-") ||
                                 glob_matches(event.nodes.name, pool.name + "-1")
                           : glob_matches(event.nodes.name, pool.kind.name))) {
      return;
    }
  }
  throw InputError(event.origin, "this event matches no " + std::string(resizes ? "pool" : "node"),
                   resizes ? "name one of nodePools: " + suggestion(event.nodes.pool, names)
                           : "check its pool, node and labels");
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
    const std::string_view name = scheduler_kind(id).name;
    if (name == "kube" && !settings.profiles_given)
      notes.assume("kube-scheduler has its default profile.");
    if (name == "volcano" && !settings.volcano_given)
      notes.assume("Volcano has its Helm chart's configuration, which never evicts.");
  }
  for (const Queue& queue : settings.queues) {
    if (queue.deserved.empty() || settings.volcano.votes(VolcanoConfig::Plugin::kCapacity))
      continue;
    notes.warn({}, "deserved of the queue " + queue.name +
                       " does nothing without Volcano's capacity plugin");
  }
}

}  // namespace

void check_cluster(const Scenario& scenario) {
  static_cast<void>(find_scheduler(scenario.scheduler, scenario.settings));
  check_pools(scenario);
  for (const auto* list : {&scenario.workloads, &scenario.background}) {
    for (const Workload& workload : *list) {
      for (const JobForm& form : workload.forms) {
        for (const Role& role : form.roles) check_amounts(requests_of(role.pod), workload.origin);
      }
    }
  }
}

void check_runnable(const Scenario& scenario) {
  if (scenario.workloads.empty() && !scenario.horizon) {
    throw InputError(scenario.origin, "there is nothing to simulate",
                     "add workloads, or a horizon as in --set horizon=1h");
  }
  for (const Workload& workload : scenario.workloads) check_workload(workload, scenario);
  for (const ScriptedEvent& event : scenario.events) check_event(event, scenario);
  check_job_count(scenario);
}

void note_for_schedulers(const Blueprint& blueprint, Notes& notes) {
  for (const JobPlan& plan : blueprint.plans()) note_group(plan, blueprint.catalog(), notes);
  note_requests(blueprint, notes);
  note_standing_pods(blueprint, notes);
  note_configuration(blueprint, notes);
}

void note_for_run(const Blueprint& blueprint, Notes& notes) {
  const Scenario& scenario = blueprint.scenario();
  note_pools(scenario, notes);
  note_losses(blueprint, notes);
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
