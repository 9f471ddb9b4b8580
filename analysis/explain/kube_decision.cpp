#include "analysis/explain/kube_decision.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "scheduler/kube/placement/preemption.hpp"

namespace muster {
namespace {

using Histogram = std::map<std::string, int>;

std::string_view kube_wording(Reason reason) {
  switch (reason) {
    case Reason::kCordoned:
      return "node(s) were unschedulable";
    case Reason::kTaint:
      return "node(s) had untolerated taint(s)";
    case Reason::kPorts:
      return "node(s) didn't have free ports for the requested pod ports";
    case Reason::kSpread:
      return "node(s) didn't match pod topology spread constraints";
    case Reason::kSpreadKey:
      return "node(s) didn't match pod topology spread constraints (missing required label)";
    case Reason::kPodAffinity:
      return "node(s) didn't match pod affinity rules";
    case Reason::kAntiAffinity:
      return "node(s) didn't match pod anti-affinity rules";
    case Reason::kOthersAntiAffinity:
      return "node(s) didn't satisfy existing pods anti-affinity rules";
    default:
      return "node(s) didn't match Pod's node affinity/selector";
  }
}

std::string kube_wording(const VolumeTopology& volume) {
  const std::string claim = fmt::format(R"(persistentvolumeclaim "{}")", volume.claim);
  const std::string missing = fmt::format(R"(persistentvolume "{}")", volume.missing_volume);
  switch (volume.check) {
    case VolumeCheck::kClaimExists:
      return claim + " not found";
    case VolumeCheck::kEphemeralClaimExists:
      return "waiting for ephemeral volume controller to create the " + claim;
    case VolumeCheck::kClaimNotLost:
      return claim + " bound to non-existent " + missing;
    case VolumeCheck::kClaimNotDeleted:
      return claim + " is being deleted";
    case VolumeCheck::kClaimBound:
      return "pod has unbound immediate PersistentVolumeClaims";
    case VolumeCheck::kVolumeExists:
      return missing + " not found";
    case VolumeCheck::kClaimNotInUse:
      return "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode "
             "already in-use by another pod";
    case VolumeCheck::kCanBind:
      return "node(s) didn't find available persistent volumes to bind";
    case VolumeCheck::kZoneLabels:
      return "node(s) had no available volume zone";
    case VolumeCheck::kNodeAffinity:
      break;
  }
  return "node(s) didn't match PersistentVolume's node affinity";
}

// The volume for which kube-scheduler refuses the pod before it looks at a node, or null.
const VolumeTopology* refused_outright(const NodeConstraints& constraints) {
  const auto first = std::ranges::min_element(constraints.volumes, {}, &VolumeTopology::check);
  return first != constraints.volumes.end() && first->check < VolumeCheck::kClaimNotInUse ? &*first
                                                                                          : nullptr;
}

// VolumeBinding gives both of its reasons for one node.
void count_volume_rejection(const NodeConstraints& constraints, const NodeKind& node,
                            Histogram& histogram) {
  const VolumeTopology* first = constraints.volume_out_of_reach(node.name, node.labels);
  ++histogram[kube_wording(*first)];
  if (first->check != VolumeCheck::kNodeAffinity) return;
  const auto unbound = std::ranges::find_if(constraints.volumes, [&](const VolumeTopology& each) {
    return each.check == VolumeCheck::kCanBind && !each.allows(node.name, node.labels);
  });
  if (unbound != constraints.volumes.end()) ++histogram[kube_wording(*unbound)];
}

std::string histogram_text(const Histogram& histogram, std::size_t nodes) {
  std::vector<std::string> entries;
  for (const auto& [reason, count] : histogram)
    entries.push_back(fmt::format("{} {}", count, reason));
  std::ranges::sort(entries);
  return fmt::format("0/{} nodes are available: {}.", nodes, joined(entries, ", "));
}

// Where every required term names its nodes, kube-scheduler does not look at any other.
bool is_passed_over(const std::string& node, const NodeAffinity& affinity) {
  return !affinity.required.empty() &&
         std::ranges::all_of(affinity.required, [&](const NodeSelectorTerm& term) {
           return std::ranges::any_of(term.fields, [&](const Requirement& field) {
             return field.op == Requirement::Operator::kIn && !field.accepts(&node);
           });
         });
}

class FirstAttempt {
 public:
  FirstAttempt(PodId pod, const RunState& world)
      : world_(&world), cluster_(world.cluster), id_(cluster_[pod].cls) {
    if (cluster_[pod].nominated != kNo<NodeId>) cluster_.nominate(pod, kNo<NodeId>);
  }

  KubeDecision decide() {
    KubeDecision decision;
    std::vector<RatedNode> nodes = chooser_.feasible_nodes(id_);
    const Preference most = add_preferences(nodes, policy_.weights(cls()));
    const Score top = nodes.empty() ? 0 : std::ranges::max(nodes, {}, &RatedNode::score).score;
    for (const RatedNode& each : nodes) {
      const std::string name = world_->machines[each.node].name();
      decision.feasible.push_back(name);
      if (each.score == top) decision.best.push_back(name);
      if (nodes.size() < 2) continue;
      decision.scores[name] = static_cast<int>(each.score);
      decision.plugin_scores[name] = scores_by_plugin(each, most);
    }
    std::ranges::sort(decision.feasible);
    std::ranges::sort(decision.best);
    if (nodes.empty()) explain_failure(decision);
    return decision;
  }

 private:
  [[nodiscard]] const PodClass& cls() const { return cluster_.catalog()[id_]; }

