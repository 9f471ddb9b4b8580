#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "scheduler/core/placement/eligibility.hpp"
#include "sim/engine/world.hpp"

namespace muster {

// What stands free on the nodes that pods may use. It follows the change log. Nodes that the same
// pods may use share one sum, so a question costs the kinds of pool and not the nodes.
class FreeRoom {
 public:
  // The nodes that would take some pods if they were empty.
  enum class FilterId : std::uint32_t {};
  // The pods that have one filter and the same requests.
  enum class ShapeId : std::uint32_t {};

  struct Shape {
    FilterId filter{};
    const PodClass* cls = nullptr;
    // How many such pods the nodes have room for. It is kept up only for a while after it was
    // last asked for.
    std::int64_t room = 0;
    ChangeLog::Position kept_until = ChangeLog::kStart;
  };

  explicit FreeRoom(const RunState& world);

  // Returns whether anything may have changed. The other functions require it to be up to date.
  bool catch_up();
  [[nodiscard]] ShapeId shape_of(ClassId cls);
  [[nodiscard]] const Shape& operator[](ShapeId id) const { return shapes_[id]; }

  // Both are over the nodes that pass any of the filters. The price is that of the free share of
  // each node's resource, by the hour.
  [[nodiscard]] std::int64_t free(std::span<const FilterId> filters, ResourceId resource) const;
  [[nodiscard]] double price(std::span<const FilterId> filters, ResourceId resource) const;
  // How many such pods the nodes have room for, as their resources are spread now.
  [[nodiscard]] std::int64_t room_for(ShapeId id);

 private:
  enum class SumId : std::uint32_t {};

  // The nodes that pass the same filters.
  struct Sum {
    std::vector<bool> passes;
    Amounts free;
    Eigen::ArrayXd price;

    [[nodiscard]] bool passes_any(std::span<const FilterId> filters) const;
  };

  // A node as it was last counted.
  struct Counted {
    SumId sum = kNo<SumId>;
    KindId kind = NodeTable::kVacant;
    const PoolPlan* pool = nullptr;
  };

  [[nodiscard]] FilterId filter_of(const PodClass& cls);
  [[nodiscard]] bool passes(NodeId node, const PodClass& cls);
  [[nodiscard]] SumId sum_of(const std::vector<bool>& passes);
  void split_sums_by(const PodClass& cls);
  void recount(NodeId node);
  void count(NodeId node, int sign);
  [[nodiscard]] std::span<std::int64_t> free_on(NodeId node);
  [[nodiscard]] std::int64_t room_on(NodeId node, const Shape& shape);

  const RunState* world_;
  const NodeTable* nodes_;
  int resources_;
  EligibilityTable eligibility_;
  ChangeLog::Position seen_ = ChangeLog::kStart;
  IdVector<NodeId, Counted> counted_;
  std::vector<std::int64_t> free_;
  IdVector<SumId, Sum> sums_;
  std::map<std::vector<bool>, SumId> sum_ids_;

  // A pod of each filter. A filter is known by its constraints, and by the sizes of node that hold
  // the pod.
  IdVector<FilterId, const PodClass*> filters_;
  std::map<std::pair<ConstraintsId, std::vector<bool>>, FilterId> filter_ids_;
  std::vector<const Amounts*> sizes_;
  IdVector<ShapeId, Shape> shapes_;
  std::map<std::pair<FilterId, std::vector<std::int64_t>>, ShapeId> shape_ids_;
  std::vector<ShapeId> kept_shapes_;
};

}  // namespace muster
