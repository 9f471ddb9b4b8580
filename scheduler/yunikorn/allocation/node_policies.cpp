#include "scheduler/yunikorn/allocation/node_policies.hpp"

#include <algorithm>
#include <cstdint>

namespace muster::yunikorn {
namespace {

// A Score holds a whole number of 53 bits exactly, which these keys share, the weightiest first.
constexpr int kMeritBits = 33;
constexpr int kTightnessBits = 22;
constexpr int kCoarseMeritBits = kMeritBits - kTightnessBits;
constexpr int kNodeBits = 20;

// A fraction from 0 to 1 as a whole number of so many bits.
std::int64_t as_bits(double fraction, int bits) {
  return static_cast<std::int64_t>(fraction * static_cast<double>((std::int64_t{1} << bits) - 1));
}

Score with_earlier_node_first(std::int64_t key, NodeId node) {
  constexpr std::int64_t kLast = (std::int64_t{1} << kNodeBits) - 1;
  return static_cast<Score>((key << kNodeBits) + std::max<std::int64_t>(0, kLast - index_of(node)));
}

}  // namespace

NodeSorting::NodeSorting(const Cluster& cluster, const Reservations& reservations)
    : YuniKornPolicy(cluster, reservations),
      packs_(config_in(cluster.catalog().settings()).packs_nodes) {
  for (const auto& [name, weight] : config_in(cluster.catalog().settings()).node_weights) {
    const ResourceId resource = cluster.catalog().resources().find(name);
    if (resource != kNoResource && weight > 0) weights_.emplace_back(resource, weight);
  }
}

double NodeSorting::merit(NodeId node) const {
  double sum = 0;
  double all = 0;
  for (const auto& [resource, weight] : weights_) {
    const ResourceUse load{table().requested(node, resource), table().allocatable(node, resource)};
    if (load.allocatable == 0) continue;
    sum += weight * load.share();
    all += weight;
  }
  const double usage = all == 0 ? 0 : sum / all;
  return packs_ ? usage : 1 - usage;
}

void NodeSorting::rate(const PodClass& cls, std::span<const NodeId> nodes,
                       std::span<Score> scores) const {
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const NodeId node = nodes[i];
    if (!table().has_room(node, cls) || is_reserved(node)) {
      scores[i] = kNoFit;
    } else {
      scores[i] = with_earlier_node_first(as_bits(merit(node), kMeritBits), node);
    }
  }
}

void NodeToReserve::rate(const PodClass& cls, std::span<const NodeId> nodes,
                         std::span<Score> scores) const {
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const NodeId node = nodes[i];
    scores[i] = kNoFit;
    if (is_reserved(node) || !table().could_hold(node, cls)) continue;
    double tightness = 0;
    for (ResourceId resource = 0; resource < cls.request.size(); ++resource) {
      const std::int64_t idle = table().idle(node, resource);
      tightness += idle <= 0 ? 1 : ResourceUse{cls.request[resource], idle}.share();
    }
    tightness /= static_cast<double>(cls.request.size());
    scores[i] = with_earlier_node_first((as_bits(tightness, kTightnessBits) << kCoarseMeritBits) +
                                            as_bits(sorting_->merit(node), kCoarseMeritBits),
                                        node);
  }
}

void ReservedRoom::rate(const PodClass& cls, std::span<const NodeId> nodes,
                        std::span<Score> scores) const {
  for (std::size_t i = 0; i < nodes.size(); ++i)
    scores[i] = is_reserved(nodes[i]) && table().has_room(nodes[i], cls) ? 0 : kNoFit;
}

bool passes_predicates(NodeChooser& chooser, NodeId node, ClassId cls, const Catalog& catalog) {
  return chooser.eligibility(node, catalog[cls]).allowed() &&
         (!chooser.checks_inter_pod(cls) ||
          chooser.check_inter_pod(chooser.kept_inter_pod_index(cls), node, catalog[cls]) ==
              Reason::kNone);
}

}  // namespace muster::yunikorn
