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
  [[nodiscard]] std::optional<NodeId> best_node(ClassId id);
  // The best of those that `admits`. It is asked only about nodes with room that could be the best.
  template <typename Admits>
  [[nodiscard]] std::optional<NodeId> best_node(ClassId id, Admits admits);
  // In order of NodeId.
  [[nodiscard]] std::vector<RatedNode> nodes_with_room(ClassId id);

 private:
  struct Band {
    Preference preference;
    // 1 for those whose nodes belong here.
    IdVector<KindId, std::uint8_t> kinds;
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

  // The nodes that one set of constraints allows, by preference.
  struct Layout {
    // The last change of a kind, and the number of kinds.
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
  // The scores last until the next call.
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
  // Beside those, the one that has only borrowed them.
  ClassId passing_ = kNo<ClassId>;
  IdVector<ConstraintsId, Layout> layouts_;
  std::size_t nodes_laid_out_ = 0;
  std::vector<NodeId> candidates_;
  std::vector<NodeId> changed_;
  std::vector<Score> scores_;
};

template <typename Admits>
std::optional<NodeId> NodeIndex::best_node(ClassId id, Admits admits) {
  std::vector<RatedNode> finalists;
  for (const Band& band : up_to_date(id).bands) {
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
