#pragma once

#include <utility>
#include <vector>

#include "scheduler/core/placement/node_chooser.hpp"
#include "scheduler/core/placement/node_policy.hpp"
#include "scheduler/yunikorn/allocation/reservations.hpp"
#include "scheduler/yunikorn/details.hpp"

namespace muster::yunikorn {

// YuniKorn runs kube-scheduler's filters and none of its scores, and passes over reserved nodes.
class YuniKornPolicy : public NodePolicy {
 public:
  YuniKornPolicy(const Cluster& cluster, const Reservations& reservations)
      : cluster_(&cluster), reservations_(&reservations) {}

  [[nodiscard]] const PreferenceWeights& weights(const PodClass& /*cls*/) const override {
    return no_weights_;
  }
  [[nodiscard]] bool yields_to(const PodClass& /*cls*/,
                               const PodClass& /*nominee*/) const override {
    return false;
  }

 protected:
  [[nodiscard]] const NodeTable& table() const { return cluster_->nodes(); }
  [[nodiscard]] bool is_reserved(NodeId node) const { return reservations_->is_reserved(node); }

 private:
  const Cluster* cluster_;
  const Reservations* reservations_;
  PreferenceWeights no_weights_{0, 0, 0, 0, 0};
};

// Where a pod goes: the least used node, or under binpacking the most, whatever the pod asks for.
// Equals go by name, and so do the NodeIds of a dump.
class NodeSorting final : public YuniKornPolicy {
 public:
  NodeSorting(const Cluster& cluster, const Reservations& reservations);

  void rate(const PodClass& cls, std::span<const NodeId> nodes,
            std::span<Score> scores) const override;
  // From 0 to 1. The node with the highest is tried first.
  [[nodiscard]] double merit(NodeId node) const;

 private:
  bool packs_;
  std::vector<std::pair<ResourceId, double>> weights_;
};

// Which node a pod reserves: of those that are large enough, the one with the least to spare.
// Equals go as NodeSorting has them.
class NodeToReserve final : public YuniKornPolicy {
 public:
  NodeToReserve(const Cluster& cluster, const Reservations& reservations,
                const NodeSorting& sorting)
      : YuniKornPolicy(cluster, reservations), sorting_(&sorting) {}

  void rate(const PodClass& cls, std::span<const NodeId> nodes,
            std::span<Score> scores) const override;

 private:
  const NodeSorting* sorting_;
};

// Finds the reserved nodes on which a pod would fit. It is used only to report why the pod waits.
class ReservedRoom final : public YuniKornPolicy {
 public:
  using YuniKornPolicy::YuniKornPolicy;

  void rate(const PodClass& cls, std::span<const NodeId> nodes,
            std::span<Score> scores) const override;
};

// Whether the pod passes every filter on the node but that of its resources.
[[nodiscard]] bool passes_predicates(NodeChooser& chooser, NodeId node, ClassId cls,
                                     const Catalog& catalog);

}  // namespace muster::yunikorn
