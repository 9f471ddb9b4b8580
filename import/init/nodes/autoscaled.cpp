#include "import/init/nodes/autoscaled.hpp"

#include <algorithm>

#include "base/maps.hpp"
#include "base/text.hpp"
#include "import/cloud/cluster_autoscaler_status.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/init/synthetic.hpp"
#include "models/cloud/autoscaling.hpp"

namespace muster::init {
namespace {

// With no evidence, a pool may grow to this many times its size, and by at least this many nodes.
constexpr int kGuessedGrowth = 3;
constexpr int kLeastGuessedRoom = 10;

using Pools = std::vector<InferredPool*>;

YamlNode requirement_on(std::string_view key, const std::set<std::string>& values) {
  YamlNode requirement = YamlNode::map("key", YamlNode::text(std::string(key)));
  requirement.add("operator", "In");
  YamlNode& list = requirement.add("values", YamlNode::list());
  for (const std::string& value : values) list.add("", YamlNode::text(value));
  return requirement;
}

YamlNode node_pool_like(const std::string& name, const Pools& pools) {
  std::set<std::string> types;
  std::set<std::string> capacity_types;
  Labels labels = pools.front()->pool.kind.labels;
  for (const InferredPool* each : pools) {
    types.insert(each->pool.label(kInstanceTypeLabel));
    capacity_types.insert(each->pool.spot ? "spot" : "on-demand");
    std::erase_if(labels, [&](const auto& label) {
      return each->pool.label(label.first) != label.second ||
             is_among(label.first, "*kubernetes.io/* karpenter.*/* eks.amazonaws.com/*");
    });
  }
  YamlNode object = YamlNode::object("karpenter.sh/v1", "NodePool", name);
  object.guess =
      "Nodes name this NodePool, and the dump lacks it. It has their types, and no limits.";
  YamlNode& node = object.at("spec").at("template");
  if (!labels.empty()) node.at("metadata").add("labels", YamlNode::of(labels));
  node.at("spec").add("requirements",
                      YamlNode::list({requirement_on(kInstanceTypeLabel, types),
                                      requirement_on(kCapacityTypeLabel, capacity_types)}));
  node.at("spec").add_unless_empty("taints", yaml_of(pools.front()->pool.kind.taints));
  // Of the two policies, this one cannot evict a job that really ran to its end.
  object.at("spec").at("disruption").add("consolidationPolicy", "WhenEmpty");
  return object;
}

bool runs_cluster_autoscaler(const ClusterDump& dump) {
  return std::ranges::any_of(dump.objects, [](const Value& each) {
    const std::string& kind = each["kind"].text;
    if (kind == "Node") {
      return std::ranges::any_of(each["spec"]["taints"].list(), [](const Value& taint) {
        return taint["key"].text.ends_with("ClusterAutoscaler");
      });
    }
    const bool runs =
        kind == "Pod" || (kind == "Deployment" && each["spec"]["replicas"].text != "0");
    return runs && each["metadata"]["name"].text.find("cluster-autoscaler") != std::string::npos;
  });
}

// The providers call a group eks-NAME-ID, gke-CLUSTER-NAME-ID-grp or aks-NAME-ID-vmss. GKE and AKS
// name each node after its group. The result is higher for a surer match, and 0 for none.
std::size_t match_of(const std::string& group, const InferredPool& found) {
  std::string name = group.substr(group.rfind('/') + 1);
  if (name.ends_with("-grp")) name.erase(name.rfind('-'));
  const bool names_a_node = std::ranges::any_of(found.nodes, [&](const std::string& node) {
    return node.starts_with(name + "-") || (name.ends_with("-vmss") && node.starts_with(name));
  });
  if (names_a_node || name == found.node_group) return name.size();
  const bool holds_name =
      ("-" + name + "-").find("-" + found.node_group + "-") != std::string::npos;
  return holds_name ? found.node_group.size() : 0;
}

// The pools of one node group, which differ in type or zone, share its bounds by their sizes.
void share_bounds(const Pools& pools, const NodeGroupBounds& group, std::string guess = "") {
  if (pools.size() > 1) add_sentence(guess, "The pools of one node group share its bounds.");
  std::int64_t nodes = 0;
  for (const InferredPool* each : pools) nodes += each->pool.count;
  std::int64_t before = 0;
  for (InferredPool* each : pools) {
    const std::int64_t after = before + each->pool.count;
    const auto share = [&](int bound) {
      return static_cast<int>(bound * after / nodes - bound * before / nodes);
    };
    each->bounds = {share(group.min), std::max(share(group.min), share(group.max)), guess};
    before = after;
  }
}

bool may_be_in_a_node_group(const InferredPool& found) {
  return !found.pool.kind.labels.contains("node-role.kubernetes.io/control-plane") &&
         std::ranges::none_of(found.pool.kind.taints,
                              [](const Taint& each) { return each.value == "fargate"; });
}

bool could_hold(const InferredPool& found, const PodTemplate& pod) {
  // Karpenter has more types than the dump shows.
  const bool is_large_enough =
      !found.node_pool.empty() || std::ranges::all_of(requests_of(pod), [&](const auto& each) {
        return each.first == "ephemeral-storage" ||
               each.second <= amount_of(found.pool.allocatable, each.first);
      });
  return is_large_enough && pod.constraints.selects("", found.pool.kind.labels);
}

// A batch cluster's node groups are often at zero, and then nothing shows what their nodes are.
void add_pools_for_homeless_pods(std::span<const Workload> workloads, const NodeGroupBounds& empty,
                                 std::vector<InferredPool>& pools) {
  std::map<std::pair<ResourceList, NodeConstraints>, Role> homeless;
  for (const Workload& workload : workloads) {
    for (const JobTemplate& job_template : workload.templates) {
      for (const Role& role : job_template.roles) {
        if (std::ranges::none_of(pools, [&](auto& each) { return could_hold(each, role.pod); }))
          homeless.try_emplace({requests_of(role.pod), role.pod.constraints}, role);
      }
    }
  }
  Workload needs{.templates = {JobTemplate()}};
  for (const auto& [key, role] : homeless) needs.templates.front().roles.push_back(role);
  for (InferredPool& each : pools_for({&needs, 1})) {
    each.pool.name = "guessed-" + each.pool.name;
    each.bounds = {0, empty.max,
                   "Some jobs fit none of the dump's nodes, so this stands for " + empty.name +
                       ". Give it the real instanceType and taints."};
    pools.push_back(std::move(each));
  }
}

}  // namespace

std::vector<YamlNode> leave_to_karpenter(std::vector<InferredPool>& pools,
                                         const std::set<std::string>& known) {
  std::map<std::string, Pools> orphans;
  for (InferredPool& each : pools) {
    const std::string name = each.pool.label(kNodePoolLabel);
    if (name.empty() || (!known.contains(name) && each.pool.label(kInstanceTypeLabel).empty()))
      continue;
    each.node_pool = name;
    if (!known.contains(name)) orphans[name].push_back(&each);
  }
  std::vector<YamlNode> objects;
  objects.reserve(orphans.size());
  for (const auto& [name, own] : orphans) objects.push_back(node_pool_like(name, own));
  return objects;
}

std::vector<std::string> leave_to_cluster_autoscaler(std::vector<InferredPool>& pools,
                                                     const ClusterDump& dump,
                                                     std::span<const Workload> workloads) {
  std::map<std::string, Pools> by_node_group;
  Pools unlabelled;
  for (InferredPool& each : pools) {
    if (!each.node_pool.empty() || !may_be_in_a_node_group(each)) continue;
    (each.node_group.empty() ? unlabelled : by_node_group[each.node_group]).push_back(&each);
  }
  std::vector<NodeGroupBounds> groups;
  for (const Value* each : dump.of_kind("ConfigMap")) append_to(groups, node_groups_in(*each));
  if (groups.empty() && runs_cluster_autoscaler(dump)) {
    for (const auto& [name, own] : by_node_group) {
      for (InferredPool* each : own) {
        const int count = each->pool.count;
        each->bounds = {0, std::max(kGuessedGrowth * count, count + kLeastGuessedRoom),
                        "Cluster Autoscaler runs here, and the dump lacks its ConfigMap " +
                            std::string(kClusterAutoscalerStatus) + ", which has the bounds."};
      }
    }
  }
  // A provider may have one group for each zone of a node group.
  std::map<std::string, NodeGroupBounds> sums;
  std::vector<std::string> unmatched;
  NodeGroupBounds others;
  for (const NodeGroupBounds& group : groups) {
    const auto match = [&](const auto& entry) {
      std::size_t best = 0;
      for (const InferredPool* each : entry.second)
        best = std::max(best, match_of(group.name, *each));
      return best;
    };
    const auto best = std::ranges::max_element(by_node_group, {}, match);
    if (best == by_node_group.end() || match(*best) == 0) {
      unmatched.push_back(group.name.substr(group.name.rfind('/') + 1));
      others.min += group.min;
      others.max += group.max;
      continue;
    }
    sums[best->first].min += group.min;
    sums[best->first].max += group.max;
  }
  for (const auto& [name, sum] : sums) share_bounds(by_node_group[name], sum);
  if (unmatched.empty()) return {};
  const std::string names = joined(unmatched, ", ");
  if (unlabelled.empty()) {
    add_pools_for_homeless_pods(workloads, {names, 0, others.max}, pools);
    return unmatched;
  }
  share_bounds(unlabelled, others,
               "Its nodes name no node group, and are taken for those of " + names + ".");
  return {};
}

}  // namespace muster::init
