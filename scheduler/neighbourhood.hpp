#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "scheduler/cluster.hpp"
#include "scheduler/node_scan.hpp"

namespace muster {

// Whether `term`, which belongs to `owner`, selects `other`.
[[nodiscard]] bool selects(const PodAffinityTerm& term, const PodTemplate& owner,
                           const PodTemplate& other, const SchedulerSettings& settings);

// Where the pods are that matter to one class: host ports, topology spread and pod affinity, in
// both directions. Building it visits every pod and node, so it serves one attempt.
class Neighbourhood {
 public:
  Neighbourhood(const Cluster& cluster, const PodClass& cls, const PreferenceWeights& weights);
  Neighbourhood(const Neighbourhood&) = delete;
  Neighbourhood& operator=(const Neighbourhood&) = delete;

  // Supposes one more such pod on `node`, or with a sign of -1 one less.
  void count(const Pod& pod, NodeId node, int sign);

  [[nodiscard]] bool ports_clash(NodeId node) const {
    return ports_ != nullptr && ports_->at(node) > 0;
  }
  // The first of the spread and affinity filters that fails.
  [[nodiscard]] Reason check(NodeId node);

  // Fills in `spread` and `pod_affinity` for the feasible nodes.
  void score(std::span<RatedNode> nodes) const;

 private:
  // A sum for each value of one node label.
  struct Counter {
    // For each node; -1 where it lacks the label.
    std::vector<int> domains;
    // Nodes whose pods do not count. Empty if all do.
    std::vector<bool> ignored;
    std::vector<std::int64_t> sums;
    std::int64_t total = 0;
    // Of the domains that have a node that counts, unless a sum has changed since.
    std::optional<std::int64_t> least;

    [[nodiscard]] bool has(NodeId node) const { return domains[index_of(node)] >= 0; }
    [[nodiscard]] std::int64_t at(NodeId node) const {
      return has(node) ? sums[domains[index_of(node)]] : 0;
    }
  };

  // What a pod of some class adds to a counter.
  struct Effect {
    Counter* counter;
    int amount;
  };

  using Counters = std::map<std::string, Counter*>;

  Counter* new_counter(const std::string& key);
  Counter* counter_in(Counters& counters, const std::string& key);
  void add_spread_counters();
  [[nodiscard]] std::vector<Effect> effects_of(const PodTemplate& other);
  void add_affinity_effects(const PodTemplate& other, std::vector<Effect>& effects);

  [[nodiscard]] Reason check_spread(NodeId node);
  [[nodiscard]] bool has_required_company(NodeId node) const;
  void score_spread(std::span<RatedNode> nodes) const;
  void score_affinity(std::span<RatedNode> nodes) const;

  const Cluster* cluster_;
  const PodTemplate* pod_;
  int required_affinity_weight_;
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

}  // namespace muster
