#pragma once

#include <array>
#include <optional>
#include <span>

#include "scheduler/cluster.hpp"
#include "scheduler/scores.hpp"

// The scores of scores.hpp for many nodes at once, in vector instructions.
namespace muster {

// The weight of each score, where only CPU and memory count.
struct ScoreFormula {
  int least_allocated = 0;
  int most_allocated = 0;
  int balance = 0;
  // Volcano's.
  int change_in_balance = 0;
  int binpack = 0;
  std::array<int, 2> binpack_parts{};
};

// Ordinary nodes with room, copied into columns.
class ScoreBatch {
 public:
  static constexpr std::size_t kSize = 64;
  using Column = std::array<double, kSize>;

  struct Columns {
    Column allocatable;
    Column requested;
    Column scored;
  };

  [[nodiscard]] bool full() const { return count_ == kSize; }
  // Has no effect without `room`, so that the caller need not branch.
  void add(const NodeLoad& load, Score* score, bool room) {
    for (const ResourceId resource : {kCpu, kMemory}) {
      columns_[resource].allocatable[count_] = load.of[resource].allocatable;
      columns_[resource].requested[count_] = load.of[resource].requested;
      columns_[resource].scored[count_] = load.of[resource].scored;
    }
    scores_[count_] = score;
    count_ += room ? 1 : 0;
  }
  // Writes the scores, and empties the batch.
  void finish(const PodClass& cls, const ScoreFormula& formula);

 private:
  std::size_t count_ = 0;
  std::array<Columns, 2> columns_;
  std::array<Score*, kSize> scores_;
};

// Does what NodePolicy::rate must. `one_by_one` rates any node, and is left only the unusual ones.
template <typename Rate>
void rate_in_batches(const Cluster& cluster, const PodClass& cls,
                     const std::optional<ScoreFormula>& formula, std::span<const NodeId> nodes,
                     std::span<Score> scores, Rate one_by_one) {
  if (!formula) {
    std::ranges::transform(nodes, scores.begin(), one_by_one);
    return;
  }
  const NodeTable& table = cluster.nodes();
  const bool nominees = cluster.has_nominees();
  const bool asks_more = cls.needs.back().resource > kPods;
  const auto cpu = static_cast<double>(cls.request[kCpu]);
  const auto memory = static_cast<double>(cls.request[kMemory]);
  const auto holds = [](const NodeLoad::Figures& figures, double amount) {
    return amount <= std::max(0.0, figures.allocatable - figures.requested);
  };
  ScoreBatch batch;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const NodeLoad& load = table.load(nodes[i]);
    if (!load.is_ordinary || (nominees && !cluster.nominees_of(nodes[i]).empty())) {
      scores[i] = one_by_one(nodes[i]);
      continue;
    }
    bool room = load.pods_free >= 1;
    room &= holds(load.of[kCpu], cpu);
    room &= holds(load.of[kMemory], memory);
    if (asks_more) room = table.has_room(nodes[i], cls);
    scores[i] = kNoFit;
    batch.add(load, &scores[i], room);
    if (batch.full()) batch.finish(cls, *formula);
  }
  batch.finish(cls, *formula);
}

}  // namespace muster
