#include "scheduler/score_batch.hpp"

#include <cmath>

// The program then holds a copy for AVX2 beside one for any x86-64, and chooses as it starts.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define MUSTER_WIDE_WHERE_POSSIBLE [[gnu::target_clones("avx2", "default")]]
#else
#define MUSTER_WIDE_WHERE_POSSIBLE
#endif

namespace muster {
namespace {

using Column = ScoreBatch::Column;
using Columns = ScoreBatch::Columns;

// Of one resource.
struct Asked {
  double requested;
  double scored;
};

// The helpers are inlined by force, as a copy for another processor would otherwise call them.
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
MUSTER_WIDE_WHERE_POSSIBLE void score_columns(const Columns& cpu, const Columns& memory,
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

}  // namespace

void ScoreBatch::finish(const PodClass& cls, const ScoreFormula& formula) {
  const auto asked = [&](ResourceId resource, std::int64_t scored) {
    return Asked{static_cast<double>(cls.request[resource]), static_cast<double>(scored)};
  };
  Column totals;
  score_columns(columns_[kCpu], columns_[kMemory], count_, asked(kCpu, cls.scored_cpu),
                asked(kMemory, cls.scored_memory), formula, totals.data());
  for (std::size_t i = 0; i < count_; ++i) *scores_[i] = totals[i];
  count_ = 0;
}

}  // namespace muster
