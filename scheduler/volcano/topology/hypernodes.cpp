#include "scheduler/volcano/topology/hypernodes.hpp"

#include <algorithm>

namespace muster::volcano {
namespace {

// Bounds the memory of the counts of room, each of which has an entry for every node.
constexpr std::size_t kMostCountsKept = 4'000'000;

}  // namespace

HyperNodes::HyperNodes(const Cluster& cluster)
    : cluster_(&cluster),
      list_(&hypernodes_in(cluster.catalog().settings())),
      membership_(*list_),
      eligibility_(cluster.nodes()),
      tree_(tree_of(cluster.nodes(), membership_)) {
  const Catalog& catalog = cluster.catalog();
  for (const auto& [name, weight] : config_in(catalog.settings()).topology.binpack_resources) {
    const ResourceId resource = catalog.resources().find(name);
    if (resource != kNoResource) weights_.emplace_back(resource, weight);
  }
  index_tree();
}

void HyperNodes::index_tree() {
  const NodeTable& nodes = cluster_->nodes();
  const ResourceId resources = cluster_->catalog().resources().size();
  lowest_tier_ = top_tier_ = top_tier_of(tree_, *list_);
  for (const HyperNode& item : list_->items) lowest_tier_ = std::min(lowest_tier_, item.tier);
  allocatable_.setZero(static_cast<Eigen::Index>(tree_.size()), resources);
  releasing_ = charged_ = allocatable_;
  std::ranges::fill(domains_, kNo<DomainId>);
  lasting_ids_.clear();
  std::map<int, std::vector<DomainId>> by_tier;
  for (const DomainId id : tree_.ids()) {
    by_tier[tier_of(id)].push_back(id);
    const int tier = id == DomainTree::kRoot ? -1 : tree_[id].tier;
    const auto next = static_cast<HyperNodeId>(ids_by_name_.size());
    const HyperNodeId lasting =
        ids_by_name_.try_emplace({tier, tree_[id].name}, next).first->second;
    lasting_ids_.add(lasting);
    domains_.grown_to(lasting) = id;
    for (const NodeId node : tree_[id].nodes) {
      for (ResourceId resource = 0; resource < resources; ++resource)
        allocatable_(index_of(id), resource) += nodes.allocatable(node, resource);
    }
  }
  tiers_.clear();
  for (auto& [tier, domains] : by_tier) tiers_.push_back({tier, std::move(domains)});
  lowest_tier_ = std::min(lowest_tier_, tiers_.front().tier);
  requested_.clear();
  for (ResourceId resource = 0; resource < resources; ++resource) {
    requested_.emplace_back(
        nodes, tree_, [&nodes, resource](NodeId node) { return nodes.requested(node, resource); });
  }
  rooms_.clear();
  changed_.clear();
  changes_.clear();
  changes_.resize(tree_.size());
}

template <typename Visit>
void HyperNodes::change_above(NodeId node, Visit change) {
  for (DomainId at = tree_.lowest_of(node); at != kNo<DomainId>; at = tree_[at].parent) {
    if (!std::exchange(changes_[at].is_listed, true)) changed_.push_back(at);
    change(at);
  }
}

void HyperNodes::open() {
  const NodeTable& nodes = cluster_->nodes();
  if (!tree_.is_current(nodes)) {
    tree_ = tree_of(nodes, membership_);
    index_tree();
  }
  if (rooms_.size() * nodes.slot_count() > kMostCountsKept) rooms_.clear();
  for (DomainRoom& each : requested_) each.catch_up();
  for (const DomainId id : changed_) {
    changes_[id] = {};
    charged_.row(index_of(id)).setZero();
    releasing_.row(index_of(id)).setZero();
  }
  changed_.clear();
  for (const NodeId node : cluster_->nodes_with_terminating_pods()) {
    note_eviction(node);
    for (const PodId pod : cluster_->pods_on(node)) {
      if ((*cluster_)[pod].held()) continue;
      change_above(node, [&](DomainId at) {
        releasing_.row(index_of(at)) += cluster_->class_of(pod).request.transpose();
      });
    }
  }
}

void HyperNodes::charge(NodeId node, const PodClass& cls, int sign) {
  change_above(node, [&](DomainId at) {
    for (const auto& [resource, amount] : cls.needs)
      charged_(index_of(at), resource) += sign * amount;
  });
}

void HyperNodes::note_eviction(NodeId node) {
  change_above(node, [&](DomainId at) { changes_[at].is_gaining_room = true; });
}

DomainId HyperNodes::leaf_of(NodeId node) const {
  const DomainId lowest = tree_.lowest_of(node);
  return tier_of(lowest) == lowest_tier_ ? lowest : kNo<DomainId>;
}

DomainId HyperNodes::common_to(DomainId one, DomainId other) const {
  if (one == kNo<DomainId> || other == kNo<DomainId>) return std::min(one, other);
  // A parent's id is below its children's.
  while (one != other) {
    DomainId& later = one > other ? one : other;
    later = tree_[later].parent;
  }
  return one;
}

bool HyperNodes::had_free(DomainId domain, const Amounts& amounts) const {
  const auto row = index_of(domain);
  for (ResourceId resource = 0; resource < amounts.size(); ++resource) {
    const std::int64_t free = allocatable_(row, resource) + releasing_(row, resource) -
                              requested_[static_cast<std::size_t>(resource)][domain];
    if (amounts[resource] > 0 && amounts[resource] > free) return false;
  }
  return true;
}

double HyperNodes::packing(DomainId domain, const Amounts& request) const {
  const auto row = index_of(domain);
  double sum = 0;
  int weights = 0;
  for (const auto& [resource, weight] : weights_) {
    if (request[resource] == 0) continue;
    const std::int64_t used = requested_[static_cast<std::size_t>(resource)][domain] +
                              charged_(row, resource) + request[resource];
    if (used > allocatable_(row, resource)) return 0;
    sum += weight * (static_cast<double>(used) / static_cast<double>(allocatable_(row, resource)));
    weights += weight;
  }
  return weights == 0 ? 0 : sum / weights;
}

const DomainRoom& HyperNodes::room_for(ClassId id) {
  if (const auto known = rooms_.find(id); known != rooms_.end()) {
    known->second.catch_up();
    return known->second;
  }
  const auto room_on = [this, cls = &cluster_->catalog()[id]](NodeId node) -> std::int64_t {
    const NodeTable& nodes = cluster_->nodes();
    if (!nodes.has_room(node, *cls) || !eligibility_.of(*cls)[nodes.kind_of(node)].allowed())
      return 0;
    return pods_that_fit(nodes, node, *cls);
  };
  return rooms_.try_emplace(id, cluster_->nodes(), tree_, room_on).first->second;
}

}  // namespace muster::volcano
