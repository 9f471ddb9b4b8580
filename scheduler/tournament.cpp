#include "scheduler/tournament.hpp"

#include <algorithm>
#include <array>

#include "scheduler/hardware.hpp"

// Scores change in no pattern that a processor could predict, so these loops do without branches.
namespace muster {
namespace {

using Level = Tournament::Level;

constexpr std::size_t kWidth = Tournament::kWidth;
constexpr std::size_t kMostChangesAtOnce = 256;

constexpr auto kOneEach = [] {
  std::array<std::int64_t, kWidth> ones{};
  ones.fill(1);
  return ones;
}();

// The entries of one level that an entry of the next stands for.
struct Block {
  const Score* scores;
  const std::int64_t* counts;

  [[nodiscard, gnu::always_inline]] std::int64_t count_if(std::size_t child, Score top) const {
    return counts[child] & -static_cast<std::int64_t>(scores[child] == top);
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
  std::int64_t count = 0;
  // Unrolled, it would not become vector code.
#pragma GCC unroll 1
  for (std::size_t child = 0; child < kWidth; ++child) count += block.count_if(child, top);
  level.scores[entry] = top;
  level.counts[entry] = count;
}

// Gives 1 if the entry must be searched again and was not listed yet. A count of 0 marks it so.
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
    const std::uint32_t entry = stale[count] = index_of(node) / kWidth;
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
      const std::uint32_t parent = stale[count] = entry / kWidth;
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
  const Score top = best().score;
  auto left = static_cast<std::int64_t>(earlier);
  std::size_t entry = 0;
  for (std::size_t level = levels_.size(); level-- > 0;) {
    const Block block = block_under(scores_, levels_, level, entry);
    entry *= kWidth;
    std::int64_t beyond = left;
    for (std::size_t child = 0; child + 1 < kWidth; ++child) {
      beyond -= block.count_if(child, top);
      entry += beyond >= 0 ? 1 : 0;
      left = beyond >= 0 ? beyond : left;
    }
  }
  return static_cast<NodeId>(entry);
}

}  // namespace muster
