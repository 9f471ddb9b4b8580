#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "scheduler/core/placement/node_scan.hpp"
#include "scheduler/core/state/cluster.hpp"

namespace muster {

// Whether `term`, which belongs to `owner`, selects `other`.
[[nodiscard]] bool selects(const PodAffinityTerm& term, const PodTemplate& owner,
                           const PodTemplate& other, const SchedulerSettings& settings);

// Where the pods are that matter to one class: host ports, topology spread and pod affinity, in
// both directions. Building it visits every pod and node; catching up, only those that changed.
class InterPodIndex {
 public:
  InterPodIndex(const Cluster& cluster, const PodClass& cls, const PreferenceWeights& weights);
  InterPodIndex(const InterPodIndex&) = delete;
  InterPodIndex& operator=(const InterPodIndex&) = delete;

  // Requires: whatever was supposed has been taken back.
  void catch_up();

  // Supposes one more such pod on `node`, or with a sign of -1 one less.
  void count(const Pod& pod, NodeId node, int sign);

  [[nodiscard]] bool ports_clash(NodeId node) const {
    return ports_ != nullptr && ports_->at(node) > 0;
  }
  // The first of the spread and affinity filters that fails.
  [[nodiscard]] Reason check(NodeId node);

  class Sieve;
  // Valid until anything changes.
  [[nodiscard]] Sieve sieve();

  // Whether `score` could prefer one node to another.
  [[nodiscard]] bool has_preferences() const;
  // Fills in `spread` and `pod_affinity` for the feasible nodes.
  void score(std::span<RatedNode> nodes) const;

 private:
  // Where a node stands with regard to one label.
  struct Place {
    // Negative where it lacks the label.
    int domain = -1;
    // Whether its pods count.
    bool counts = false;
    // What they add to the domain.
    std::int64_t amount = 0;
  };

  struct Domain {
    std::int64_t sum = 0;
    // Those of its nodes that count.
    int nodes = 0;
  };

  // A sum for each value of one node label.
  struct Counter {
    std::string key;
    // Null unless it serves a spread constraint.
    const SpreadConstraint* spread = nullptr;
    bool selects_itself = false;
    IdVector<NodeId, Place> places;
    std::vector<Domain> domains;
    std::map<std::string, int> domain_of_value;
    std::int64_t total = 0;
    // Of the domains that have a node that counts, unless a sum has changed since.
    std::optional<std::int64_t> least;

    [[nodiscard]] bool has(NodeId node) const { return places[node].domain >= 0; }
    [[nodiscard]] std::int64_t at(NodeId node) const {
      return has(node) ? domains[places[node].domain].sum : 0;
    }
    void add(NodeId node, std::int64_t amount);
  };

  // What a pod of some class adds to a counter.
  struct Effect {
    Counter* counter;
    int amount;
  };

  using Counters = std::map<std::string, Counter*>;

  Counter* new_counter(const std::string& key, const SpreadConstraint* spread = nullptr);
  [[nodiscard]] int domain_of(Counter& counter, NodeId node) const;
  [[nodiscard]] bool counts_in_spread(const SpreadConstraint& constraint,
                                      const NodeKind& kind) const;
  void locate(Counter& counter, NodeId node) const;
  void recount(NodeId node);
  Counter* counter_in(Counters& counters, const std::string& key);
  [[nodiscard]] std::vector<Effect> effects_of(const PodTemplate& other);
  void add_affinity_effects(const PodTemplate& other, std::vector<Effect>& effects);

  // The most that a domain may hold for the pod to go there under a hard spread constraint.
  [[nodiscard]] static std::int64_t most_allowed(Counter& counter);
  [[nodiscard]] Reason check_spread(NodeId node);
  [[nodiscard]] bool has_required_affinity(NodeId node) const;
  void score_spread(std::span<RatedNode> nodes) const;
  void score_affinity(std::span<RatedNode> nodes) const;

  const Cluster* cluster_;
  const PodTemplate* pod_;
  int required_affinity_weight_;
  ChangeLog::Position seen_ = ChangeLog::kStart;
  // As of then.
  IdVector<NodeId, KindId> kinds_;
  std::deque<Counter> counters_;
  Counter* ports_ = nullptr;
  // These follow the pod's own constraints and required terms.
  std::vector<Counter*> spread_;
  std::vector<Counter*> required_;
  // By topology key.
  Counters forbidden_;
  Counters forbidden_by_others_;
  Counters liking_;
  IdVector<ClassId, std::optional<std::vector<Effect>>> effects_;
};

// A quick first test for many nodes. Those that it stops would fail `check` or `ports_clash`.
class InterPodIndex::Sieve {
 public:
  [[nodiscard]] bool passes(NodeId node) const {
    bool within = true;
    for (const auto& [counter, most] : limits_) within &= counter->at(node) <= most;
    return within;
  }

 private:
  friend class InterPodIndex;

  boost::container::small_vector<std::pair<const Counter*, std::int64_t>, 4> limits_;
};

}  // namespace muster
