#include "planner/compare/comparison.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/text.hpp"
#include "planner/objectives.hpp"

namespace muster {
namespace {

constexpr int kFirstRuns = 10;
constexpr std::size_t kJobsShown = 5;
// Differences this small are not worth more runs, however small the figures themselves.
constexpr double kNegligibleSeconds = 1;
constexpr double kNegligibleFraction = 0.001;

void check_names(const std::vector<Variant>& variants) {
  std::set<std::string> names = {std::string(kBaseVariant)};
  for (const Variant& variant : variants) {
    if (names.insert(variant.name).second) continue;
    throw InputError(variant.origin,
                     variant.name == kBaseVariant
                         ? "\"base\" is the name of the unchanged scenario"
                         : "two variants are called " + in_quotes(variant.name),
                     "rename this variant");
  }
}

// A metric on which a variant is tested against the base.
struct DecisionMetric {
  WorkloadScope scope;
  std::vector<std::string> path;
  bool less_is_better = true;
};

// The metrics of the objectives, and then the standard ones.
std::vector<DecisionMetric> decision_metrics_of(const Summary& summary, CostBasis basis) {
  std::vector<DecisionMetric> decision_metrics;
  const auto add = [&](const DecisionMetric& added) {
    const auto same = [&](const DecisionMetric& each) {
      return each.scope == added.scope && each.path == added.path;
    };
    if (std::ranges::none_of(decision_metrics, same)) decision_metrics.push_back(added);
  };
  for (const ObjectiveResult& result : evaluate_objectives(summary)) {
    add({result.workload, result.estimate->path, result.objective->at_most});
  }
  for (const std::vector<std::string>& path : unbounded_services(summary))
    add({std::nullopt, path});
  for (const std::vector<std::string>& path :
       std::initializer_list<std::vector<std::string>>{cost_metric(basis),
                                                       {"cost", "total"},
                                                       {"wait", "mean"},
                                                       {"wait", "p95"},
                                                       {"queued", "mean"},
                                                       {"queued", "p95"},
                                                       {"goodput"},
                                                       {"turnaround", "mean"},
                                                       {"jobs", "failedFraction"},
                                                       {"jobs", "lateFraction"},
                                                       {"jobs", "unfinished"}}) {
    add({std::nullopt, path, path.front() != "goodput"});
  }
  return decision_metrics;
}

// A share of the base's mean. A smaller difference can be significant, and still be no reason to
// choose.
constexpr double kNegligibleDifference = 1e-4;

DifferenceKind finding_on(const PairedDifference& difference, bool less_is_better,
                          double confidence) {
  const SampleStatistics& delta = difference.delta.sample;
  if (!delta.mean()) return DifferenceKind::kUnknown;
  const double negligible = kNegligibleDifference * std::abs(*difference.base.mean());
  if (std::abs(*delta.mean()) + delta.deviation() <= negligible) return DifferenceKind::kSame;
  const auto margin = delta.margin(confidence);
  if (!margin) return DifferenceKind::kUnknown;
  if (std::abs(*delta.mean()) <= *delta.ci95()) return DifferenceKind::kWithinNoise;
  if (std::abs(*delta.mean()) <= *margin) return DifferenceKind::kNotProven;
  return (*delta.mean() < 0) == less_is_better ? DifferenceKind::kBetter : DifferenceKind::kWorse;
}

bool is_cost_of_all_jobs(const std::vector<std::string>& path) {
  return path == cost_metric(CostBasis::kWholeRun) || path == cost_metric(CostBasis::kAllWork);
}

// Whether a side looks better only because it loses more jobs. Jobs that are left waiting are timed
// only to the run's end and cost nothing. Jobs that fail or do not finish, often the longest, have
// no turnaround.
bool is_biased_by_lost_jobs(const PairedDifference& difference, const Estimates& deltas,
                            double jobs) {
  const std::vector<std::string>& path = difference.delta.path;
  const double worsening =
      difference.delta.sample.mean().value_or(0) * (path.front() == "goodput" ? -1 : 1);
  const auto gains_by = [&](const std::string& state, double share) {
    const double more = estimate_at(deltas, {"jobs", state}).sample.mean().value_or(0);
    return std::abs(more) > share * jobs && more * worsening < 0;
  };
  const auto lost = [&](const std::string& state) { return gains_by(state, kNegligibleShareLost); };
  const bool never_run = gains_by("neverStarted", 0) || gains_by("stuck", 0);
  if (path.front() == "wait") return gains_by("neverStarted", 0);
  if (path.front() == "goodput") return never_run;
  if (path.front() == "queued") return never_run || lost("failed");
  if (path.front() == "turnaround") return never_run || lost("failed") || lost("unfinished");
  if (is_cost_of_all_jobs(path)) return lost("unfinished");
  return (path == cost_metric(CostBasis::kWindow) || path.back() == "failedFraction") &&
         lost("stuck");
}

// A run that the drain has cut off has paid for only a part of its jobs.
bool cost_is_truncated(const PairedDifference& difference, const Summary& base,
                       const Summary& variant) {
  const Summary& cheaper = difference.delta.sample.mean() < 0 ? variant : base;
  return is_cost_of_all_jobs(difference.delta.path) &&
         difference.finding != DifferenceKind::kSame && cheaper.cut_short();
}

bool is_tight(const PairedDifference& difference) {
  const double scale = std::max(std::abs(difference.base.mean().value_or(0)),
                                std::abs(difference.variant.mean().value_or(0)));
  const double negligible =
      difference.delta.unit == MetricUnit::kSeconds ? kNegligibleSeconds : kNegligibleFraction;
  return difference.delta.sample.ci95().value_or(0) <= std::max(kTightInterval * scale, negligible);
}

void compare_with_base(const Measurement& base, ComparedVariant& compared, std::size_t variants,
                       CostBasis basis) {
  const Measurement& own = compared.measurement;
  const Scenario& scenario = own.compiled->scenario();
  compared.delta = paired_deltas(base, own, std::nullopt);
  for (std::size_t workload = 0; workload < scenario.workloads.size(); ++workload) {
    compared.workload_deltas.push_back(paired_deltas(base, own, workload));
  }
  const std::vector<DecisionMetric> decision_metrics = decision_metrics_of(own.summary, basis);
  // The Bonferroni correction of a two-sided test at 5 %.
  const double confidence = 1 - 0.025 / static_cast<double>(variants * decision_metrics.size());
  for (const auto& [scope, path, less_is_better] : decision_metrics) {
    const Estimates& deltas = scope ? compared.workload_deltas[*scope] : compared.delta;
    PairedDifference difference{.scope = scope,
                                .delta = estimate_at(deltas, path),
                                .variant = estimate_at(own.summary.estimates(scope), path).sample};
    if (const auto in_base = same_scope(scenario, scope, base.compiled->scenario())) {
      difference.base = sample_of(figures_of(base, *in_base, path));
    }
    difference.finding = finding_on(difference, less_is_better, confidence);
    if (is_biased_by_lost_jobs(difference, deltas,
                               own.summary.mean({"jobs", "submitted"}, scope)) ||
        cost_is_truncated(difference, base.summary, own.summary))
      difference.why_unknown = "not all jobs finish";
    if (!scope && difference.why_unknown.empty() &&
        (path == cost_metric(basis) || is_cost_of_all_jobs(path)))
      difference.why_unknown = why_costs_do_not_compare(base.summary, own.summary, basis);
    if (!difference.why_unknown.empty()) difference.finding = DifferenceKind::kUnknown;
    difference.tight = is_tight(difference);
    compared.differences.push_back(std::move(difference));
  }
}

// A job with a different result ranks above any job that only differs in its times.
std::vector<JobDifference> jobs_that_differ(const Measurement& base, const Measurement& other) {
  const auto name_in = [](const Measurement& measurement, const JobRecord& record) {
    const Workload& workload = measurement.compiled->scenario().workloads[record.workload];
    return workload.name + "-" + std::to_string(record.number);
  };
  std::map<std::string, JobRecord> before;
  for (const JobRecord& record : base.trials.front()->jobs) before[name_in(base, record)] = record;
  const auto distance = [](const JobDifference& job) {
    return std::tuple(
        job.base.result != job.variant.result, std::abs(job.variant.elapsed - job.base.elapsed),
        std::abs(job.variant.queued - job.base.queued), std::abs(job.variant.wait - job.base.wait));
  };
  std::vector<JobDifference> jobs;
  for (const JobRecord& record : other.trials.front()->jobs) {
    const auto found = before.find(name_in(other, record));
    if (found == before.end()) continue;
    JobDifference job{found->first, found->second, record};
    if (distance(job) != distance({})) jobs.push_back(std::move(job));
  }
  std::ranges::stable_sort(jobs, std::greater(), distance);
  jobs.resize(std::min(jobs.size(), kJobsShown));
  return jobs;
}

bool same_results(const Measurement& base, const Measurement& other) {
  const auto equal = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  return std::ranges::equal(base.trials, other.trials, [&](const auto* left, const auto* right) {
    return std::ranges::equal(left->figures, right->figures, equal);
  });
}

// If the variant submits a different number of jobs, equal job numbers no longer mean the same job.
bool same_jobs(const ComparedVariant& compared) {
  const SampleStatistics& more = estimate_at(compared.delta, {"jobs", "submitted"}).sample;
  return more.mean() == 0 && more.deviation() == 0;
}

void conclude(Comparison& comparison) {
  const Measurement& base = comparison.variants.front().measurement;
  Notes notes;
  const std::vector<std::string> of_base = base.summary.warnings();
  for (const std::string& warning : of_base) notes.warn({}, warning);
  for (ComparedVariant& compared : std::span(comparison.variants).subspan(1)) {
    const std::string name = "variant " + in_quotes(compared.variant.name);
    if (same_jobs(compared)) compared.jobs = jobs_that_differ(base, compared.measurement);
    if (same_results(base, compared.measurement)) {
      notes.warn(compared.variant.origin, name + " changes nothing: every run equals the base's");
    }
    for (const std::string& warning : compared.measurement.summary.warnings()) {
      if (std::ranges::count(of_base, warning) == 0) notes.warn({}, name + ": " + warning);
    }
  }
  comparison.warnings = notes.warnings();
}

Comparison compare_on(TrialRunner& runner, const std::vector<Variant>& all, std::uint64_t seed,
                      int runs) {
  std::vector<TrialSeries> series;
  series.reserve(all.size());
  for (const Variant& variant : all) {
    series.push_back({.change = variant.change, .seed = seed, .runs = runs, .lists_jobs = true});
  }
  const std::vector<Measurement> measurements = runner.measure(series);
  CostBasisChooser chooser;
  for (const Measurement& each : measurements) chooser.include(*each.compiled);
  Comparison comparison{.basis = chooser.basis(), .short_window = chooser.short_window()};
  for (std::size_t index = 0; index < all.size(); ++index) {
    comparison.variants.push_back({all[index], measurements[index]});
    compare_with_base(measurements.front(), comparison.variants.back(), all.size() - 1,
                      comparison.basis);
  }
  return comparison;
}

}  // namespace

std::string_view name_of(DifferenceKind finding) {
  constexpr std::array<std::string_view, 6> kNames = {"same",         "better",     "worse",
                                                      "within-noise", "not-proven", "unknown"};
  return kNames.at(static_cast<std::size_t>(finding));
}

const PairedDifference& ComparedVariant::difference_in(const std::vector<std::string>& path) const {
  return *std::ranges::find_if(differences, [&](const PairedDifference& each) {
    return !each.scope && each.delta.path == path;
  });
}

// The stopping rule looks only at the intervals' widths. Stopping once an interval excludes zero
// would inflate the rate of false positives.
Comparison compare(TrialRunner& runner, const std::vector<Variant>& variants,
                   const CompareOptions& options) {
  check_names(variants);
  std::vector<Variant> all = {{.name = std::string(kBaseVariant)}};
  all.insert(all.end(), variants.begin(), variants.end());
  const auto tight = [](const ComparedVariant& each) {
    return std::ranges::all_of(each.differences, &PairedDifference::tight);
  };
  int runs = options.runs.value_or(std::min(kFirstRuns, options.max_runs));
  Comparison comparison = compare_on(runner, all, options.seed, runs);
  while (!options.runs) {
    const bool done = runs > 1 && std::ranges::all_of(comparison.variants, tight);
    comparison.ending = done ? Comparison::Ending::kTight : Comparison::Ending::kBudget;
    if (done || runs == options.max_runs) break;
    runs = std::min(2 * runs, options.max_runs);
    runner.expect((options.max_runs - runs) * static_cast<int>(all.size()));
    comparison = compare_on(runner, all, options.seed, runs);
  }
  conclude(comparison);
  return comparison;
}

}  // namespace muster
