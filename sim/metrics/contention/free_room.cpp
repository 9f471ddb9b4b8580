#include "sim/metrics/contention/free_room.hpp"

#include <algorithm>
#include <limits>
#include <set>

namespace muster {
namespace {

std::vector<std::int64_t> listed(const Amounts& amounts) {
  return {amounts.begin(), amounts.end()};
}

}  // namespace

FreeRoom::FreeRoom(const RunState& world)
    : world_(&world),
      nodes_(&world.cluster.nodes()),
      resources_(world.compiled->resources().size()),
      eligibility_(*nodes_) {}

bool FreeRoom::Sum::passes_any(std::span<const FilterId> filters) const {
  return std::ranges::any_of(filters, [&](FilterId filter) { return passes[index_of(filter)]; });
}

bool FreeRoom::catch_up() {
  const ChangeLog& log = nodes_->changes();
  if (seen_ == log.end()) return false;
  std::erase_if(kept_shapes_, [&](ShapeId id) {
    if (shapes_[id].kept_until >= log.end()) return false;
    shapes_[id].kept_until = ChangeLog::kStart;
    return true;
  });
  counted_.resize(nodes_->slot_count());
  free_.resize(nodes_->slot_count() * resources_);
  if (log.reaches(seen_)) {
    log.since(seen_, [&](NodeId node) { recount(node); });
  } else {
    for (const NodeId node : nodes_->slots()) recount(node);
  }
  seen_ = log.end();
  return true;
}

std::span<std::int64_t> FreeRoom::free_on(NodeId node) {
  return std::span(free_).subspan(std::size_t{index_of(node)} * resources_, resources_);
}

bool FreeRoom::passes(NodeId node, const PodClass& cls) {
  return eligibility_.of(cls)[nodes_->kind_of(node)].allowed() && nodes_->could_hold(node, cls);
}

FreeRoom::SumId FreeRoom::sum_of(const std::vector<bool>& passes) {
  const auto [known, is_new] = sum_ids_.try_emplace(passes);
  if (is_new)
    known->second =
        sums_.add({passes, Amounts::Zero(resources_), Eigen::ArrayXd::Zero(resources_)});
  return known->second;
}

void FreeRoom::recount(NodeId node) {
  count(node, -1);
  Counted& counted = counted_[node];
  const KindId kind = nodes_->kind_of(node);
  if (kind == NodeTable::kVacant) {
    counted = {};
    return;
  }
  if (const PoolPlan* pool = world_->machines[node].plan;
      kind != counted.kind || pool != counted.pool) {
    std::vector<bool> passed;
    for (const PodClass* cls : filters_) passed.push_back(passes(node, *cls));
    counted = {sum_of(passed), kind, pool};
  }
  const std::span<std::int64_t> free = free_on(node);
  for (ResourceId resource = 0; resource < resources_; ++resource)
    free[resource] = std::max<std::int64_t>(0, nodes_->idle(node, resource));
  count(node, 1);
}

void FreeRoom::count(NodeId node, int sign) {
  const Counted& counted = counted_[node];
  if (counted.sum == kNo<SumId>) return;
  Sum& sum = sums_[counted.sum];
  const std::span<const std::int64_t> free = free_on(node);
  for (ResourceId resource = 0; resource < resources_; ++resource) {
    if (free[resource] == 0) continue;
    sum.free[resource] += sign * free[resource];
    sum.price[resource] += counted.pool->price * static_cast<double>(sign * free[resource]) /
                           static_cast<double>(counted.pool->allocatable[resource]);
    // Rounding errors must not outlive the room that they came from.
    if (sum.free[resource] == 0) sum.price[resource] = 0;
  }
  for (const ShapeId id : kept_shapes_) shapes_[id].room += sign * room_on(node, shapes_[id]);
}

std::int64_t FreeRoom::room_on(NodeId node, const Shape& shape) {
  const std::span<const std::int64_t> free = free_on(node);
  const auto is_free = [&](const ResourceNeed& need) { return need.amount <= free[need.resource]; };
  const SumId sum = counted_[node].sum;
  if (sum == kNo<SumId> || !std::ranges::all_of(shape.cls->needs, is_free) ||
      !sums_[sum].passes[index_of(shape.filter)])
    return 0;
  std::int64_t room = std::numeric_limits<int>::max();
  for (const auto& [resource, amount] : shape.cls->needs)
    room = std::min(room, free[resource] / amount);
  return room;
}

// A count from scratch visits every node, so it is kept up until as many nodes have changed.
std::int64_t FreeRoom::room_for(ShapeId id) {
  Shape& shape = shapes_[id];
  if (std::exchange(shape.kept_until, seen_ + nodes_->slot_count()) == ChangeLog::kStart) {
    kept_shapes_.push_back(id);
    shape.room = 0;
    for (const NodeId node : nodes_->slots()) shape.room += room_on(node, shape);
  }
  return shape.room;
}

FreeRoom::ShapeId FreeRoom::shape_of(ClassId id) {
  const PodClass& cls = world_->compiled->catalog()[id];
  const FilterId filter = filter_of(cls);
  const auto [known, is_new] = shape_ids_.try_emplace({filter, listed(cls.request)});
  if (is_new) known->second = shapes_.add({filter, &cls});
  return known->second;
}

FreeRoom::FilterId FreeRoom::filter_of(const PodClass& cls) {
  if (sizes_.empty()) {
    std::set<std::vector<std::int64_t>> seen;
    for (const PoolPlan& pool : world_->compiled->pools()) {
      if (seen.insert(listed(pool.allocatable)).second) sizes_.push_back(&pool.allocatable);
    }
  }
  std::vector<bool> holds;
  holds.reserve(sizes_.size());
  for (const Amounts* size : sizes_) holds.push_back((cls.request <= *size).all());
  const auto [known, is_new] = filter_ids_.try_emplace({cls.constraints, std::move(holds)});
  if (is_new) {
    known->second = filters_.add(&cls);
    split_sums_by(cls);
  }
  return known->second;
}

void FreeRoom::split_sums_by(const PodClass& cls) {
  const IdVector<SumId, Sum> old = std::exchange(sums_, {});
  const std::vector<ShapeId> kept = std::exchange(kept_shapes_, {});
  sum_ids_.clear();
  std::vector<SumId> halves(2 * old.size(), kNo<SumId>);
  for (const NodeId node : counted_.ids()) {
    SumId& sum = counted_[node].sum;
    if (sum == kNo<SumId>) continue;
    const bool passed = passes(node, cls);
    SumId& half = halves[2 * std::size_t{index_of(sum)} + (passed ? 1 : 0)];
    if (half == kNo<SumId>) {
      std::vector<bool> all = old[sum].passes;
      all.push_back(passed);
      half = sum_of(all);
    }
    sum = half;
    count(node, 1);
  }
  kept_shapes_ = kept;
}

std::int64_t FreeRoom::free(std::span<const FilterId> filters, ResourceId resource) const {
  std::int64_t total = 0;
  for (const Sum& sum : sums_) total += sum.passes_any(filters) ? sum.free[resource] : 0;
  return total;
}

double FreeRoom::price(std::span<const FilterId> filters, ResourceId resource) const {
  double total = 0;
  for (const Sum& sum : sums_) total += sum.passes_any(filters) ? sum.price[resource] : 0;
  return total;
}

}  // namespace muster
