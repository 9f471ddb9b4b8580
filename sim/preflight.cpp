#include "sim/preflight.hpp"

#include <fmt/format.h>

#include <algorithm>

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
  for (const JobForm& form : workload.forms) {
    for (const Role& role : form.roles) check_amounts(requests_of(role.pod), workload.origin);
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
  return std::ranges::any_of(blueprint.scenario().pools, hazardous) ||
         std::ranges::any_of(blueprint.plans(), outranks);
}

void note_losses(const Blueprint& blueprint, Notes& notes) {
  if (!can_lose_pods(blueprint)) return;
  for (const JobPlan& plan : blueprint.plans()) {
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

}  // namespace

void check_before_planning(const Scenario& scenario) {
  static_cast<void>(find_scheduler(scenario.scheduler));
  check_pools(scenario);
  if (scenario.workloads.empty() && !scenario.horizon) {
    throw InputError(scenario.origin, "there is nothing to simulate",
                     "add a Scenario with workloads or a horizon");
  }
  for (const Workload& workload : scenario.workloads) check_workload(workload, scenario);
  check_job_count(scenario);
}

void check_after_planning(const Blueprint& blueprint, Notes& notes) {
  const Scenario& scenario = blueprint.scenario();
  note_pools(scenario, notes);
  for (const JobPlan& plan : blueprint.plans()) note_group(plan, blueprint.catalog(), notes);
  note_requests(blueprint, notes);
  note_losses(blueprint, notes);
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
