#include "scheduler/core/topology/gang_room.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace muster {
namespace {

int in_multiples(int pods, int size) { return size == 1 ? pods : pods - pods % size; }

}  // namespace

GangRoom::GangRoom(const DomainTree& tree, std::vector<SliceLayer> layers, bool has_leader)
    : tree_(&tree),
      layers_(std::move(layers)),
      has_leader_(has_leader),
      most_pods_(std::numeric_limits<int>::max() / static_cast<int>(tree.size())),
      stale_(tree[DomainTree::kRoot].tier) {
  if (layers_.empty()) layers_.emplace_back();
  states_.resize(tree.size());
}

int GangRoom::inner_size(int tier) const {
  if (tier >= layers_.front().tier) return 1;
  const auto layer =
      std::ranges::find_if(layers_, [&](const SliceLayer& each) { return each.tier <= tier; });
  return layer == layers_.end() ? 1 : layer->size;
}

void GangRoom::set(DomainId lowest, Counts room) {
  room.pods = std::min(room.pods, most_pods_);
  room.pods_with_leader = std::min(room.pods_with_leader, most_pods_);
  const Counts& old = states_[lowest].counts;
  if (room.pods != old.pods || room.pods_with_leader != old.pods_with_leader ||
      room.holds_leader != old.holds_leader)
    change(lowest, room);
}

void GangRoom::add_up() {
  for (std::vector<DomainId>& of_tier : stale_) {
    for (const DomainId domain : of_tier) {
      states_[domain].is_stale = false;
      change(domain, sum_of_children(domain));
    }
    of_tier.clear();
  }
}

GangRoom::Counts GangRoom::sum_of_children(DomainId domain) const {
  const State& state = states_[domain];
  Counts sum{.pods = state.pods_below, .slices = state.slices_below};
  if (!has_leader_) return {sum.pods, sum.slices, sum.pods, sum.slices};
  const int size = inner_size((*tree_)[domain].tier - 1);
  for (const DomainId id : (*tree_)[domain].children) {
    const Counts& child = states_[id].counts;
    if (!child.holds_leader) continue;
    sum.holds_leader = true;
    const int lost = in_multiples(child.pods, size) - in_multiples(child.pods_with_leader, size);
    sum.pods_with_leader = std::max(sum.pods_with_leader, sum.pods - lost);
    sum.slices_with_leader =
        std::max(sum.slices_with_leader, sum.slices - child.slices + child.slices_with_leader);
  }
  return sum;
}

void GangRoom::change(DomainId id, Counts counts) {
  const Domain& domain = (*tree_)[id];
  if (const auto [tier, size] = layers_.front(); domain.tier == tier) {
    counts.slices = counts.pods / size;
    counts.slices_with_leader = counts.pods_with_leader / size;
  }
  const Entry old_entry = entry_of(id);
  const Counts old = std::exchange(states_[id].counts, counts);
  if (old == counts) return;
  if (const auto kept = by_room_.find(domain.tier); kept != by_room_.end()) {
    auto node = kept->second.extract(old_entry);
    node.value() = entry_of(id);
    kept->second.insert(std::move(node));
  }
  if (domain.parent == DomainTree::kRoot) return;
  State& parent = states_[domain.parent];
  const int size = inner_size(domain.tier);
  parent.pods_below += in_multiples(counts.pods, size) - in_multiples(old.pods, size);
  parent.slices_below += counts.slices - old.slices;
  if (!std::exchange(parent.is_stale, true)) stale_[domain.tier + 1].push_back(domain.parent);
}

GangRoom::Entry GangRoom::entry_of(DomainId domain) const {
  const Counts& counts = states_[domain].counts;
  return {counts.holds_leader, counts.slices_with_leader, counts.pods_with_leader,
          (*tree_)[domain].rank, domain};
}

const std::set<GangRoom::Entry>& GangRoom::by_room(int tier) {
  const auto [kept, is_new] = by_room_.try_emplace(tier);
  if (!is_new) return kept->second;
  for (const DomainId id : tree_->ids()) {
    if (id != DomainTree::kRoot && (*tree_)[id].tier == tier) kept->second.insert(entry_of(id));
  }
  return kept->second;
}

}  // namespace muster
