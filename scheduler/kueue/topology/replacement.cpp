#include "scheduler/kueue/topology/replacement.hpp"

#include <algorithm>
#include <map>

#include "base/maps.hpp"

namespace muster::kueue {
namespace {

// Looks for room for the pods that one pod set had on the failed node.
class Replacement {
 public:
  // `kept` are the pod set's other nodes, and must all be usable.
  Replacement(FlavorDomains& domains, const DomainUse& lost, const DomainUsage& kept)
      : domains_(&domains), tree_(&domains.tree()), lost_(&lost), kept_(&kept) {}

  [[nodiscard]] std::optional<DomainUsage> find() const {
    const TopologyRequest& request = lost_->set->request;
    std::optional<RequestedTiers> tiers = tiers_of(request, domains_->flavor().levels);
    if (!tiers) return std::nullopt;
    const int pods = lost_->domain.count;
    const auto is_whole = [&](const SliceLayer& layer) { return pods % layer.size == 0; };
    DomainId within = DomainTree::kRoot;
    if (!tiers->layers.empty() && !is_whole(tiers->layers.front())) {
      within = domain_of_broken_slice(
          *std::ranges::find_if_not(tiers->layers | std::views::reverse, is_whole));
      if (within != DomainTree::kRoot) keep_innermost_whole_layer(tiers->layers, pods);
    } else if (request.mode == TopologyMode::kRequired && !kept_->empty()) {
      within = above(kept_->front(), tiers->tier);
    }
    GangShape shape = lost_->set->shape;
    shape.leader_needs.clear();
    GangRoom room = domains_->room_within(within, shape, tiers->layers);
    // Kueue has no level left to go by if a request had only slices, and none of them is whole.
    if (request.mode == TopologyMode::kUnconstrained && tiers->layers.empty() &&
        !request.slices.empty() && !request.says_unconstrained)
      return std::nullopt;
    const bool is_plain = request.mode == TopologyMode::kUnconstrained && tiers->layers.empty();
    const auto shares = place_gang(room, pods, request.mode, is_plain ? 1 : tiers->tier);
    if (!shares || shares->empty()) return std::nullopt;
    DomainUsage found;
    for (const GangShare& share : *shares) {
      found.push_back({lost_->flavor,
                       lost_->set,
                       {lost_->domain.pod_set, domains_->pin_of(share.domain), share.pods}});
    }
    return found;
  }

 private:
  [[nodiscard]] DomainId above(const DomainUse& use, int tier) const {
    return tree_->widest_up_to(tier, domains_->domain_of(use.domain.pin));
  }

  // The domain whose last slice the lost pods would complete, or else the root.
  [[nodiscard]] DomainId domain_of_broken_slice(const SliceLayer& layer) const {
    std::map<DomainId, int> pods;
    for (const DomainUse& use : *kept_) pods[above(use, layer.tier)] += use.domain.count;
    const auto broken = std::ranges::find_if(pods, [&](const auto& entry) {
      return (entry.second + lost_->domain.count) % layer.size == 0;
    });
    return broken != pods.end() ? broken->first : DomainTree::kRoot;
  }

  static void keep_innermost_whole_layer(std::vector<SliceLayer>& layers, int pods) {
    const SliceLayer innermost = layers.back();
    layers.clear();
    if (pods % innermost.size == 0) layers.push_back(innermost);
  }

  FlavorDomains* domains_;
  const DomainTree* tree_;
  const DomainUse* lost_;
  const DomainUsage* kept_;
};

// Adds up the uses of one node, and puts the nodes in the order of their paths.
void merge_uses(DomainUsage& usage, const FlavorDomains& domains) {
  std::map<std::uint32_t, DomainUse> by_rank;
  for (const DomainUse& use : usage) {
    const auto [entry, is_new] =
        by_rank.try_emplace(domains.tree()[domains.domain_of(use.domain.pin)].rank, use);
    if (!is_new) entry->second.domain.count += use.domain.count;
  }
  usage.clear();
  for (const auto& [rank, use] : by_rank) usage.push_back(use);
}

}  // namespace

std::optional<DomainUsage> replace_node(TopologyCache& cache, const DomainUsage& usage,
                                        PinId failed) {
  std::map<std::uint32_t, DomainUsage> by_set;
  for (const DomainUse& use : usage) by_set[use.domain.pod_set].push_back(use);
  DomainUsage all;
  DomainUsage assumed;
  bool is_replaced = true;
  for (auto& [pod_set, kept] : by_set) {
    const auto on_failed =
        std::ranges::find_if(kept, [&](const DomainUse& use) { return use.domain.pin == failed; });
    if (on_failed != kept.end()) {
      const DomainUse lost = *on_failed;
      kept.erase(on_failed);
      FlavorDomains& domains = cache.of(lost.flavor);
      domains.catch_up();
      const bool is_stale = std::ranges::any_of(kept, [&](const DomainUse& use) {
        return domains.domain_of(use.domain.pin) == kNo<DomainId>;
      });
      const auto found = is_stale ? std::nullopt : Replacement(domains, lost, kept).find();
      is_replaced = found.has_value();
      if (!found) break;
      cache.assume(*found, 1);
      append_to(assumed, *found);
      append_to(kept, *found);
      merge_uses(kept, domains);
    }
    append_to(all, kept);
  }
  cache.assume(assumed, -1);
  return is_replaced ? std::optional(std::move(all)) : std::nullopt;
}

}  // namespace muster::kueue
