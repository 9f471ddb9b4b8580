#include "scheduler/kueue/topology/fit.hpp"

#include <algorithm>

namespace muster::kueue {
namespace {

using View = FlavorDomains::View;

// Pods that may go anywhere lack no domain, but room.
Refusal refusal_for(const DomainDemand& unmet, const NodeTable& nodes) {
  if (unmet.workers->request.requires_a_domain()) return {Reason::kTopology};
  const auto scarcest =
      std::ranges::min_element(unmet.workers->shape.needs, {}, [&](const ResourceNeed& need) {
        return (nodes.total_allocatable()[need.resource] - nodes.total_requested()[need.resource]) /
               need.amount;
      });
  return {Reason::kInsufficient, scarcest->resource};
}

// A workload that uses any resource of those flavors may hold the domains that are wanted.
void contest_all_of(std::uint32_t role, const GroupSpec& spec, const Admission::Choices& choices,
                    FlavorResources& contested) {
  const PodSet& set = pod_sets_of(spec)[role];
  for (std::size_t index = 0; index < set.requests.size(); ++index) {
    const PodSet::Request& request = set.requests[index];
    const int flavor = request.flavors[set.position_in(choices[role], index)];
    for (const ResourceNeed& need : request.needs) contested.push_back({flavor, need.resource});
  }
}

}  // namespace

bool fit_to_topology(Assignment& assignment, QuotaCache& cache, PendingWorkload incoming,
                     const GroupSpec& spec, FlavorResources contested) {
  TopologyCache& topology = cache.topology();
  if (topology.empty()) return false;
  const std::optional<DomainDemands> demands =
      demands_of(spec, assignment.choices, incoming.reclaimable_pods, cache.config());
  const auto refuse = [&](Refusal why) {
    assignment.mode = Assignment::Mode::kNoFit;
    assignment.why = why;
    return true;
  };
  if (!demands) return refuse({Reason::kTopology});
  if (demands->empty()) return false;
  if (contested.empty()) {
    TopologyCache::Search now = topology.find(*demands, View::kNow);
    if (now.unmet == nullptr) {
      assignment.domains = std::move(now.usage);
      return true;
    }
    assignment.mode = Assignment::Mode::kPreempt;
    assignment.why = refusal_for(*now.unmet, cache.cluster().nodes());
  }
  TopologyCache::Search at_best = topology.find(*demands, View::kEmpty);
  if (at_best.unmet != nullptr) return refuse(refusal_for(*at_best.unmet, cache.cluster().nodes()));

  for (const DomainDemand& demand : *demands) {
    contest_all_of(demand.pod_set, spec, assignment.choices, contested);
    if (const auto& leader = demand.workers->partner)
      contest_all_of(*leader, spec, assignment.choices, contested);
  }
  incoming.demands = &*demands;
  assignment.victims = find_victims(cache, incoming, assignment.usage, contested);
  if (!assignment.victims.empty()) {
    for (const AdmittedWorkload* victim : assignment.victims) cache.count(*victim, -1);
    at_best = topology.find(*demands, View::kNow);
    for (const AdmittedWorkload* victim : assignment.victims) cache.count(*victim, 1);
  }
  assignment.domains = std::move(at_best.usage);
  return true;
}

}  // namespace muster::kueue
