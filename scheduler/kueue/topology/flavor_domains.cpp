#include "scheduler/kueue/topology/flavor_domains.hpp"

#include <algorithm>
#include <utility>

#include "base/limits.hpp"

namespace muster::kueue {
namespace {

// Bounds the memory of the kept counts, of which each shape has one for every domain.
constexpr std::size_t kMostCountsKept = 1'000'000;

// Whether the node has the flavor's labels, and one for each level.
bool is_of_flavor(const KueueConfig::Flavor& flavor, const NodeKind& kind) {
  return has_labels(kind.labels, flavor.node_labels) &&
         std::ranges::all_of(flavor.levels, [&](const std::string& level) {
           return level == kHostnameLabel || kind.labels.contains(level);
         });
}

const std::string& value_at(const std::string& level, const NodeKind& kind) {
  const auto found = kind.labels.find(level);
  return found != kind.labels.end() ? found->second : kind.name;
}

std::size_t slot_of(auto view_or_ledger) { return static_cast<std::size_t>(view_or_ledger); }

}  // namespace

bool is_usable(const NodeKind& kind) {
  return !kind.cordoned && std::ranges::none_of(kind.taints, [](const Taint& taint) {
    return taint.key == "node.kubernetes.io/not-ready" ||
           taint.key == "node.kubernetes.io/unreachable";
  });
}

bool is_counted_in(const KueueConfig::Flavor& flavor, const NodeKind& kind) {
  return is_of_flavor(flavor, kind) && is_usable(kind);
}

FlavorDomains::FlavorDomains(const Cluster& cluster, Pins& pins, const KueueConfig::Flavor& flavor)
    : nodes_(&cluster.nodes()),
      pins_(&pins),
      flavor_(&flavor),
      ends_with_hosts_(flavor.ends_with_hosts()),
      resources_(cluster.catalog().resources().size()),
      tree_(cluster.nodes(), [](NodeId) { return std::nullopt; }),
      spare_on_node_(resources_),
      spare_(resources_),
      ledgers_{Table<PinId>(resources_), Table<PinId>(resources_)} {}

void FlavorDomains::charge(Ledger ledger, PinId pin, const std::vector<ResourceNeed>& needs,
                           int count) {
  for (const auto& [resource, amount] : needs)
    ledgers_[slot_of(ledger)].add(pin, resource, amount * count);
  if (const DomainId leaf = domain_of(pin); leaf != kNo<DomainId>)
    note_change(leaf, ledger == Ledger::kAssumed);
}

FlavorDomains::News FlavorDomains::take_news() {
  if (seen_ != ChangeLog::kStart) catch_up();
  return std::exchange(news_, {});
}

void FlavorDomains::catch_up() {
  const ChangeLog& changes = nodes_->changes();
  if (!needs_new_tree_ && changes.reaches(seen_)) {
    changes.since(seen_, [&](NodeId node) { look_at(node); });
  } else if (!needs_new_tree_) {
    for (const NodeId node : nodes_->slots()) look_at(node);
  }
  if (needs_new_tree_) rebuild();
  seen_ = changes.end();
}

void FlavorDomains::rebuild() {
  rooms_by_address_.clear();
  rooms_.clear();
  tree_ = DomainTree::by_labels(*nodes_, flavor_->levels,
                                [&](const NodeKind& kind) { return is_of_flavor(*flavor_, kind); });
  seen_nodes_.clear();
  leaves_.clear();
  leaves_.resize(tree_.size());
  domains_.clear();
  spare_on_node_.clear();
  spare_.clear();
  const News news = news_;
  for (const NodeId node : tree_[DomainTree::kRoot].nodes) {
    Leaf& leaf = leaves_[tree_.lowest_of(node)];
    leaf.key = node;
    leaf.is_named = !nodes_->kinds()[nodes_->kind_of(node)].name.empty();
  }
  for (const NodeId node : nodes_->slots()) look_at(node);
  news_ = news;
  needs_new_tree_ = false;
}

void FlavorDomains::look_at(NodeId node) {
  SeenNode& seen = seen_nodes_.grown_to(node);
  if (seen.kind == nodes_->kind_of(node) && seen.sequence == nodes_->sequence_of(node)) {
    if (seen.leaf != kNo<DomainId>) count_spare(node, true);
    return;
  }
  if (seen.leaf != kNo<DomainId>) detach(node);
  seen = {nodes_->sequence_of(node), nodes_->kind_of(node)};
  if (seen.kind != NodeTable::kVacant && is_counted_in(*flavor_, nodes_->kinds()[seen.kind]))
    attach(node);
}

void FlavorDomains::attach(NodeId node) {
  news_.nodes_changed = true;
  const std::optional<DomainId> id = leaf_for(node);
  needs_new_tree_ |= !id;
  if (!id) return;
  seen_nodes_[node].leaf = *id;
  Leaf& leaf = leaves_[*id];
  if (leaf.nodes++ == 0) {
    leaf.kind = nodes_->kind_of(node);
    DomainLabels labels;
    for (const std::string& level : flavor_->levels) {
      if (!ends_with_hosts_)
        labels.emplace_back(level, value_at(level, nodes_->kinds()[leaf.kind]));
    }
    leaf.pin = ends_with_hosts_ ? pins_->of_node(node) : pins_->of_labels(labels, *nodes_);
    domains_.grown_to(leaf.pin) = id;
  }
  count_spare(node, true);
}

void FlavorDomains::detach(NodeId node) {
  news_.nodes_changed = true;
  count_spare(node, false);
  Leaf& leaf = leaves_[seen_nodes_[node].leaf];
  if (--leaf.nodes == 0) domains_[leaf.pin].reset();
}

std::optional<DomainId> FlavorDomains::leaf_for(NodeId node) const {
  const NodeKind& kind = nodes_->kinds()[nodes_->kind_of(node)];
  DomainId at = DomainTree::kRoot;
  for (const std::string& level : flavor_->levels) {
    const std::vector<DomainId>& children = tree_[at].children;
    if (level == kHostnameLabel && kind.name.empty()) {
      // A pool's node takes its own place, or else that of one that has left the same rack.
      const auto is_free = [&](DomainId id) {
        return tree_[id].parent == at && leaves_[id].nodes == 0 && !leaves_[id].is_named;
      };
      const DomainId own = tree_.lowest_of(node);
      if (own != kNo<DomainId> && is_free(own)) return own;
      const auto other = std::ranges::find_if(children, is_free);
      return other != children.end() ? std::optional(*other) : std::nullopt;
    }
    const auto name_of = [&](DomainId id) -> const std::string& { return tree_[id].name; };
    const auto child = std::ranges::lower_bound(children, value_at(level, kind), {}, name_of);
    if (child == children.end() || name_of(*child) != value_at(level, kind)) return std::nullopt;
    at = *child;
  }
  return at;
}

void FlavorDomains::count_spare(NodeId node, bool is_there) {
  const DomainId leaf = seen_nodes_[node].leaf;
  bool changed = false;
  for (ResourceId resource = 0; resource < resources_; ++resource) {
    const std::int64_t spare =
        is_there ? nodes_->idle(node, resource) + pins_->requested(node, resource) : 0;
    const std::int64_t change = spare - spare_on_node_.at(node, resource);
    if (change == 0) continue;
    changed = true;
    news_.pod_left |= change > 0;
    spare_on_node_.add(node, resource, change);
    spare_.add(leaf, resource, change);
  }
  if (changed) note_change(leaf, true);
}

void FlavorDomains::note_change(DomainId leaf, bool in_both_views) {
  changes_[slot_of(View::kNow)].record(leaves_[leaf].key, {});
  if (in_both_views) changes_[slot_of(View::kEmpty)].record(leaves_[leaf].key, {});
}

bool FlavorDomains::has_room(PinId pin, const std::vector<ResourceNeed>& needs, int count) const {
  const DomainId leaf = domain_of(pin);
  return leaf != kNo<DomainId> && std::ranges::all_of(needs, [&](const ResourceNeed& need) {
           return need.resource == kPods ||
                  need.amount * count <=
                      spare_.at(leaf, need.resource) -
                          ledgers_[slot_of(Ledger::kAssigned)].at(pin, need.resource);
         });
}

FlavorDomains::ShapeRooms& FlavorDomains::rooms_of(const GangShape& shape) {
  if (const auto known = rooms_by_address_.find(&shape); known != rooms_by_address_.end())
    return *known->second;
  if (!rooms_.contains(shape) && rooms_.size() * tree_.size() > kMostCountsKept) {
    rooms_by_address_.clear();
    rooms_.clear();
  }
  return *(rooms_by_address_[&shape] = &rooms_[shape]);
}

GangRoom& FlavorDomains::room_for(const GangShape& shape, const std::vector<SliceLayer>& layers,
                                  View view) {
  ShapeRooms& rooms = rooms_of(shape);
  KeptRoom& kept = rooms.by_view[slot_of(view)];
  GangRoom& room =
      kept.room ? *kept.room : kept.room.emplace(tree_, layers, !shape.leader_needs.empty());
  const auto recount = [&](NodeId key) {
    const DomainId leaf = tree_.lowest_of(key);
    std::optional<bool>& allowed = rooms.allowed.grown_to(leaves_[leaf].kind);
    if (!allowed) allowed = allows(shape, leaves_[leaf].kind);
    room.set(leaf, *allowed ? count(leaf, shape, view) : GangRoom::Counts());
  };
  const ChangeLog& changes = changes_[slot_of(view)];
  if (changes.reaches(kept.seen)) {
    changes.since(kept.seen, recount);
  } else {
    for (const NodeId node : tree_[DomainTree::kRoot].nodes) recount(node);
  }
  kept.seen = changes.end();
  return room;
}

GangRoom FlavorDomains::room_within(DomainId domain, const GangShape& shape,
                                    const std::vector<SliceLayer>& layers) const {
  GangRoom room(tree_, layers, !shape.leader_needs.empty());
  for (const NodeId node : tree_[domain].nodes) {
    const DomainId leaf = tree_.lowest_of(node);
    if (allows(shape, leaves_[leaf].kind)) room.set(leaf, count(leaf, shape, View::kNow));
  }
  return room;
}

// Kueue looks at taints and selectors only if the lowest level is the node.
bool FlavorDomains::allows(const GangShape& shape, KindId id) const {
  const NodeKind& kind = nodes_->kinds()[id];
  return !ends_with_hosts_ || (flavor_->is_tolerated(kind.taints, shape.constraints) &&
                               shape.constraints.selects(kind.name, kind.labels));
}

GangRoom::Counts FlavorDomains::count(DomainId leaf, const GangShape& shape, View view) const {
  const PinId pin = leaves_[leaf].pin;
  const auto free = [&](ResourceId resource) {
    return spare_.at(leaf, resource) - ledgers_[slot_of(Ledger::kAssumed)].at(pin, resource) -
           (view == View::kNow ? ledgers_[slot_of(Ledger::kAssigned)].at(pin, resource) : 0);
  };
  const auto pods_beside = [&](std::span<const ResourceNeed> taken) {
    std::int64_t pods = limits::kPodsPerJob;
    for (const auto& [resource, amount] : shape.needs) {
      const auto own = std::ranges::find(taken, resource, &ResourceNeed::resource);
      const std::int64_t left = free(resource) - (own != taken.end() ? own->amount : 0);
      if (left < amount) return 0;
      pods = std::min(pods, left / amount);
    }
    return static_cast<int>(pods);
  };
  const int pods = pods_beside({});
  const bool holds_leader = !shape.leader_needs.empty() &&
                            std::ranges::all_of(shape.leader_needs, [&](const ResourceNeed& need) {
                              return need.amount <= free(need.resource);
                            });
  return {.pods = pods,
          .pods_with_leader = holds_leader ? pods_beside(shape.leader_needs) : pods,
          .holds_leader = holds_leader};
}

}  // namespace muster::kueue
