#pragma once

#include <bitset>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/time.hpp"
#include "models/kube/kube_profile.hpp"

namespace muster {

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
  };

  // The questions that a plugin can be told to stay out of.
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
    // It cannot be told to stay out of this.
    kAlways,
  };

  struct Member {
    Plugin plugin;
    std::bitset<16> silent;

    [[nodiscard]] bool votes(Vote vote) const { return !silent[static_cast<std::size_t>(vote)]; }
  };

  using Tiers = std::vector<std::vector<Member>>;

  static Tiers chart_tiers();

  [[nodiscard]] bool runs(Action action) const;
  [[nodiscard]] bool votes(Plugin plugin, Vote vote = Vote::kAlways) const;
  // Tier by tier, the plugins that take part in `vote`.
  [[nodiscard]] std::vector<std::vector<Plugin>> voters(Vote vote) const;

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
};

}  // namespace muster
