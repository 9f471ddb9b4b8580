#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "planner/compare/pairing.hpp"
#include "planner/cost_basis.hpp"

namespace muster {

struct CompareOptions {
  std::uint64_t seed = 1;
  // If unset, runs are added until the intervals are tight or `max_runs` is reached.
  std::optional<int> runs;
  int max_runs = 160;
};

// An interval is tight if its half-width is within this share of the figures that it compares.
inline constexpr double kTightInterval = 0.05;

enum class DifferenceKind : std::uint8_t {
  kSame,
  kBetter,
  kWorse,
  // The 95 % confidence interval includes zero.
  kWithinNoise,
  // The interval excludes zero, but not after correcting for multiple comparisons.
  kNotProven,
  // There is only one run, or a bias such as unfinished jobs favours one side.
  kUnknown,
};

[[nodiscard]] std::string_view name_of(DifferenceKind finding);

// The seed-by-seed difference between a variant and the base in one decision metric.
struct PairedDifference {
  // The workload's index is that of the variant's scenario.
  WorkloadScope scope;
  Estimate delta;
  SampleStatistics base;
  SampleStatistics variant;
  DifferenceKind finding = DifferenceKind::kUnknown;
  // Why the finding is kUnknown although there were several runs.
  std::string why_unknown;
  bool tight = false;
};

// One job under the base and under a variant, on the first seed.
struct JobDifference {
  std::string name;
  JobRecord base;
  JobRecord variant;
};

struct ComparedVariant {
  Variant variant;
  Measurement measurement;
  // Differences from the base, for the whole run and for each workload.
  Estimates delta;
  std::vector<Estimates> workload_deltas;
  std::vector<PairedDifference> differences;
  // The jobs that differ most, in descending order.
  std::vector<JobDifference> jobs;

  // Requires: `path` is one of the whole-run metrics that are always compared.
  [[nodiscard]] const PairedDifference& difference_in(const std::vector<std::string>& path) const;
};

struct Comparison {
  enum class Ending : std::uint8_t { kAsAsked, kTight, kBudget };

  // The base comes first.
  std::vector<ComparedVariant> variants;
  CostBasis basis = CostBasis::kWindow;
  // See CostBasisChooser.
  std::string short_window;
  Ending ending = Ending::kAsAsked;
  std::vector<std::string> warnings;

  [[nodiscard]] const Summary& base() const { return variants.front().measurement.summary; }
};

// Runs the base and the variants on the same seeds. The family-wise error rate, the chance that
// noise makes any difference count as better or worse, is at most 5 %. Throws InputError.
[[nodiscard]] Comparison compare(TrialRunner& runner, const std::vector<Variant>& variants,
                                 const CompareOptions& options);

}  // namespace muster
