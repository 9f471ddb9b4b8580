#include "sim/autoscaling/karpenter/node_claims.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <set>

#include "sim/autoscaling/karpenter/claim_topology.hpp"

namespace muster {

// The NodeClaims of one packing, and what they leave of the NodePools' limits.
class NodeClaimPacker::Batch {
 public:
  Batch(const NodeClaimPacker& packer, ClusterSnapshot& snapshot, const NodeCounts& node_counts)
      : packer_(&packer),
        snapshot_(&snapshot),
        node_counts_(&node_counts),
        remaining_(packer.remaining_limits(node_counts)) {}

  // Packs pods for as long as `goes_on` holds after each. Returns those that were not packed.
  template <typename Condition>
  Demand add_all(Demand demand, Condition goes_on) {
    const Catalog& catalog = snapshot_->cluster().catalog();
    for (bool again = true; std::exchange(again, false);) {
      for (const auto& [cls, pods] : by_size(demand, catalog)) {
        unfilled_.clear();
        for (std::size_t i = 0; i < claims_.size(); ++i)
          unfilled_.emplace(claims_[i].pods.size(), i);
        for (int& left = demand[cls]; left > 0 && add(cls); again = catalog.binding_can_help()) {
          --left;
          if (!goes_on(claims_)) return demand;
        }
      }
    }
    return demand;
  }

  [[nodiscard]] std::vector<NodeClaim>& claims() { return claims_; }

 private:
  // Tries the pod with all its preferences, and then with one fewer at a time.
  bool add(ClassId cls) {
    const std::span<const TopologyRule> rules = snapshot_->topology().rules().of(cls);
    const auto preferences = std::ranges::count_if(
        rules, [](const TopologyRule& rule) { return rule.preference.has_value(); });
    for (TopologyView view{true}; std::cmp_less_equal(view.relaxed, preferences); ++view.relaxed) {
      if ((!rules.empty() && snapshot_->place(cls, view)) || join_any(cls, view) || open(cls, view))
        return true;
    }
    return false;
  }

  // The claim's options that would hold one more pod, whatever its topology.
  [[nodiscard]] OfferingSet options_with(const NodeClaim& claim, ClassId id) const {
    const PodClass& cls = snapshot_->cluster().catalog()[id];
    OfferingSet options = claim.options & claim.offerings->eligible_for(cls);
    options &= claim.offerings->with_expected_memory(cls.request[kMemory]);
    for (const auto& [resource, amount] : cls.needs)
      options &= claim.offerings->with_room(resource, claim.requested[resource] + amount);
    return options;
  }

  bool join_any(ClassId cls, TopologyView view) {
    for (auto entry = unfilled_.begin(); entry != unfilled_.end();) {
      const std::size_t index = entry->second;
      OfferingSet options = options_with(claims_[index], cls);
      if (options.none() || snapshot_->clashes(cls, claims_[index].pods)) {
        entry = unfilled_.erase(entry);
      } else if (choose_domains(claims_[index], options, cls, view, *snapshot_)) {
        unfilled_.erase(entry);
        join(index, cls, std::move(options));
        return true;
      } else {
        ++entry;
      }
    }
    return false;
  }

  void join(std::size_t index, ClassId cls, OfferingSet options) {
    NodeClaim& claim = claims_[index];
    claim.options = std::move(options);
    claim.pods.push_back(cls);
    claim.requested += snapshot_->cluster().catalog()[cls].request;
    unfilled_.emplace(claim.pods.size(), index);
    snapshot_->topology().count_pod(cls, {&claim.first_option().pool->kind, claim.id, true}, 1);
  }

