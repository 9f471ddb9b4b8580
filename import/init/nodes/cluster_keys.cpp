#include "import/init/nodes/cluster_keys.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/maps.hpp"
#include "base/text.hpp"
#include "import/cloud/seen_nodes.hpp"
#include "import/dumps/job_times.hpp"
#include "models/cloud/instance_type.hpp"

namespace muster::init {
namespace {

bool is_karpenters(const InferredPool& pool) { return !pool.node_pool.empty(); }

// The provider of all nodes, or none.
Provider common_provider(const InferredCluster& cluster) {
  std::set<Provider> providers;
  for (const NodePool& offering : cluster.known->pools) providers.insert(offering.provider);
  for (const InferredPool& each : cluster.pools) {
    if (!each.nodes.empty() && (!is_karpenters(each) || cluster.known->pools.empty()))
      providers.insert(each.pool.provider);
  }
  return providers.size() == 1 ? *providers.begin() : Provider::kNone;
}

void add_cloud(const InferredCluster& cluster, bool has_karpenter, YamlNode& scenario) {
  YamlNode cloud;
  for (const auto& [name, each] : kProviders) {
    if (each == common_provider(cluster)) cloud.add("provider", std::string(name));
  }
  if (has_karpenter) {
    append_to(cloud.items, cloud_seen_in(cluster.dump->of_kind("Node")).items);
    cloud.remark = "What the nodes showed of the zones and types that Karpenter launches.";
    cloud.guess = fmt::format(
        "Its nodes cost the list prices of {}. Give your own as cloud.catalog, and any savings "
        "plans as commitments.",
        kListPricesOf);
  }
  scenario.add_unless_empty("cloud", std::move(cloud));
}

void add_provision_delay(const ClusterDump& dump, YamlNode& scenario) {
  std::vector<Millis> delays;
  for (const Value* claim : dump.of_kind(kNodeClaims.kind)) {
    const std::optional<Millis> created = time_in((*claim)["metadata"], "creationTimestamp");
    for (const Value& condition : (*claim)["status"]["conditions"].list()) {
      if (condition["type"].text != "Initialized" || condition["status"].text != "True") continue;
      const std::optional<Millis> ready = time_in(condition, "lastTransitionTime");
      if (created && ready && *ready >= *created) delays.push_back(*ready - *created);
    }
  }
  if (delays.empty()) return;
  std::ranges::sort(delays);
  scenario.at("karpenter")
      .add("provisionDelay", format_duration(delays[delays.size() / 2]))
      .remark = "The median of " + counted(std::ssize(delays), "NodeClaim") +
                ", from creation to Initialized.";
}

void add_pools(const InferredCluster& cluster, bool has_karpenter, YamlNode& scenario) {
  YamlNode pools = YamlNode::list();
  for (const InferredPool& each : cluster.pools) {
    if (!is_karpenters(each)) pools.items.push_back(yaml_of(each, cluster.is_replay));
  }
  pools.remark = "A pool with a count is held at that size.";
  if (has_karpenter)
    add_sentence(pools.remark, "Karpenter launches its own nodes, by the NodePools below.");
  if (const auto& empty = cluster.empty_node_groups; !empty.empty())
    pools.guess = "These node groups have no node in the dump: " +
                  joined({empty.begin(), empty.end()}, ", ") + ".";
  const auto is_scaled = [](const InferredPool& each) { return each.bounds.has_value(); };
  if (!has_karpenter && std::ranges::any_of(cluster.pools, is_scaled))
    scenario.add("autoscaler", "cluster-autoscaler").guess = "It has its default flags.";
  scenario.add_unless_empty("nodePools", std::move(pools));
}

}  // namespace

void add_cluster(const InferredCluster& cluster, YamlNode& scenario) {
  const bool has_karpenter = !cluster.known->autoscaling.karpenter.pools.empty() ||
                             std::ranges::any_of(cluster.pools, is_karpenters);
  scenario.add("currency", "USD");
  add_cloud(cluster, has_karpenter, scenario);
  if (has_karpenter) add_provision_delay(*cluster.dump, scenario);
  add_pools(cluster, has_karpenter, scenario);
  const auto is_karpenters_spot = [](const InferredPool& each) {
    return is_karpenters(each) && each.pool.spot;
  };
  if (std::ranges::any_of(cluster.known->pools, &NodePool::is_spot) ||
      std::ranges::any_of(cluster.pools, is_karpenters_spot)) {
    YamlNode market = guessed_losses(common_provider(cluster), cluster.is_replay);
    market.add("name", "karpenter-spot");
    scenario.add("markets", YamlNode::list({std::move(market)}));
  }
}

}  // namespace muster::init
