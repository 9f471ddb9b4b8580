#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <vector>

#include "scheduler/cluster.hpp"
#include "scheduler/node_policy.hpp"
#include "scheduler/tournament.hpp"

namespace muster {

// Finds the best node for a pod at a cost that does not grow with the cluster.
//
// Each busy class has tournaments of its nodes' scores, brought up to date from the change log when
// the class is next asked about. Nodes of equal Preference share a tournament, so the scores that
// are normalised over the feasible nodes need only be worked out for each tournament's best.
class NodeIndex {
 public:
  static constexpr std::size_t kDefaultBudget = std::size_t{32} << 20;

  // `budget` bounds the tournaments' memory, in bytes. Past it the oldest are dropped, and their
  // class pays for a scan when it returns.
  NodeIndex(const Cluster& cluster, const NodePolicy& policy, EligibilityTable& eligibility,
            std::size_t budget = kDefaultBudget)
      : cluster_(&cluster), policy_(&policy), eligibility_(&eligibility), budget_(budget) {}

  // Among equals, Cluster::break_tie counts in order of Preference and then of NodeId.
  [[nodiscard]] std::optional<NodeId> best_node(ClassId cls);

 private:
  struct Band {
    Preference preference;
    Tournament nodes;
  };

  struct Entry {
    // In order of preference. Empty if dropped.
    std::vector<Band> bands;
    std::size_t kinds = 0;
    std::size_t bytes = 0;
    ChangeLog::Position seen = ChangeLog::kStart;
    // Outlasts the bands: a class that fitted nowhere can only fit on a node that has changed.
    bool fitted_nowhere = false;
    bool asked_lately = false;
  };

  using Row = EligibilityTable::Row;

  [[nodiscard]] bool can_catch_up(const Entry& entry) const;
  [[nodiscard]] bool still_fits_nowhere(const Entry& entry, const PodClass& cls, const Row& row);
  void catch_up(Entry& entry, const PodClass& cls, const Row& row);
  void rebuild(ClassId id, const Row& row);
  void stay_within_budget(ClassId keep);
  void rate_candidates(const PodClass& cls);
  [[nodiscard]] std::optional<NodeId> choose(const Entry& entry, const PodClass& cls) const;

  const Cluster* cluster_;
  const NodePolicy* policy_;
  EligibilityTable* eligibility_;
  std::size_t budget_;
  std::size_t bytes_ = 0;
  IdVector<ClassId, Entry> entries_;
  // The classes that have bands, oldest first.
  std::deque<ClassId> built_;
  std::vector<NodeId> candidates_;
  std::vector<Score> scores_;
};

}  // namespace muster
