#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "scheduler/kueue/details.hpp"
#include "scheduler/kueue/topology/flavor_domains.hpp"

namespace muster::kueue {

// The room that a workload has been assigned in one lowest domain.
struct DomainUse {
  int flavor = 0;
  const TopologyPodSet* set = nullptr;
  AssignedDomain domain;
};

// The domains of each pod set are in the order of their paths.
using DomainUsage = std::vector<DomainUse>;

// One search for domains: a pod set and, if it has one, its leader.
struct DomainDemand {
  int flavor = 0;
  std::uint32_t pod_set = 0;
  const TopologyPodSet* workers = nullptr;
  const TopologyPodSet* leader = nullptr;
  int count = 0;
};

using DomainDemands = boost::container::small_vector<DomainDemand, 2>;

// What a workload with those flavors asks of their topologies, in the order in which Kueue
// searches. Nothing if a pod set would not have exactly one flavor with a topology.
[[nodiscard]] std::optional<DomainDemands> demands_of(const GroupSpec& spec,
                                                      const Admission::Choices& choices,
                                                      int reclaimable_pods,
                                                      const KueueConfig& config);
[[nodiscard]] DomainUsage domain_usage_of(const Group& group, const GroupSpec& spec,
                                          const KueueConfig& config);
[[nodiscard]] std::vector<AssignedDomain> assigned_domains(const DomainUsage& usage);

// Kueue's cache of the flavors that have a topology.
class TopologyCache {
 public:
  struct Search {
    DomainUsage usage;
    // The first demand that no domains can meet. Null if all are met.
    const DomainDemand* unmet = nullptr;
  };

  // Without `pins` it works on a copy of the cluster's, and its results are only for reading.
  TopologyCache(const Cluster& cluster, Pins* pins);

  [[nodiscard]] bool empty() const { return all_.empty(); }
  // Requires: the flavor has a topology.
  [[nodiscard]] FlavorDomains& of(int flavor) { return *by_flavor_[flavor]; }

  // Within a cycle, usage counts only in its own flavor. A sign of -1 takes it off.
  void count(std::span<const DomainUse> usage, int sign);
  // Like count, for a lasting change. Other flavors of the same nodes see it after begin_cycle.
  void commit(std::span<const DomainUse> usage, int sign);
  void begin_cycle();
  // Counts the usage of a workload's earlier pod sets.
  void assume(std::span<const DomainUse> usage, int sign);

  [[nodiscard]] Search find(const DomainDemands& demands, FlavorDomains::View view);
  // Whether each domain, taken by itself, still has that room.
  [[nodiscard]] bool has_room(const DomainUsage& usage);
  [[nodiscard]] FlavorDomains::News take_news();

 private:
  // Returns whether the demand is met.
  bool add_domains(const DomainDemand& demand, FlavorDomains::View view, DomainUsage& usage);
  void charge_others(FlavorDomains::Ledger ledger, const DomainUse& use, int sign);

  std::unique_ptr<Pins> own_pins_;
  // Null for a flavor that has no topology.
  std::vector<std::unique_ptr<FlavorDomains>> by_flavor_;
  std::vector<FlavorDomains*> all_;
  // Those whose lowest level is the hostname. They share their usage.
  std::vector<FlavorDomains*> of_hosts_;
  // Each count is negative if the usage was taken off.
  DomainUsage unshared_;
};

}  // namespace muster::kueue
