#pragma once

#include <bitset>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/time.hpp"
#include "models/kube/kube_profile.hpp"
#include "models/kube/pod_group.hpp"
#include "models/scenario/scenario.hpp"

namespace muster::volcano {

// The arguments of the plugin network-topology-aware.
struct TopologyWeights {
  int weight = 1;
  std::map<std::string, int> binpack_resources = {{"cpu", 1}, {"memory", 1}};
  // Whether pods without a networkTopology are packed into HyperNodes, and the weight of a tier
  // relative to the one below.
  bool packs_normal_pods = true;
  double fading = 0.8;
};

// The contents of volcano-scheduler.conf. The defaults are the Helm chart's.
struct VolcanoConfig {
  enum class Action : std::uint8_t { kEnqueue, kAllocate, kBackfill, kPreempt, kReclaim };

  enum class Plugin : std::uint8_t {
    kPriority,
    kGang,
    kConformance,
    kOvercommit,
    kDrf,
    kPredicates,
    kProportion,
    kCapacity,
    kNodeOrder,
    kBinpack,
    kSla,
    kNetworkTopology,
  };

  // The session callbacks that a plugin's options can disable, such as enabledJobOrder.
  enum class Vote : std::uint8_t {
    kJobOrder,
    kJobReady,
    kJobPipelined,
    kJobEnqueued,
    kJobStarving,
    kTaskOrder,
    kPreemptable,
    kReclaimable,
    kPreemptive,
    kQueueOrder,
    kOverused,
    kAllocatable,
    kPredicate,
    kNodeOrder,
    kHyperNodeOrder,
    kHyperNodeGradient,
    kSubJobReady,
    kSubJobPipelined,
    kSubJobOrder,
    // Cannot be disabled, so it tests only whether the plugin is configured.
    kAlways,
  };

  using Votes = std::bitset<static_cast<std::size_t>(Vote::kAlways) + 1>;

  // One plugin of a tier. `disabled` has a bit for each Vote.
  struct PluginOption {
    Plugin plugin;
    Votes disabled;

    [[nodiscard]] bool votes(Vote vote) const { return !disabled[static_cast<std::size_t>(vote)]; }
  };

  using Tiers = std::vector<std::vector<PluginOption>>;

  static Tiers chart_tiers();

  [[nodiscard]] bool runs(Action action) const;
  [[nodiscard]] bool evicts() const { return runs(Action::kPreempt) || runs(Action::kReclaim); }
  [[nodiscard]] bool votes(Plugin plugin, Vote vote = Vote::kAlways) const;
  // Tier by tier, the plugins that take part in `vote`.
  [[nodiscard]] std::vector<std::vector<Plugin>> voters(Vote vote) const;

  // Whether its ConfigMap is among the inputs.
  bool given = false;
  std::vector<Action> actions = {Action::kEnqueue, Action::kAllocate, Action::kBackfill};
  Tiers tiers = chart_tiers();

  double overcommit_factor = 1.2;
  std::optional<Millis> sla_waiting_time;
  PreferenceWeights weights{.required_affinity = 0};
  int least_requested_weight = 1;
  int most_requested_weight = 0;
  int balance_weight = 1;
  int binpack_weight = 1;
  std::map<std::string, int> binpack_resources = {{"cpu", 1}, {"memory", 1}};
  TopologyWeights topology;
  // The capacity plugin's enableHierarchy and ancestorReclaimLevel.
  bool has_hierarchy = false;
  int ancestor_reclaim_level = 0;
};

using Action = VolcanoConfig::Action;
using Plugin = VolcanoConfig::Plugin;
using Vote = VolcanoConfig::Vote;

struct Queue {
  std::string name;
  int weight = 1;
  std::int32_t priority = 0;
  // A resource that is missing here is unlimited.
  ResourceList capability;
  ResourceList guarantee;
  // Only the capacity plugin reads this.
  ResourceList deserved;
  bool open = true;
  bool reclaimable = true;
  // Orders queues that are otherwise equal.
  Millis created = 0;
  // Empty for a child of root.
  std::string parent;
  Origin origin;
};

// The Queue objects among the inputs. A QueueId is a position here.
struct QueueList {
  std::vector<Queue> items = {{.name = std::string(kDefaultQueue)}};
  // Whether the inputs hold any.
  bool given = false;
};

[[nodiscard]] inline const VolcanoConfig& config_in(const SchedulerSettings& settings) {
  return settings.plugins.get<VolcanoConfig>();
}
[[nodiscard]] inline const std::vector<Queue>& queues_in(const SchedulerSettings& settings) {
  return settings.plugins.get<QueueList>().items;
}
// Returns null if there is no such queue.
[[nodiscard]] const Queue* find_queue(const SchedulerSettings& settings, std::string_view name);
// Adds the queue, with a weight of 1 and no limit, if there is none of that name.
Queue& edit_queue(SchedulerSettings& settings, const std::string& name);

}  // namespace muster::volcano
