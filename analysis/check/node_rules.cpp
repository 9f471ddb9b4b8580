// The rules on pods that no node would take.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "analysis/check/placement_remedies.hpp"
#include "base/maps.hpp"
#include "base/text.hpp"
#include "models/cloud/launch_barrier.hpp"
#include "models/kube/node_needs.hpp"

namespace muster {
namespace {

// The share of one request that a set of nodes has room for.
struct Coverage {
  const EmptyNodeSet* nodes = nullptr;
  std::string resource;
  double share = 0;
};

// The least share among the requests, of the nodes that have the most of each. If some nodes meet
// each request but none meet all, the least share of the nodes that come nearest.
std::pair<Coverage, bool> scarcest_of(const ResourceList& requests,
                                      const std::vector<PoolAccess>& access) {
  std::map<std::string, Coverage> most;
  Coverage nearest;
  for (const PoolAccess& each : access) {
    if (each.refusal != Reason::kTooLarge) continue;
    Coverage least;
    for (const auto& [resource, amount] : requests) {
      if (amount.is_zero()) continue;
      const Coverage own{
          each.nodes, resource,
          static_cast<double>(amount_of(each.nodes->room, resource).in_thousandths()) /
              static_cast<double>(amount.in_thousandths())};
      if (Coverage& best = most[resource]; best.nodes == nullptr || own.share > best.share)
        best = own;
      if (least.nodes == nullptr || own.share < least.share) least = own;
    }
    if (nearest.nodes == nullptr || least.share > nearest.share) nearest = least;
  }
  const Coverage scarcest = std::ranges::min_element(most, {}, [](const auto& each) {
                              return each.second.share;
                            })->second;
  return scarcest.share < 1 ? std::pair(scarcest, true) : std::pair(nearest, false);
}

Finding too_large(const RenderedRole& role, const std::vector<PoolAccess>& access) {
  ResourceList requests = requests_of(role.pod);
  requests[std::string(kPodsName)] = Quantity::whole(1);
  const auto [scarcest, all_lack_it] = scarcest_of(requests, access);
  const std::string& resource = scarcest.resource;
  const Quantity room = amount_of(scarcest.nodes->room, resource);
  const std::string amount = amount_of(requests, resource).text();
  const std::string asked =
      is_claimed_device(resource) ? amount + " " + resource : resource + " " + amount;
  const Origin origin = role.origin_of(PlacementField::Kind::kRequest, resource);
  const std::string remedy = "add nodes that would hold it";
  if (!all_lack_it) {
    return {fmt::format("it requests {}, and no node that it may use has that together with its "
                        "other requests: the nearest has {} (pool {})",
                        asked, room.text(), scarcest.nodes->pool),
            remedy, origin};
  }
  if (room.is_zero())
    return {fmt::format("it requests {}, and no node that it may use has any", asked), remedy,
            origin};
  return {fmt::format("it requests {}, and the nodes that it may use have at most {} (pool {})",
                      asked, room.text(), scarcest.nodes->pool),
          remedy, origin};
}

Finding shut_out(const RenderedRole& role, const std::vector<PoolAccess>& access,
                 const std::string& opening = "it may use no pool: ") {
  constexpr std::size_t kMostCauses = 4;
  std::map<std::string, std::string> by_pool;
  Origin origin;
  for (const PoolAccess& each : access) {
    const bool taint = each.refusal == Reason::kTaint;
    by_pool.try_emplace(each.nodes->pool,
                        (taint ? "has the taint " : "does not match ") + each.obstacle);
    if (!taint && !origin.source)
      origin = role.origin_of(PlacementField::Kind::kNodeSelector,
                              each.obstacle.substr(0, each.obstacle.find('=')));
  }
  std::vector<std::string> causes;
  for (const auto& [pool, cause] : by_pool | std::views::take(kMostCauses))
    causes.push_back(pool + " " + cause);
  if (by_pool.size() > kMostCauses)
    causes.push_back(fmt::format("and {} more", by_pool.size() - kMostCauses));
  return {opening + joined(causes, ", "), "add nodes that it may use and that would hold it",
          origin};
}

// A request for a device that its nodes lack is seldom the fault, so nodes that have it come first.
Remedies ways_to_fit(const RenderedJob& job, const RenderedRole& role,
                     const Rendering& /*rendering*/) {
  const auto any = [](const EmptyNodeSet&) { return true; };
  Remedies remedies = shrinking_onto(job, role, any);
  const bool is_tainted_out = std::ranges::any_of(role.access, [&](const PoolAccess& each) {
    return each.refusal == Reason::kTaint && each.nodes->has_room_for(requests_of(role.pod));
  });
  const Remedies openings = letting_onto(role, any);
  remedies.insert(
      is_tainted_out && has_device(requests_of(role.pod)) ? remedies.begin() : remedies.end(),
      openings.begin(), openings.end());
  return remedies;
}

// Requires: the role can use no pool, and there is some pool.
Finding why_nothing_fits(const RenderedRole& role, const Autoscaling& autoscaling) {
  for (const VolumeTopology& volume : role.pod.constraints.volumes) {
    if (!volume.fault.empty()) return {volume.fault, "correct the claim, or mount another"};
  }
  if (const std::string& fault = role.pod.devices.demand.fault; !fault.empty())
    return {fault, "add what is missing to the inputs, or correct the claim"};
  if (const NodePool* offering = role.withheld_offering) {
    if (const auto barrier = barrier_to(*offering, autoscaling)) {
      return {fmt::format("the NodePool {} can launch no node that would hold it: {}",
                          offering->name, barrier->cause),
              barrier->remedy, offering->origin};
    }
  }
  std::vector<PoolAccess> access = role.access;
  append_to(access, role.withheld);
  const bool may_use_some = std::ranges::count(access, Reason::kTooLarge, &PoolAccess::refusal) > 0;
  std::vector<PoolAccess> roomy = access;
  const ResourceList requests = requests_of(role.pod);
  std::erase_if(roomy, [&](const PoolAccess& each) {
    return each.obstacle.empty() || each.refusal == Reason::kTooLarge ||
           !each.nodes->has_room_for(requests);
  });
  Finding finding = may_use_some ? too_large(role, access) : shut_out(role, access);
  if (may_use_some && !roomy.empty()) {
    // The request is only the symptom if no node that the pod may use has the resource at all.
    const bool is_symptom =
        has_device(requests) && std::ranges::none_of(access, [](const PoolAccess& each) {
          return each.refusal == Reason::kTooLarge && has_device(each.nodes->room);
        });
    if (is_symptom) {
      finding = shut_out(role, roomy, "it may use none of the pools that would hold it: ");
    } else {
      finding.message += shut_out(role, roomy, "; of the pools that would hold it, ").message;
    }
  }
  finding.propose = ways_to_fit;
  return finding;
}

// The requirements that contradict each other. Nothing if a node could meet them all.
std::optional<NodeSelectorTerm> clash_in(const RequirementsByKey& by_key) {
  for (const auto& [key, requirements] : by_key) {
    if (!can_be_met(requirements)) return NodeSelectorTerm{requirements};
  }
  return std::nullopt;
}

// Changes that also get the pod a node come first.
Proposer ways_to_agree(const std::vector<Requirement>& clashing) {
  return [clashing](const RenderedJob&, const RenderedRole& role, const Rendering&) {
    Remedies remedies = letting_onto(role, [](const EmptyNodeSet&) { return true; });
    for (const Requirement& each : clashing) {
      remedies.push_back(editing_pod(
          fmt::format("remove {} from its node affinity", each.text()), role.name,
          [each](PodTemplate& pod) { drop_requirement(pod.constraints.affinity, each); }));
    }
    return remedies;
  };
}

}  // namespace

Findings find_never_fitting(const RenderedJob& job, const Rendering& rendering) {
  Findings findings;
  for (const RenderedRole& role : job.roles) {
    if (!rendering.has_pools() || role.doubt || !role.pools().empty()) continue;
    findings.emplace_back(why_nothing_fits(role, rendering.scenario().autoscaling)).role =
        role.name;
  }
  return findings;
}

Findings find_contradictions(const RenderedJob& job, const Rendering& /*rendering*/) {
  Findings findings;
  for (const RenderedRole& role : job.roles) {
    const NodeConstraints& constraints = role.pod.constraints;
    const std::vector<NodeSelectorTerm>& terms = constraints.affinity.required;
    const std::vector<RequirementsByKey> alternatives = alternatives_of(constraints);
    const std::optional<NodeSelectorTerm> first = clash_in(alternatives.front());
    if (!first || !std::ranges::all_of(alternatives,
                                       [](const auto& each) { return clash_in(each).has_value(); }))
      continue;
    findings.push_back(
        {.message = "it requires " + first->text() + ", which no node can meet",
         .remedy = "drop all but one of them",
         .origin = role.origin_of(PlacementField::Kind::kAffinity, terms.front().text()),
         .role = role.name,
         .propose = ways_to_agree(first->expressions)});
  }
  return findings;
}

}  // namespace muster
