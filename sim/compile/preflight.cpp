#include "sim/compile/preflight.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "models/kube/racks.hpp"
#include "scheduler/core/registry.hpp"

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

bool has_node_pool_objects(const Scenario& scenario) {
  return scenario.autoscaling.kind == Autoscaling::Kind::kKarpenter &&
         !scenario.autoscaling.karpenter.pools.empty();
}

void check_pools(const Scenario& scenario) {
  const std::vector<KarpenterPool>& specs = scenario.autoscaling.karpenter.pools;
  if (scenario.pools.empty() && !has_node_pool_objects(scenario))
    scenario.refuse_for_lack("nodes", "add nodePools, or Node objects");
  std::int64_t nodes = 0;
  // A NodePool's offerings are alternatives, so only the largest of them counts.
  ResourceList own_pools;
  std::vector<ResourceList> largest(specs.size());
  for (const NodePool& pool : scenario.pools) {
    check_amounts(pool.allocatable, pool.origin);
    nodes += pool.count;
    ResourceList whole;
    add_to(pool.karpenter_pool ? whole : own_pools, pool.allocatable, pool.most_nodes());
    if (pool.karpenter_pool) {
      ResourceList& so_far = largest[*pool.karpenter_pool];
      const auto is_more = [&](const auto& each) {
        return each.second > amount_of(so_far, each.first);
      };
      if (pool.count == 0 && std::ranges::none_of(whole, is_more)) continue;
      raise_to(so_far, whole);
    }
    ResourceList total = own_pools;
    for (const ResourceList& each : largest) add_to(total, each);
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
  if (!workload.policy.runtime && (!has_runtimes || workload.task)) {
    throw InputError(workload.origin, "workload " + in_quotes(workload.name) + " has no runtime",
                     workload.unlisted ? "give it one, as with --set 'overlays=[{runtime: 20m}]'"
                                       : "add one, such as runtime: 20m");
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
    jobs += workload.arrivals.expected_before(scenario.horizon.value_or(kNever)) *
            static_cast<double>(workload.task ? workload.task->tasks : 1);
    if (jobs <= limits::kJobs) continue;
    throw InputError(
        workload.origin,
        fmt::format("about {:.3g} jobs would arrive, and the limit is {}", jobs, limits::kJobs),
        "shorten the horizon or lower the rate");
  }
}

// Refuses a scenario that would lose too many nodes. It counts only the losses that are certain:
// those of the starting nodes of pools that always get a replacement.
void check_loss_count(const Scenario& scenario) {
  constexpr int kDraws = 1000;
  double losses = 0;
  for (const NodePool& pool : scenario.pools) {
    // A dump has a pool for each node, and so thousands.
    if (!pool.kind.name.empty() || pool.count == 0 || !pool.loses_nodes() ||
        pool.market->is_shared())
      continue;
    const Market& market = *pool.market;
    const double node_time = pool.count * static_cast<double>(scenario.horizon.value_or(0));
    RandomStream stream(0);
    auto cycle = static_cast<double>(pool.provision_delay);
    for (int each = 0; each < kDraws; ++each) {
      const Millis life = market.lifetime ? draw(*market.lifetime, stream) : kNever;
      cycle += static_cast<double>(std::min(life, market.max_lifetime)) / kDraws;
    }
    losses += node_time / cycle;
    if (losses <= limits::kEvents) continue;
    throw InputError(pool.origin,
                     fmt::format("about {:.3g} nodes would be lost, and a run may have {} events",
                                 losses, limits::kEvents),
                     "shorten the horizon, or check the unit of the lifetime");
  }
}

// Like check_loss_count, for the faults of the starting nodes.
void check_fault_count(const Scenario& scenario) {
  double faults = 0;
  for (const NodePool& pool : scenario.pools) {
    if (!pool.failures) continue;
    const FailureModel& model = *pool.failures;
    const double node_time = pool.count * static_cast<double>(scenario.horizon.value_or(0));
    const auto add = [&](Millis mtbf, const Distribution& repair) {
      faults += node_time / static_cast<double>(mtbf + model.detection + typical(repair));
    };
    if (model.mtbf != kNever) add(model.mtbf, model.repair.value_or(FixedDuration()));
    for (const DomainFailures& domain : model.domains) add(domain.mtbf, domain.repair);
    if (faults <= limits::kEvents) continue;
    throw InputError(model.origin,
                     fmt::format("about {:.3g} nodes would fail, and a run may have {} events",
                                 faults, limits::kEvents),
                     "shorten the horizon, or check the unit of the mtbf");
  }
}

// With a misspelt label, every job of several nodes would run slowly.
void check_span_labels(const Workload& workload, const Scenario& scenario) {
  if (!workload.policy.span_slowdown) return;
  for (const auto& entry : *workload.policy.span_slowdown) {
    const auto has_it = [&](const NodePool& pool) {
      return pool.kind.labels.contains(entry.first);
    };
    if (entry.first == kHostnameLabel || std::ranges::any_of(scenario.pools, has_it)) continue;
    throw InputError(
        workload.origin,
        "spanSlowdown names the label " + in_quotes(entry.first) + ", which no node has",
        "check its spelling, or add it to a pool's topology");
  }
}

void check_event(const ScriptedEvent& event, const Scenario& scenario) {
  const bool resizes = event.action == ScriptedEvent::Action::kResize;
  std::vector<std::string> names;
  for (const NodePool& pool : scenario.pools) {
    const bool own = pool.kind.name.empty();
    if (own && pool.nodes_before == 0) names.push_back(pool.name);
    if (resizes && pool.topology && pool.name == event.nodes.pool &&
        event.count > whole_count_of(scenario.pools, &pool - scenario.pools.data())) {
      throw InputError(event.origin, "a pool with a topology cannot grow past its count",
                       "give it the larger count, and resize it to the smaller at time 0");
    }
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

// With claims that muster cannot follow, every wait of a run could be wrong.
void check_devices(const Workload& workload, const Scenario& scenario) {
  const auto accepts = [&](const Waiver& waiver) {
    return glob_matches(waiver.rule, "not-checked") && glob_matches(waiver.workload, workload.name);
  };
  for (const JobTemplate& job_template : workload.templates) {
    for (const Role& role : job_template.roles) {
      const DeviceDemand& demand = role.pod.devices.demand;
      if (!demand.spoils_run || std::ranges::any_of(scenario.waivers, accepts)) continue;
      throw InputError(
          workload.origin,
          fmt::format("{} cannot be simulated, as muster does not model {}",
                      in_quotes(workload.name), demand.doubts.front()),
          "add the object that is missing or simplify what it asks of devices, or waive "
          "not-checked for it to accept waits that may "
          "be too short");
    }
  }
}

}  // namespace

void check_cluster(const Scenario& scenario) {
  static_cast<void>(find_scheduler(scenario.scheduler, scenario.settings));
  check_pools(scenario);
  for (const auto* list : {&scenario.workloads, &scenario.background}) {
    for (const Workload& workload : *list) {
      check_span_labels(workload, scenario);
      for (const JobTemplate& job_template : workload.templates) {
        for (const Role& role : job_template.roles)
          check_amounts(requests_of(role.pod), workload.origin);
      }
    }
  }
}

Scenario without_idle_objects(Scenario scenario) {
  // A workflow is left out whole, or not at all.
  std::set<std::string> timed_workflows;
  for (const Workload& each : scenario.workloads) {
    if (each.task && each.policy.runtime) timed_workflows.insert(each.task->workflow);
  }
  const auto idle = [&](const Workload& each) {
    return each.unlisted && !each.policy.runtime &&
           !(each.task && timed_workflows.contains(each.task->workflow));
  };
  if (!scenario.horizon && std::ranges::all_of(scenario.workloads, idle)) return scenario;
  for (const Workload& workload : scenario.workloads) {
    if (!idle(workload) || (workload.task && workload.task->position > 0)) continue;
    scenario.notes.warn(workload.origin,
                        in_quotes(workload.task ? workload.task->workflow : workload.name) +
                            " is left out, as no overlay gives it a runtime");
  }
  std::erase_if(scenario.workloads, idle);
  return scenario;
}

void check_runnable(const Scenario& scenario) {
  if (scenario.pools.empty() && has_node_pool_objects(scenario)) {
    throw InputError(scenario.autoscaling.karpenter.pools.front().origin,
                     "no priced instance type and zone meet the requirements of this NodePool",
                     "widen them, or give a type its pricePerHour in cloud.instanceTypes");
  }
  if (scenario.workloads.empty() && !scenario.horizon) {
    throw InputError(scenario.origin, "there is nothing to simulate",
                     "add workloads, or a horizon as in --set horizon=1h");
  }
  for (const Workload& workload : scenario.workloads) check_workload(workload, scenario);
  for (const auto* list : {&scenario.workloads, &scenario.background}) {
    for (const Workload& workload : *list) check_devices(workload, scenario);
  }
  for (const ScriptedEvent& event : scenario.events) check_event(event, scenario);
  check_job_count(scenario);
  check_loss_count(scenario);
  check_fault_count(scenario);
}

}  // namespace muster
