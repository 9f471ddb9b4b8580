#include "scheduler/tournament.hpp"

#include <algorithm>

namespace muster {

void Tournament::reset(std::size_t size) {
  const auto blocks = [](std::size_t count) { return (count + kWidth - 1) / kWidth; };
  std::size_t count = blocks(std::max<std::size_t>(size, 1));
  scores_.assign(count * kWidth, kNoFit);
  std::size_t depth = 0;
  for (bool root = false; !root; count = blocks(count), ++depth) {
    root = count == 1;
    if (depth == levels_.size()) levels_.emplace_back();
    levels_[depth].assign(root ? 1 : blocks(count) * kWidth, {});
  }
  levels_.resize(depth);
}

void Tournament::build() {
  std::size_t children = scores_.size();
  for (std::size_t level = 0; level < levels_.size(); ++level) {
    for (std::size_t block = 0; block < children / kWidth; ++block) {
      levels_[level][block] = search(level, block);
    }
    children = levels_[level].size();
  }
}

Tournament::Best Tournament::search(std::size_t level, std::size_t block) const {
  Best best;
  if (level == 0) {
    const Eigen::Map<const Eigen::Array<Score, kWidth, 1>> scores(&scores_[block * kWidth]);
    best.score = scores.maxCoeff();
    best.count = static_cast<std::uint32_t>((scores == best.score).count());
  } else {
    const std::span<const Best, kWidth> children(&levels_[level - 1][block * kWidth], kWidth);
    for (const Best& child : children) best.score = std::max(best.score, child.score);
    for (const Best& child : children) best.count += child.score == best.score ? child.count : 0;
  }
  return best;
}

void Tournament::climb(std::size_t position, Score before, Score after) {
  Best was{before, 1};
  Best is{after, 1};
  for (std::size_t level = 0; level < levels_.size() && was != is; ++level) {
    position /= kWidth;
    Best& parent = levels_[level][position];
    const Best parent_was = parent;
    if (is.score > parent.score) {
      parent = is;
    } else {
      if (is.score == parent.score) parent.count += is.count;
      if (was.score == parent.score) parent.count -= was.count;
      if (parent.count == 0) parent = search(level, position);
    }
    was = parent_was;
    is = parent;
  }
}

std::size_t Tournament::position_of_best(std::size_t earlier) const {
  const Score top = best().score;
  std::size_t position = 0;
  for (std::size_t level = levels_.size() - 1; level-- > 0; position *= kWidth) {
    for (;; ++position) {
      const Best& child = levels_[level][position];
      const std::size_t tied = child.score == top ? child.count : 0;
      if (earlier < tied) break;
      earlier -= tied;
    }
  }
  while (scores_[position] != top || earlier-- > 0) ++position;
  return position;
}

}  // namespace muster
