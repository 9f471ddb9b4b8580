#include "scheduler/yunikorn/allocation/node_policies.hpp"

#include <algorithm>

namespace muster::yunikorn {

NodeSorting::NodeSorting(const Cluster& cluster, const Reservations& reservations)
    : YuniKornPolicy(cluster, reservations),
      packs_(config_in(cluster.catalog().settings()).packs_nodes) {
  for (const auto& [name, weight] : config_in(cluster.catalog().settings()).node_weights) {
    const ResourceId resource = cluster.catalog().resources().find(name);
    if (resource != kNoResource && weight > 0) weights_.emplace_back(resource, weight);
  }
}

double NodeSorting::usage(NodeId node) const {
  double sum = 0;
  double all = 0;
  for (const auto& [resource, weight] : weights_) {
    const ResourceUse load{table().requested(node, resource), table().allocatable(node, resource)};
    if (load.allocatable == 0) continue;
    sum += weight * load.share();
    all += weight;
  }
  return all == 0 ? 0 : sum / all;
}

void NodeSorting::rate(const PodClass& cls, std::span<const NodeId> nodes,
                       std::span<Score> scores) const {
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const NodeId node = nodes[i];
    if (!table().has_room(node, cls) || is_reserved(node)) {
      scores[i] = kNoFit;
    } else {
      scores[i] = packs_ ? usage(node) : 1 - usage(node);
    }
  }
}

void NodeToReserve::rate(const PodClass& cls, std::span<const NodeId> nodes,
                         std::span<Score> scores) const {
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const NodeId node = nodes[i];
    scores[i] = kNoFit;
    if (is_reserved(node) || !table().could_hold(node, cls)) continue;
    scores[i] = 0;
    for (ResourceId resource = 0; resource < cls.request.size(); ++resource) {
      const std::int64_t idle = table().idle(node, resource);
      scores[i] += idle <= 0 ? 1 : ResourceUse{cls.request[resource], idle}.share();
    }
  }
}

void ReservedRoom::rate(const PodClass& cls, std::span<const NodeId> nodes,
                        std::span<Score> scores) const {
  for (std::size_t i = 0; i < nodes.size(); ++i)
    scores[i] = is_reserved(nodes[i]) && table().has_room(nodes[i], cls) ? 0 : kNoFit;
}

}  // namespace muster::yunikorn
