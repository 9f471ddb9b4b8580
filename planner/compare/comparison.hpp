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
  // Nothing: until the intervals are tight, or there have been `max_runs`.
  std::optional<int> runs;
  int max_runs = 160;
};

// An interval is tight if its half-width is within this share of the figures that it compares.
inline constexpr double kTightInterval = 0.05;

enum class Difference : std::uint8_t {
  kSame,
  kBetter,
  kWorse,
  // Its 95 % interval includes zero.
  kWithinNoise,
  // It does not, but with so many comparisons chance could still explain it.
  kNotProven,
  // There is one run, or something other than merit makes one side look good.
  kUnknown,
};

[[nodiscard]] std::string_view name_of(Difference finding);

// One of the metrics that decide between a variant and the base.
struct Contrast {
  // In the variant's scenario.
  Scope scope;
  Estimate delta;
  Sample base;
  Sample variant;
  Difference finding = Difference::kUnknown;
  // Why several runs leave it unknown.
  std::string doubt;
  bool tight = false;
};

// One job under the base and under a variant, on the first seed.
struct JobContrast {
  std::string name;
  JobFate base;
  JobFate variant;
};

struct ComparedVariant {
  Variant variant;
  Measurement measurement;
  // Against the base: of the whole run, and of each workload.
  Estimates delta;
  std::vector<Estimates> workload_deltas;
  std::vector<Contrast> contrasts;
  // Those that differ most, first.
  std::vector<JobContrast> jobs;

  // Requires: the metric is one of the whole run's that always get a verdict.
  [[nodiscard]] const Contrast& contrast_on(const std::vector<std::string>& path) const;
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

// Runs the base and the variants on the same seeds. The chance that noise makes any contrast of
// them all better or worse is at most 5 %. Throws InputError.
[[nodiscard]] Comparison compare(TrialRunner& runner, const std::vector<Variant>& variants,
                                 const CompareOptions& options);

}  // namespace muster
