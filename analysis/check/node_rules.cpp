#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "analysis/check/rules.hpp"
#include "base/maps.hpp"
#include "base/text.hpp"
#include "models/cloud/launch_barrier.hpp"
#include "models/kube/node_needs.hpp"

namespace muster {
namespace {

bool has_gpu(const ResourceList& resources) {
  return std::ranges::any_of(resources, [](const auto& entry) {
    const bool is_gpu =
        entry.first.find("gpu") != std::string::npos || entry.first.starts_with("nvidia.com/");
    return is_gpu && !entry.second.is_zero();
  });
}

// The names of the pools that the role can use and for which `wanted` holds.
template <typename Wanted>
std::string usable_pools(const RenderedRole& role, Wanted wanted) {
  std::set<std::string> names;
  for (const PoolAccess& each : role.access) {
    if (each.pods > 0 && wanted(*each.nodes)) names.insert(each.nodes->pool);
  }
  return joined({names.begin(), names.end()}, ", ");
}

Origin origin_of(const RenderedRole& role, PlacementField::Kind kind, const std::string& subject) {
  return role.provenance.source_of({kind, subject}).origin;
}

// A finding that a role can use the wrong nodes points at the toleration that lets it, if one does.
template <typename Wanted>
Finding blaming_toleration(Finding finding, const RenderedRole& role, Wanted wanted) {
  for (const PoolAccess& each : role.access) {
    if (each.pods == 0 || !wanted(*each.nodes)) continue;
    for (const Toleration& toleration : role.pod.constraints.tolerations) {
      const auto lifts = [&](const Taint& taint) {
        return taint.effect != TaintEffect::kPreferNoSchedule && toleration.tolerates(taint);
      };
      if (std::ranges::none_of(each.nodes->kind.taints, lifts)) continue;
      finding.origin = origin_of(role, PlacementField::Kind::kToleration, toleration.text());
      finding.remedy =
          "remove its toleration " + toleration.text() + ", or select other nodes for it";
      return finding;
    }
  }
  return finding;
}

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
  const std::string asked = fmt::format("{} {}", resource, amount_of(requests, resource).text());
  const Origin origin = origin_of(role, PlacementField::Kind::kRequest, resource);
  const std::string remedy =
      room.is_zero() ? "let it onto such nodes with a toleration or selector, or add some"
                     : fmt::format("lower it to {}, or add larger nodes", room.text());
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

Finding shut_out(const RenderedRole& role, const std::vector<PoolAccess>& access) {
  constexpr std::size_t kMostCauses = 4;
  std::map<std::string, std::string> by_pool;
  Origin origin;
  for (const PoolAccess& each : access) {
    const bool taint = each.refusal == Reason::kTaint;
    by_pool.try_emplace(each.nodes->pool,
                        (taint ? "has the taint " : "does not match ") + each.obstacle);
    if (!taint && !origin.source)
      origin = origin_of(role, PlacementField::Kind::kNodeSelector,
                         each.obstacle.substr(0, each.obstacle.find('=')));
  }
  std::vector<std::string> causes;
  for (const auto& [pool, cause] : by_pool | std::views::take(kMostCauses))
    causes.push_back(pool + " " + cause);
  if (by_pool.size() > kMostCauses)
    causes.push_back(fmt::format("and {} more", by_pool.size() - kMostCauses));
  return {"it may use no pool: " + joined(causes, ", "),
          "add a toleration, or correct the selector", origin};
}

// Requires: the role can use no pool, and there is some pool.
Finding why_nothing_fits(const RenderedRole& role, const Autoscaling& autoscaling) {
  for (const VolumeTopology& volume : role.pod.constraints.volumes) {
    if (!volume.fault.empty()) return {volume.fault, "correct the claim, or mount another"};
  }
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
  return may_use_some ? too_large(role, access) : shut_out(role, access);
}

// The requirements that contradict each other. Nothing if a node could meet them all.
std::optional<NodeSelectorTerm> clash_in(const RequirementsByKey& by_key) {
  for (const auto& [key, requirements] : by_key) {
    if (!can_be_met(requirements)) return NodeSelectorTerm{requirements};
  }
  return std::nullopt;
}

// Kubernetes and its autoscalers put these on nodes as they go.
bool is_passing_taint(const std::string& key) {
  return key.empty() || key.starts_with("node.kubernetes.io/") ||
         key.starts_with("node.cloudprovider.") || key.starts_with("karpenter.sh/disrupt") ||
         key.ends_with("ClusterAutoscaler");
}

// Whether a toleration is added automatically with a resource request, in case its nodes are
// tainted. The user cannot remove such a toleration by itself.
bool is_automatic(const SettingSource& source) {
  return source.setting == "admission" || source.setting == "accelerator" ||
         source.setting == "add-tolerations-for-extended-resources";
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

// Applies only to a job that survives the loss of a worker. Otherwise, keeping one pod off spot
// nodes gains little.
Findings find_drivers_on_spot(const RenderedJob& job, const Rendering& /*rendering*/) {
  const auto replaced = [](const Role& role) {
    return role.on_loss.if_deleted == LossAction::kReplace;
  };
  const bool survives_workers = std::ranges::any_of(job.roles, [&](const Role& role) {
    return role.kind == RoleKind::kWorker && replaced(role);
  });
  Findings findings;
  for (const RenderedRole& role : job.roles) {
    if (!survives_workers || role.kind != RoleKind::kCoordinator || replaced(role)) continue;
    const auto is_spot = [](const EmptyNodeSet& nodes) { return nodes.spot; };
    const std::string pools = usable_pools(role, is_spot);
    if (pools.empty()) continue;
    findings.push_back(blaming_toleration(
        {.message = fmt::format(
             "it can land on spot nodes ({}), and the job's work is lost with it", pools),
         .remedy = "select on-demand nodes for it, or taint the spot nodes",
         .role = role.name},
        role, is_spot));
  }
  return findings;
}

Findings find_unused_tolerations(const RenderedJob& job, const Rendering& rendering) {
  std::set<Taint> taints;
  for (const EmptyNodeSet& nodes : rendering.nodes())
    taints.insert(nodes.kind.taints.begin(), nodes.kind.taints.end());
  for (const ScriptedEvent& event : rendering.scenario().events) taints.insert(event.taint);
  Findings findings;
  for (const RenderedRole& role : job.roles) {
    for (const Toleration& toleration : role.pod.constraints.tolerations) {
      const SettingSource source =
          role.provenance.source_of({PlacementField::Kind::kToleration, toleration.text()});
      if (role.access.empty() || is_passing_taint(toleration.key) || is_automatic(source) ||
          std::ranges::any_of(taints,
                              [&](const Taint& each) { return toleration.tolerates(each); }))
        continue;
      const auto near = std::ranges::find_if(taints, [&](const Taint& each) {
        return each.key == toleration.key || typo_for(toleration.key, {each.key});
      });
      findings.push_back({fmt::format("its toleration {} matches no taint", toleration.text()),
                          near == taints.end()
                              ? "remove it, or taint the nodes that it is meant for"
                              : "did you mean " + near->text() + "?",
                          source.origin, role.name, toleration.text()});
    }
  }
  return findings;
}

Findings find_cpu_pods_on_gpu_nodes(const RenderedJob& job, const Rendering& /*rendering*/) {
  Findings findings;
  for (const RenderedRole& role : job.roles) {
    if (has_gpu(requests_of(role.pod))) continue;
    const auto has_gpus = [](const EmptyNodeSet& nodes) { return has_gpu(nodes.room); };
    const std::string pools = usable_pools(role, has_gpus);
    if (pools.empty()) continue;
    findings.push_back(blaming_toleration(
        {.message =
             fmt::format("it asks for no GPU, and can take the CPUs of GPU nodes ({})", pools),
         .remedy = "taint those nodes, and let only pods with a GPU tolerate it",
         .role = role.name},
        role, has_gpus));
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
        {"it requires " + first->text() + ", which no node can meet", "drop one of them",
         origin_of(role, PlacementField::Kind::kAffinity, terms.front().text()), role.name});
  }
  return findings;
}

}  // namespace muster
