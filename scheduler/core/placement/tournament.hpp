#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "scheduler/core/placement/scores.hpp"

namespace muster {

// A tournament tree that tracks the best of the nodes' scores, and how many nodes share it.
//
// The tree is wide, because most changes concern a node that is the best of its block neither
// before nor after, and those cost one comparison. Other blocks are searched again, once for each
// batch of changes.
class Tournament {
 public:
  static constexpr std::size_t kWidth = 16;

  struct Best {
    Score score = kNoFit;
    std::size_t count = 0;
  };

  // The best of each block of the level below, and how many nodes share it.
  struct Level {
    std::vector<Score> scores;
    std::vector<std::int64_t> counts;
  };

  // Starts over with `size` nodes. Those that are not listed have kNoFit.
  void build(std::size_t size, std::span<const NodeId> nodes, std::span<const Score> scores);
  void set(std::span<const NodeId> nodes, std::span<const Score> scores);

  // The number of leaves, which is rounded up to whole blocks.
  [[nodiscard]] std::size_t size() const { return scores_.size(); }
  [[nodiscard]] Best best() const {
    return {levels_.back().scores.front(), static_cast<std::size_t>(levels_.back().counts.front())};
  }
  // Among the nodes with the best score, the one at the index `earlier`.
  [[nodiscard]] NodeId best_node(std::size_t earlier) const;

  // Calls `visit(node, score)`, in order of NodeId, for each score of at least `floor`. `visit` may
  // raise `floor`.
  template <typename Visit>
  void visit_at_least(const Score& floor, Visit visit) const {
    for (std::size_t first = 0; first < scores_.size(); first += kWidth) {
      if (levels_.front().scores[first / kWidth] < floor) continue;
      for (std::size_t position = first; position < first + kWidth; ++position) {
        if (scores_[position] >= floor) visit(static_cast<NodeId>(position), scores_[position]);
      }
    }
  }

 private:
  std::vector<Score> scores_;
  // From the leaves' parents up to the root. All but the root are padded to whole blocks.
  std::vector<Level> levels_;
};

}  // namespace muster
