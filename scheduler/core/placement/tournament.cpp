#include "scheduler/core/placement/tournament.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "scheduler/core/state/hardware.hpp"

// Scores change in no pattern that a processor could predict, so these loops have few branches.
namespace muster {
namespace {

using Level = Tournament::Level;

constexpr std::size_t kWidth = Tournament::kWidth;
constexpr std::size_t kMostChangesAtOnce = 256;

using Counts = std::array<std::int64_t, kWidth>;
constexpr Counts kOneEach = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
constexpr Counts kBitEach = [] {
  Counts bits{};
  for (std::size_t child = 0; child < kWidth; ++child) bits[child] = 1 << child;
  return bits;
}();

// The children of one entry of the tree.
struct Block {
  const Score* scores;
  const std::int64_t* counts;

  [[nodiscard, gnu::always_inline]] std::int64_t count_with(Score top) const {
    std::int64_t count = 0;
    // If this loop were unrolled, the compiler would not vectorise it.
#pragma GCC unroll 1
    for (std::size_t child = 0; child < kWidth; ++child)
      count += counts[child] & -static_cast<std::int64_t>(scores[child] == top);
    return count;
  }
};

[[gnu::always_inline]] inline Block block_under(std::span<const Score> leaves,
                                                std::span<const Level> levels, std::size_t level,
                                                std::size_t entry) {
  if (level == 0) return {&leaves[entry * kWidth], kOneEach.data()};
  return {&levels[level - 1].scores[entry * kWidth], &levels[level - 1].counts[entry * kWidth]};
}

[[gnu::always_inline]] inline void search(Block block, Level& level, std::size_t entry) {
  const Score top = Eigen::Map<const Eigen::Array<Score, kWidth, 1>>(block.scores).maxCoeff();
  level.scores[entry] = top;
  level.counts[entry] = block.count_with(top);
}

// Marks a stale entry by setting its count to 0. Returns 1 if the entry was not marked before.
[[gnu::always_inline]] inline std::size_t mark(Level& level, std::size_t entry, bool is_stale) {
  const auto is_news =
      static_cast<std::int64_t>(is_stale) & static_cast<std::int64_t>(level.counts[entry] != 0);
  level.counts[entry] &= is_news - 1;
  return is_news;
}

MUSTER_WIDE_WHERE_POSSIBLE void replay(std::span<Score> leaves, std::span<Level> levels,
                                       std::span<const NodeId> nodes, const Score* scores) {
  std::array<std::uint32_t, kMostChangesAtOnce> stale;
  std::size_t count = 0;
  for (const NodeId node : nodes) {
    const Score after = *scores++;
    const Score before = std::exchange(leaves[index_of(node)], after);
    const std::uint32_t entry = stale[count] = static_cast<std::uint32_t>(index_of(node) / kWidth);
    bool matters = std::max(before, after) >= levels.front().scores[entry];
    matters &= before != after;
    count += mark(levels.front(), entry, matters);
  }
  for (std::size_t level = 0; count > 0; ++level) {
    for (std::size_t i = 0, listed = std::exchange(count, 0); i < listed; ++i) {
      const std::uint32_t entry = stale[i];
      const Score before = levels[level].scores[entry];
      search(block_under(leaves, levels, level, entry), levels[level], entry);
      if (level + 1 == levels.size()) return;
      const Score higher = std::max(before, levels[level].scores[entry]);
      const std::uint32_t parent = stale[count] = static_cast<std::uint32_t>(entry / kWidth);
      count += mark(levels[level + 1], parent, higher >= levels[level + 1].scores[parent]);
    }
  }
}

MUSTER_WIDE_WHERE_POSSIBLE void play(std::span<const Score> leaves, std::span<Level> levels) {
  std::size_t children = leaves.size();
  for (std::size_t level = 0; level < levels.size(); children = levels[level++].scores.size()) {
    for (std::size_t entry = 0; entry < children / kWidth; ++entry)
      search(block_under(leaves, levels, level, entry), levels[level], entry);
  }
}

MUSTER_WIDE_WHERE_POSSIBLE NodeId descend(std::span<const Score> leaves,
                                          std::span<const Level> levels, std::int64_t earlier) {
  const Score top = levels.back().scores.front();
  std::size_t entry = 0;
  for (std::size_t level = levels.size(); level-- > 0;) {
    const Block block = block_under(leaves, levels, level, entry);
    auto tied = static_cast<unsigned>(Block{block.scores, kBitEach.data()}.count_with(top));
    for (; earlier >= block.counts[std::countr_zero(tied)]; tied &= tied - 1)
      earlier -= block.counts[std::countr_zero(tied)];
    entry = entry * kWidth + std::countr_zero(tied);
  }
  return static_cast<NodeId>(entry);
}

}  // namespace

void Tournament::build(std::size_t size, std::span<const NodeId> nodes,
                       std::span<const Score> scores) {
  const auto blocks = [](std::size_t count) { return (count + kWidth - 1) / kWidth; };
  std::size_t count = blocks(std::max<std::size_t>(size, 1));
  scores_.assign(count * kWidth, kNoFit);
  for (std::size_t i = 0; i < nodes.size(); ++i) scores_[index_of(nodes[i])] = scores[i];
  std::size_t depth = 0;
  for (bool root = false; !root; count = blocks(count), ++depth) {
    root = count == 1;
    if (depth == levels_.size()) levels_.emplace_back();
    levels_[depth].scores.assign(root ? 1 : blocks(count) * kWidth, kNoFit);
    levels_[depth].counts.assign(levels_[depth].scores.size(), 0);
  }
  levels_.resize(depth);
  play(scores_, levels_);
}

void Tournament::set(std::span<const NodeId> nodes, std::span<const Score> scores) {
  for (std::size_t first = 0; first < nodes.size(); first += kMostChangesAtOnce) {
    const std::size_t count = std::min(kMostChangesAtOnce, nodes.size() - first);
    replay(scores_, levels_, nodes.subspan(first, count), &scores[first]);
  }
}

NodeId Tournament::best_node(std::size_t earlier) const {
  return descend(scores_, levels_, static_cast<std::int64_t>(earlier));
}

}  // namespace muster
