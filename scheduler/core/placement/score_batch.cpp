#include "scheduler/core/placement/score_batch.hpp"

#include <cmath>

#include "scheduler/core/state/hardware.hpp"

namespace muster {
namespace {

constexpr std::size_t kBatch = 64;
using Column = std::array<double, kBatch>;

// One resource of a batch of nodes, laid out for vector instructions.
struct Columns {
  Column allocatable;
  Column requested;
  Column scored;
};

// The pod's request for one resource, as the filter and the scores each see it.
struct Asked {
  double requested;
  double scored;
};

[[gnu::always_inline]] inline double used_of(const Columns& resource, std::size_t i, double sum) {
  return sum < resource.allocatable[i] ? sum : resource.allocatable[i];
}

[[gnu::always_inline]] inline int percent_of(const Columns& resource, std::size_t i, double part) {
  return static_cast<int>(part * kMaxScore / resource.allocatable[i]);
}

[[gnu::always_inline]] inline int balance_with(const Columns& cpu, const Columns& memory,
                                               std::size_t i, double more_cpu, double more_memory) {
  const double gap = used_of(cpu, i, cpu.requested[i] + more_cpu) / cpu.allocatable[i] -
                     used_of(memory, i, memory.requested[i] + more_memory) / memory.allocatable[i];
  return static_cast<int>((1 - std::abs(gap / 2)) * kMaxScore);
}

// Each loop does the arithmetic of scores.hpp in the same order, with no branch.
[[gnu::always_inline]] inline void score_columns(const Columns& cpu, const Columns& memory,
                                                 std::size_t count, Asked of_cpu, Asked of_memory,
                                                 ScoreFormula formula, double* __restrict totals) {
  for (std::size_t i = 0; i < count; ++i) {
    const double cpu_free = cpu.allocatable[i] - used_of(cpu, i, cpu.scored[i] + of_cpu.scored);
    const double memory_free =
        memory.allocatable[i] - used_of(memory, i, memory.scored[i] + of_memory.scored);
    const int mean = (percent_of(cpu, i, cpu_free) + percent_of(memory, i, memory_free)) / 2;
    totals[i] = formula.least_allocated * mean;
  }
  for (std::size_t i = 0; formula.most_allocated != 0 && i < count; ++i) {
    const int mean =
        (percent_of(cpu, i, used_of(cpu, i, cpu.scored[i] + of_cpu.scored)) +
         percent_of(memory, i, used_of(memory, i, memory.scored[i] + of_memory.scored))) /
        2;
    totals[i] += formula.most_allocated * mean;
  }
  for (std::size_t i = 0; formula.balance != 0 && i < count; ++i)
    totals[i] +=
        formula.balance * balance_with(cpu, memory, i, of_cpu.requested, of_memory.requested);
  for (std::size_t i = 0; formula.change_in_balance != 0 && i < count; ++i) {
    const int change = balance_with(cpu, memory, i, of_cpu.requested, of_memory.requested) -
                       balance_with(cpu, memory, i, 0, 0);
    const int score = kMaxScore / 2 + (kMaxScore / 2 + change) / 2;
    totals[i] += formula.change_in_balance * score;
  }
  const auto [cpu_weight, memory_weight] = formula.binpack_parts;
  for (std::size_t i = 0; cpu_weight + memory_weight != 0 && i < count; ++i) {
    const double sum =
        (cpu.requested[i] + of_cpu.requested) * cpu_weight / cpu.allocatable[i] +
        (memory.requested[i] + of_memory.requested) * memory_weight / memory.allocatable[i];
    totals[i] += rounded_score(sum / (cpu_weight + memory_weight) * (kMaxScore * formula.binpack));
  }
}

// A dump can show an overcommitted node, which still fits a pod that requests none of the resource.
[[gnu::always_inline]] inline bool holds(const Columns& resource, std::size_t i, Asked asked) {
  const double idle = resource.allocatable[i] - resource.requested[i];
  return asked.requested <= (idle > 0 ? idle : 0);
}

MUSTER_WIDE_WHERE_POSSIBLE bool score_batch(const NodeTable& table, std::span<const NodeId> nodes,
                                            Asked of_cpu, Asked of_memory,
                                            const ScoreFormula& formula, Score* __restrict scores) {
  std::array<Columns, 2> columns;
  Column pods_free;
  bool all_ordinary = true;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const NodeLoad& load = table.load(nodes[i]);
    for (const ResourceId resource : {kCpu, kMemory}) {
      columns[resource].allocatable[i] = load.of[resource].allocatable;
      columns[resource].requested[i] = load.of[resource].requested;
      columns[resource].scored[i] = load.of[resource].scored;
    }
    pods_free[i] = load.pods_free;
    all_ordinary &= load.is_ordinary;
  }
  const auto& [cpu, memory] = columns;
  score_columns(cpu, memory, nodes.size(), of_cpu, of_memory, formula, scores);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    bool room = pods_free[i] >= 1;
    room &= holds(cpu, i, of_cpu);
    room &= holds(memory, i, of_memory);
    scores[i] = room ? scores[i] : kNoFit;
  }
  return all_ordinary;
}

}  // namespace

bool score_ordinary_nodes(const NodeTable& table, const PodClass& cls, const ScoreFormula& formula,
                          std::span<const NodeId> nodes, std::span<Score> scores) {
  const auto asked = [&](ResourceId resource, std::int64_t scored) {
    return Asked{static_cast<double>(cls.request[resource]), static_cast<double>(scored)};
  };
  bool all_ordinary = true;
  for (std::size_t first = 0; first < nodes.size(); first += kBatch) {
    all_ordinary &= score_batch(table, nodes.subspan(first, std::min(kBatch, nodes.size() - first)),
                                asked(kCpu, cls.scored_cpu), asked(kMemory, cls.scored_memory),
                                formula, &scores[first]);
  }
  return all_ordinary;
}

}  // namespace muster
