#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "scheduler/scores.hpp"

namespace muster {

// The best of many scores, and how many share it, under changes to single scores.
//
// It is a wide tree, because most changes concern a node that was not the best of its block and is
// not now: those cost one comparison. A block is searched again only when its last best falls.
class Tournament {
 public:
  struct Best {
    Score score = kNoFit;
    std::uint32_t count = 0;

    bool operator==(const Best&) const = default;
  };

  // Starts over with `size` scores of kNoFit. Fill in `scores()`, then call `build()`.
  void reset(std::size_t size);
  [[nodiscard]] std::span<Score> scores() { return scores_; }
  void build();

  void set(std::size_t position, Score score) {
    const Score before = scores_[position];
    scores_[position] = score;
    const Score best = levels_.front()[position / kWidth].score;
    if (std::max(score, before) >= best && score != before) climb(position, before, score);
  }

  // May be more than was asked for.
  [[nodiscard]] std::size_t size() const { return scores_.size(); }
  [[nodiscard]] Best best() const { return levels_.back().front(); }
  // The position of the best score that has `earlier` equals before it.
  [[nodiscard]] std::size_t position_of_best(std::size_t earlier) const;

  // Calls `visit(position, score)` in order for each score of at least `bar`, which it may raise.
  template <typename Visit>
  void visit_at_least(const Score& bar, Visit visit) const {
    for (std::size_t first = 0; first < scores_.size(); first += kWidth) {
      if (levels_.front()[first / kWidth].score < bar) continue;
      for (std::size_t position = first; position < first + kWidth; ++position) {
        if (scores_[position] >= bar) visit(position, scores_[position]);
      }
    }
  }

 private:
  static constexpr std::size_t kWidth = 16;

  [[nodiscard]] Best search(std::size_t level, std::size_t block) const;
  void climb(std::size_t position, Score before, Score after);

  std::vector<Score> scores_;
  // From the blocks of scores up to the root. All but the root are padded to whole blocks.
  std::vector<std::vector<Best>> levels_;
};

}  // namespace muster
