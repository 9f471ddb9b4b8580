#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "scheduler/core/placement/node_policy.hpp"
#include "scheduler/core/placement/node_scan.hpp"
#include "scheduler/core/placement/tournament.hpp"
#include "scheduler/core/state/cluster.hpp"

namespace muster {

// Finds the best node for a pod at a cost that does not grow with the cluster.
//
// Each class in frequent use has tournament trees of its nodes' scores, which are updated from the
// change log when the class is next queried. Nodes of equal Preference share a tree, so the scores
// that are normalised over the feasible nodes are computed only for each tree's best node.
class NodeIndex {
 public:
  static constexpr std::size_t kDefaultBudget = std::size_t{32} << 20;

  // `budget` bounds the trees' memory, in bytes. Beyond it the oldest trees are dropped, and the
  // next query for their class scans all nodes.
  NodeIndex(const Cluster& cluster, const NodePolicy& policy, EligibilityTable& eligibility,
            std::size_t budget = kDefaultBudget)
      : cluster_(&cluster), policy_(&policy), eligibility_(&eligibility), budget_(budget) {}

  // Among equals, Cluster::break_tie counts in order of Preference and then of NodeId.
  [[nodiscard]] std::optional<NodeId> best_node(ClassId id);
  // The best node for which `admits` returns true. `admits` is called only for nodes that have room
  // and could be the best.
  template <typename Admits>
  [[nodiscard]] std::optional<NodeId> best_node(ClassId id, Admits admits);
  // In order of NodeId.
  [[nodiscard]] std::vector<RatedNode> nodes_with_room(ClassId id);

 private:
  // The nodes that have one Preference for a class, with their scores.
  struct PreferenceBand {
    Preference preference;
    // 1 for each kind of node that belongs to this band.
    IdVector<KindId, std::uint8_t> kinds;
    Tournament nodes;
  };

  // The cached scores of one class.
  struct Entry {
    // In order of preference. Empty if dropped.
    std::vector<PreferenceBand> bands;
    std::size_t kinds = 0;
    std::size_t bytes = 0;
    ChangeLog::Position seen = ChangeLog::kStart;
    // Kept even when the bands are dropped, because a class that fitted nowhere can fit only on a
    // node that has changed since.
    bool fitted_nowhere = false;
    bool asked_lately = false;
  };

  // The nodes that one set of constraints allows, by preference.
  struct Layout {
    // When the layout was made: the log position of the last change of a node's kind, and the
    // number of kinds.
    std::pair<ChangeLog::Position, std::size_t> as_of;
    std::map<Preference, std::vector<NodeId>> bands;
  };

  using Row = EligibilityTable::Row;

  Entry& up_to_date(ClassId id);
  [[nodiscard]] const Layout& layout_of(const PodClass& cls, const Row& row);
  [[nodiscard]] bool can_catch_up(const Entry& entry) const;
  [[nodiscard]] bool still_fits_nowhere(const Entry& entry, const PodClass& cls, const Row& row);
  void catch_up(Entry& entry, const PodClass& cls);
  void find_bands(ClassId id);
  void rebuild(ClassId id, const Row& row);
  void stay_within_budget(ClassId keep);
  // The result is valid until the next call.
  [[nodiscard]] std::span<const Score> rate(const PodClass& cls, std::span<const NodeId> nodes);
  [[nodiscard]] NodeId choose(const Entry& entry, const PodClass& cls) const;

  const Cluster* cluster_;
  const NodePolicy* policy_;
  EligibilityTable* eligibility_;
  std::size_t budget_;
  std::size_t bytes_ = 0;
  IdVector<ClassId, Entry> entries_;
  // The classes that have bands, oldest first.
  std::deque<ClassId> built_;
  // The one rarely used class that has bands but is not in `built_`. See find_bands.
  ClassId transient_ = kNo<ClassId>;
  IdVector<ConstraintsId, Layout> layouts_;
  std::size_t nodes_laid_out_ = 0;
  std::vector<NodeId> candidates_;
  std::vector<NodeId> changed_;
  std::vector<Score> scores_;
};

template <typename Admits>
std::optional<NodeId> NodeIndex::best_node(ClassId id, Admits admits) {
  std::vector<RatedNode> finalists;
  for (const PreferenceBand& band : up_to_date(id).bands) {
    const std::size_t earlier = finalists.size();
    Score floor = 0;
    band.nodes.visit_at_least(floor, [&](NodeId node, Score score) {
      if (!admits(node)) return;
      if (std::exchange(floor, score) < score) finalists.resize(earlier);
      finalists.push_back({node, band.preference, score});
    });
  }
  return best_of(std::move(finalists), policy_->weights(cluster_->catalog()[id]), *cluster_);
}

}  // namespace muster