  // The offerings of a NodePool that are to be had, and within its limits.
  [[nodiscard]] OfferingSet launchable(std::size_t node_pool) {
    const Offerings& offerings = packer_->node_pools_[node_pool].offerings;
    const auto [entry, is_new] = obtainable_.try_emplace(node_pool, offerings.pools().size());
    if (is_new) {
      entry->second.set();
      for (const auto& [pool, nodes] : node_counts_->scarce) {
        const std::optional<Place>& place = packer_->places_[pool];
        if (nodes == 0 && place && place->node_pool == node_pool)
          entry->second.reset(place->position);
      }
    }
    OfferingSet options = entry->second;
    for (const auto& [resource, left] : remaining_[node_pool].resources)
      options -= offerings.with_capacity(resource, left + 1);
    return options;
  }

  // Deducts the claim's largest option from the limits, because Karpenter cannot know which option
  // will launch.
  bool open(ClassId cls, TopologyView view) {
    for (std::size_t node_pool = 0; node_pool < remaining_.size(); ++node_pool) {
      const Offerings& offerings = packer_->node_pools_[node_pool].offerings;
      Limits& limits = remaining_[node_pool];
      if (limits.nodes <= 0) continue;
      NodeClaim claim{.offerings = &offerings,
                      .options = launchable(node_pool),
                      .requested = Amounts::Zero(packer_->compiled_->resources().size()),
                      .id = snapshot_->new_node_id()};
      OfferingSet options = options_with(claim, cls);
      if (!choose_domains(claim, options, cls, view, *snapshot_)) continue;
      // Karpenter takes an exotic type only if no other will do.
      if (!options.is_subset_of(offerings.exotic())) options -= offerings.exotic();
      for (auto& [resource, left] : limits.resources)
        left -= offerings.largest_capacity(options, resource);
      if (packer_->node_pools_[node_pool].keeps_node_limit) --limits.nodes;
      claims_.push_back(std::move(claim));
      join(claims_.size() - 1, cls, std::move(options));
      return true;
    }
    return false;
  }

  const NodeClaimPacker* packer_;
  ClusterSnapshot* snapshot_;
  const NodeCounts* node_counts_;
  std::vector<Limits> remaining_;
  std::map<std::size_t, OfferingSet> obtainable_;
  std::vector<NodeClaim> claims_;
  // The claims that may have room for the class that is being packed, as (number of pods, index).
  std::set<std::pair<std::size_t, std::size_t>> unfilled_;
};

NodeClaimPacker::NodeClaimPacker(const CompiledScenario& compiled)
    : compiled_(&compiled), places_(compiled.pools().size()) {
  const std::vector<KarpenterPool>& specs = compiled.scenario().autoscaling.karpenter.pools;
  std::vector<std::vector<std::size_t>> pools(specs.size());
  for (std::size_t pool = 0; pool < compiled.pools().size(); ++pool) {
    if (const auto& spec = compiled.pools()[pool].pool->karpenter_pool)
      pools[*spec].push_back(pool);
  }
  std::vector<std::size_t> order(specs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](std::size_t a, std::size_t b) {
    return std::tie(specs[b].weight, specs[b].name) < std::tie(specs[a].weight, specs[a].name);
  });
  const ResourceTable& resources = compiled.resources();
  for (const std::size_t index : order) {
    const KarpenterPool& spec = specs[index];
    LimitedOfferings node_pool{Offerings(compiled, std::move(pools[index])),
                               {.nodes = spec.max_nodes},
                               spec.min_nodes.has_value()};
    const Amounts amounts = resources.dense(spec.limits);
    for (ResourceId resource = 0; resource < resources.size(); ++resource) {
      if (spec.limits.contains(resources.name(resource)))
        node_pool.limits.resources[resource] = amounts[resource];
    }
    for (std::size_t position = 0; const std::size_t pool : node_pool.offerings.pools())
      places_[pool] = Place{node_pools_.size(), position++};
    node_pools_.push_back(std::move(node_pool));
  }
}

std::vector<NodeClaimPacker::Limits> NodeClaimPacker::remaining_limits(
    const NodeCounts& node_counts) const {
  std::vector<Limits> remaining;
  remaining.reserve(node_pools_.size());
  for (const LimitedOfferings& node_pool : node_pools_) remaining.push_back(node_pool.limits);
  for (const auto& [pool, nodes] : node_counts.sizes) {
    const std::optional<Place>& place = places_[pool];
    if (!place) continue;
    Limits& limits = remaining[place->node_pool];
    limits.nodes -= nodes;
    for (auto& [resource, left] : limits.resources)
      left -= compiled_->pools()[pool].capacity[resource] * nodes;
  }
  return remaining;
}