  [[nodiscard]] Histogram scores_by_plugin(const RatedNode& node, Preference most) const {
    const KubeProfile& profile = policy_.profile(cls());
    return {{"TaintToleration", profile.weights.taints * taint_score(node.preference, most)},
            {"NodeAffinity", profile.weights.node_affinity * affinity_score(node.preference, most)},
            {"NodeResourcesFit", profile.fit_weight * policy_.fit_score(node.node, cls())},
            {"NodeResourcesBalancedAllocation",
             profile.balance_weight * policy_.balance_score(node.node, cls())},
            {"PodTopologySpread", profile.weights.spread * node.spread},
            {"InterPodAffinity", profile.weights.pod_affinity * node.pod_affinity}};
  }

  void explain_failure(KubeDecision& decision) {
    const std::size_t nodes = cluster_.nodes().count();
    if (const VolumeTopology* volume = refused_outright(cls().pod->constraints)) {
      // DynamicResources then finds no state of its own, and its error takes preemption's place.
      decision.message =
          fmt::format("0/{} nodes are available: {}.{}", nodes, kube_wording(*volume),
                      policy_.profile(cls()).preempts ? " not found" : "");
      return;
    }
    const DeviceDemand& devices = cls().pod->devices.demand;
    // A pod whose claim does not exist never enters kube-scheduler's queue, and gets no message.
    if (!devices.fault.empty() && devices.kube_refusal.empty()) return;
    const auto [filters, after_eviction] = count_rejections();
    decision.message = devices.fault.empty() ? histogram_text(filters, nodes)
                                             : fmt::format("0/{} nodes are available: {}.", nodes,
                                                           devices.kube_refusal);
    if (const auto found = kube::PreemptionSearch(cluster_, policy_, chooser_).find(id_)) {
      decision.preemption = {world_->machines[found->node].name()};
      for (const PodId victim : found->victims) {
        decision.preemption->victims.push_back(
            world_->jobs[cluster_[victim].owner.job].qualified_name_of(cluster_[victim]));
      }
      std::ranges::sort(decision.preemption->victims);
    } else if (policy_.profile(cls()).preempts) {
      *decision.message += cls().pod->devices.takes_any() && devices.fault.empty()
                               ? " still not schedulable, preemption: "
                               : " no new claims to deallocate, preemption: ";
      *decision.message += cls().may_preempt ? histogram_text(after_eviction, nodes)
                                             : "not eligible due to preemptionPolicy=Never.";
    }
  }

  [[nodiscard]] const NodeKind& kind_of(NodeId node) const {
    return cluster_.nodes().kinds()[cluster_.nodes().kind_of(node)];
  }

  void count_rejection(const kube::Rejection& rejection, NodeId node, Histogram& histogram) const {
    const ResourceTable& resources = cluster_.catalog().resources();
    if (rejection.reason == Reason::kSharedClaim ||
        (!rejection.lacking.empty() && is_claimed_device(resources.name(rejection.lacking[0])))) {
      ++histogram[cls().pod->devices.demand.is_allocated ? "resourceclaim not available on the node"
                                                         : "cannot allocate all claims"];
      return;
    }
    if (rejection.reason == Reason::kVolume) {
      count_volume_rejection(cls().pod->constraints, kind_of(node), histogram);
    } else if (rejection.lacking.empty()) {
      ++histogram[std::string(kube_wording(rejection.reason))];
    }
    for (const ResourceId resource : rejection.lacking)
      ++histogram[resource == kPods ? "Too many pods" : "Insufficient " + resources.name(resource)];
  }

  // kube-scheduler looks for victims where a claim in use is the obstacle.
  [[nodiscard]] bool eviction_could_help(const kube::Rejection& rejection) const {
    return rejection.eviction_could_help ||
           (rejection.reason == Reason::kVolume &&
            std::ranges::count(cls().pod->constraints.volumes, VolumeCheck::kClaimNotInUse,
                               &VolumeTopology::check) > 0);
  }

  std::pair<Histogram, Histogram> count_rejections() {
    const NodeAffinity& affinity = cls().pod->constraints.affinity;
    kube::NodeFilter filter(cluster_, policy_, chooser_, id_);
    const std::vector<int> allowed = kube::disruptions_allowed(cluster_);
    Histogram filters;
    Histogram after_eviction;
    for (const NodeId node : cluster_.nodes().slots()) {
      if (cluster_.nodes().kind_of(node) == NodeTable::kVacant) continue;
      const kube::Rejection rejection = filter.check(node);
      if (is_passed_over(world_->machines[node].name(), affinity)) {
        ++filters["node(s) didn't satisfy plugin(s) [NodeAffinity]"];
      } else {
        count_rejection(rejection, node, filters);
      }
      if (!eviction_could_help(rejection) || !cls().pod->devices.demand.fault.empty()) {
        ++after_eviction["Preemption is not helpful for scheduling"];
      } else if (const auto obstacle = kube::victims_on(node, filter, allowed, cluster_).obstacle) {
        count_rejection(obstacle, node, after_eviction);
      } else {
        ++after_eviction["No preemption victims found for incoming pod"];
      }
    }
    return {filters, after_eviction};
  }

  const RunState* world_;
  Cluster cluster_;
  ClassId id_;
  kube::KubePolicy policy_{cluster_};
  NodeChooser chooser_{cluster_, policy_};
};

}  // namespace

KubeDecision kube_decision(PodId pod, const RunState& world) {
  return FirstAttempt(pod, world).decide();
}

}  // namespace muster
