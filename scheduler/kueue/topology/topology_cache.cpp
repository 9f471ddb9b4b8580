#include "scheduler/kueue/topology/topology_cache.hpp"

#include <algorithm>

namespace muster::kueue {
namespace {

using Ledger = FlavorDomains::Ledger;

// The distinct flavors with a topology among those that the pod set was given.
boost::container::small_vector<int, 2> topology_flavors_of(std::uint32_t index,
                                                           const std::vector<PodSet>& sets,
                                                           const Admission::Choices& choices,
                                                           const KueueConfig& config) {
  const PodSet& set = sets[index];
  boost::container::small_vector<int, 2> flavors;
  for (std::size_t request = 0; request < set.requests.size(); ++request) {
    const int flavor =
        set.requests[request]
            .flavors[set.position_in(index < choices.size() ? choices[index] : 0, request)];
    if (!config.flavors[flavor].levels.empty() && std::ranges::count(flavors, flavor) == 0)
      flavors.push_back(flavor);
  }
  return flavors;
}

// A pod set that needs no quota goes by its partner's flavor.
std::optional<int> topology_flavor_of(std::uint32_t index, const std::vector<PodSet>& sets,
                                      const Admission::Choices& choices,
                                      const KueueConfig& config) {
  const PodSet& set = sets[index];
  if (set.requests.empty() && set.topology && set.topology->partner) index = *set.topology->partner;
  const auto flavors = topology_flavors_of(index, sets, choices, config);
  return flavors.size() == 1 ? std::optional(flavors.front()) : std::nullopt;
}

// The reclaimable pods are taken from the roles in order.
int reclaimed_in(std::uint32_t pod_set, const GroupSpec& spec, int reclaimable) {
  int reclaimed = 0;
  for (std::size_t role = 0;
       spec.admission && role < spec.admission->roles.size() && reclaimable > 0; ++role) {
    const int own = std::min(reclaimable, pod_sets_of(spec)[role].count);
    reclaimable -= own;
    reclaimed += spec.admission->roles[role].pod_set == pod_set ? own : 0;
  }
  return reclaimed;
}

}  // namespace

std::optional<DomainDemands> demands_of(const GroupSpec& spec, const Admission::Choices& choices,
                                        int reclaimable_pods, const KueueConfig& config) {
  const std::vector<PodSet>& sets = pod_sets_of(spec);
  DomainDemands demands;
  for (std::uint32_t index = 0; index < sets.size(); ++index) {
    const TopologyPodSet* own = sets[index].topology.get();
    if (own == nullptr || own->partner.value_or(index) < index) continue;
    const std::uint32_t workers = own->is_leader ? own->partner.value_or(index) : index;
    DomainDemand demand{.pod_set = workers, .workers = sets[workers].topology.get()};
    if (demand.workers->partner) demand.leader = sets[*demand.workers->partner].topology.get();
    demand.count = demand.workers->count - reclaimed_in(workers, spec, reclaimable_pods);
    if (demand.count <= 0 && demand.leader == nullptr) continue;
    const std::optional<int> flavor = topology_flavor_of(workers, sets, choices, config);
    if (!flavor) return std::nullopt;
    demand.flavor = *flavor;
    const auto name_of = [&](const DomainDemand& each) -> const std::string& {
      return config.flavors[each.flavor].name;
    };
    demands.insert(std::ranges::upper_bound(demands, name_of(demand), {}, name_of), demand);
  }
  return demands;
}

DomainUsage domain_usage_of(const Group& group, const GroupSpec& spec, const KueueConfig& config) {
  const std::vector<PodSet>& sets = pod_sets_of(spec);
  DomainUsage usage;
  usage.reserve(group.domains.size());
  for (const AssignedDomain& domain : group.domains) {
    const bool goes_on = !usage.empty() && usage.back().domain.pod_set == domain.pod_set;
    const std::optional<int> flavor =
        goes_on ? usage.back().flavor
                : topology_flavor_of(domain.pod_set, sets, group.admission.choices, config);
    if (flavor) usage.push_back({*flavor, sets[domain.pod_set].topology.get(), domain});
  }
  return usage;
}

std::vector<AssignedDomain> assigned_domains(const DomainUsage& usage) {
  std::vector<AssignedDomain> domains(usage.size());
  std::ranges::transform(usage, domains.begin(), &DomainUse::domain);
  return domains;
}

TopologyCache::TopologyCache(const Cluster& cluster, Pins* pins) {
  for (const KueueConfig::Flavor& flavor : config_in(cluster.catalog().settings()).flavors) {
    std::unique_ptr<FlavorDomains>& domains = by_flavor_.emplace_back();
    if (flavor.levels.empty()) continue;
    if (pins == nullptr) pins = (own_pins_ = std::make_unique<Pins>(cluster.pins())).get();
    domains = std::make_unique<FlavorDomains>(cluster, *pins, flavor);
    all_.push_back(domains.get());
    if (flavor.ends_with_hosts()) of_hosts_.push_back(domains.get());
  }
}

void TopologyCache::count(std::span<const DomainUse> usage, int sign) {
  for (const auto& [flavor, set, domain] : usage)
    of(flavor).charge(Ledger::kAssigned, domain.pin, set->shape.needs, sign * domain.count);
}

void TopologyCache::commit(std::span<const DomainUse> usage, int sign) {
  count(usage, sign);
  if (of_hosts_.size() < 2) return;
  for (const DomainUse& use : usage) unshared_.emplace_back(use).domain.count *= sign;
}

void TopologyCache::begin_cycle() {
  for (const DomainUse& use : unshared_) charge_others(Ledger::kAssigned, use, 1);
  unshared_.clear();
}

void TopologyCache::assume(std::span<const DomainUse> usage, int sign) {
  for (const DomainUse& use : usage) {
    of(use.flavor)
        .charge(Ledger::kAssumed, use.domain.pin, use.set->shape.needs, sign * use.domain.count);
    charge_others(Ledger::kAssumed, use, sign);
  }
}

void TopologyCache::charge_others(Ledger ledger, const DomainUse& use, int sign) {
  const FlavorDomains* own = &of(use.flavor);
  if (std::ranges::count(of_hosts_, own) == 0) return;
  for (FlavorDomains* other : of_hosts_) {
    if (other != own)
      other->charge(ledger, use.domain.pin, use.set->shape.needs, sign * use.domain.count);
  }
}

TopologyCache::Search TopologyCache::find(const DomainDemands& demands, FlavorDomains::View view) {
  Search search;
  std::size_t assumed = 0;
  for (const DomainDemand& demand : demands) {
    assume(std::span(search.usage).subspan(std::exchange(assumed, search.usage.size())), 1);
    if (add_domains(demand, view, search.usage)) continue;
    search.unmet = &demand;
    break;
  }
  assume(std::span(search.usage).first(assumed), -1);
  return search;
}

bool TopologyCache::add_domains(const DomainDemand& demand, FlavorDomains::View view,
                                DomainUsage& usage) {
  FlavorDomains& domains = of(demand.flavor);
  const TopologyPodSet& workers = *demand.workers;
  const auto tiers = tiers_of(workers.request, domains.flavor().levels);
  if (!tiers) return false;
  domains.catch_up();
  const auto shares = place_gang(domains.room_for(workers.shape, tiers->layers, view), demand.count,
                                 workers.request.mode, tiers->tier);
  if (!shares) return false;
  usage.reserve(usage.size() + shares->size() + 1);
  for (const auto& [domain, pods, has_leader] : *shares) {
    const PinId pin = domains.pin_of(domain);
    if (pods > 0) usage.push_back({demand.flavor, &workers, {demand.pod_set, pin, pods}});
    if (has_leader && workers.partner)
      usage.push_back({demand.flavor, demand.leader, {*workers.partner, pin, 1}});
  }
  return true;
}

bool TopologyCache::has_room(const DomainUsage& usage) {
  return std::ranges::all_of(usage, [&](const DomainUse& use) {
    return of(use.flavor).has_room(use.domain.pin, use.set->shape.needs, use.domain.count);
  });
}

FlavorDomains::News TopologyCache::take_news() {
  FlavorDomains::News all;
  for (FlavorDomains* domains : all_) {
    const FlavorDomains::News news = domains->take_news();
    all.nodes_changed |= news.nodes_changed;
    all.pod_left |= news.pod_left;
  }
  return all;
}

}  // namespace muster::kueue