bool NodeClaimPacker::is_within_limits(std::size_t pool, const NodeCounts& node_counts) const {
  const std::optional<Place>& place = places_[pool];
  if (!place) return true;
  const Limits limits = remaining_limits(node_counts)[place->node_pool];
  return limits.nodes > 0 && std::ranges::all_of(limits.resources, [&](const auto& limit) {
           return compiled_->pools()[pool].capacity[limit.first] <= limit.second;
         });
}

std::optional<Refusal> NodeClaimPacker::obstacle_to(ClassId id,
                                                    const NodeCounts& node_counts) const {
  const PodClass& cls = compiled_->catalog()[id];
  const std::vector<KarpenterPool>& specs = compiled_->scenario().autoscaling.karpenter.pools;
  const std::vector<Limits> remaining = remaining_limits(node_counts);
  std::optional<Refusal> obstacle;
  for (std::size_t index = 0; index < node_pools_.size(); ++index) {
    const Offerings& offerings = node_pools_[index].offerings;
    OfferingSet options =
        offerings.eligible_for(cls) & offerings.with_expected_memory(cls.request[kMemory]);
    for (const auto& [resource, amount] : cls.needs)
      options &= offerings.with_room(resource, amount);
    if (options.none() || !specs[offerings[0].pool->karpenter_pool.value_or(0)].unreadiness.empty())
      continue;
    Refusal limit{Reason::kAutoscalerLimit};
    if (remaining[index].nodes <= 0) options.reset();
    for (const auto& [resource, left] : remaining[index].resources) {
      if (options.none()) break;
      if (left < std::numeric_limits<std::int64_t>::max())
        options -= offerings.with_capacity(resource, left + 1);
      limit.resource = resource;
    }
    for (auto at = options.find_first(); at != OfferingSet::npos; at = options.find_next(at)) {
      if (node_counts.obtainable(offerings.pools()[at]) > 0) return Refusal{};
    }
    // A limit is the user's to raise, so it is named before a lack of capacity.
    if (!obstacle || obstacle->reason == Reason::kNoCapacity)
      obstacle = options.none() ? limit : Refusal{Reason::kNoCapacity};
  }
  return obstacle;
}

std::vector<NodeClaim> NodeClaimPacker::pack(const Demand& demand, ClusterSnapshot& snapshot,
                                             const NodeCounts& node_counts) const {
  Batch batch(*this, snapshot, node_counts);
  batch.add_all(demand, [](const auto& /*claims*/) { return true; });
  return std::move(batch.claims());
}

std::optional<std::vector<NodeClaim>> NodeClaimPacker::pack_in_one(const Demand& moved,
                                                                   const Demand& waiting,
                                                                   ClusterSnapshot& snapshot,
                                                                   const NodeCounts& node_counts,
                                                                   double below) const {
  Demand all = waiting;
  for (const auto& [cls, pods] : moved) all[cls] += pods;
  std::optional<OfferingSet> cheap;
  const auto is_acceptable = [&](const std::vector<NodeClaim>& claims) {
    if (claims.size() != 1) return claims.empty();
    if (!cheap) cheap = claims.front().offerings->cheaper_than(below);
    return claims.front().options.intersects(*cheap);
  };
  Batch batch(*this, snapshot, node_counts);
  const Demand rest = batch.add_all(std::move(all), is_acceptable);
  if (!is_acceptable(batch.claims())) return std::nullopt;
  for (const auto& [cls, pods] : rest) {
    if (pods > (waiting.contains(cls) ? waiting.at(cls) : 0)) return std::nullopt;
  }
  if (cheap) batch.claims().front().options &= *cheap;
  return std::move(batch.claims());
}

}  // namespace muster
