#include "report/experiments/plan_phrases.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "planner/objectives.hpp"
#include "planner/trials/early_stop.hpp"
#include "report/experiments/figures.hpp"
#include "report/run/outcome_words.hpp"

namespace muster::planning {
namespace {

std::string how_missed(const ObjectiveMetric& metric) {
  const double slack = slack_of(metric.objective, *metric.estimate.sample.mean());
  return slack >= 0 ? ", too close to its bound to confirm"
                    : ", " + show_figure(metric.estimate, -slack) + " past its bound";
}

}  // namespace

std::string percent_of(double fraction) { return show_number(fraction * 100) + "%"; }

std::string objective_text(const ObjectiveMetric& metric) {
  return fmt::format(
      "{} {} {}", metric_name(metric.estimate, metric.workload),
      metric.objective.at_most ? "<=" : ">=", show_figure(metric.estimate, metric.objective.bound));
}

std::string result_text(const ObjectiveMetric& metric) {
  return show_mean(metric.estimate, metric.estimate.sample) +
         (metric.unmeasured.empty() ? "" : " (" + metric.unmeasured + ")");
}

std::string cost_unit(const Plan& plan) {
  return plan.basis == CostBasis::kWindow ? "a month" : "for these jobs";
}

std::string cost_basis_text(const Plan& plan) {
  const Summary& summary = plan.best.measurement.summary;
  if (plan.basis == CostBasis::kWholeRun)
    return "the whole run, which lasts " + show_seconds(summary.mean({"duration"}));
  if (plan.basis == CostBasis::kAllWork)
    return "all the jobs, without the nodes that stand idle once jobs stop arriving";
  std::string text = "730 hours at the rate " + window_words(summary);
  const double deferred = summary.mean({"window", "cost", "deferred"});
  if (deferred < kLeastSumShown) return text;
  return fmt::format("{}; {} of it is for work put off past the horizon", text,
                     show_percent(deferred / summary.mean({"window", "cost", "total"})));
}

std::vector<std::string> caveats(const Plan& plan) {
  std::vector<std::string> all;
  if (plan.loses_more_jobs)
    all.push_back(percent_of(*plan.more_lost.mean()) +
                  " of all jobs fail or never finish that would not today");
  if (!plan.falls_behind.empty()) all.push_back("it does not keep up with " + plan.falls_behind);
  if (!plan.short_window.empty()) all.push_back(plan.short_window);
  const double whole_run = plan.best.evaluation.total_cost.value_or(0);
  if (plan.basis == CostBasis::kAllWork && whole_run > 1.05 * plan.best.evaluation.mean_cost()) {
    all.push_back(fmt::format(
        "the plan assumes that new jobs keep its nodes busy; if none come, the whole run costs {}, "
        "against {} today",
        show_money(whole_run), show_money(plan.today.evaluation.total_cost)));
  }
  return all;
}

std::vector<const ObjectiveMetric*> metrics_to_show(const Plan& plan) {
  constexpr std::ptrdiff_t kMostOfOneObjective = 6;
  const PointEvaluation& best = plan.best.evaluation;
  std::vector<const ObjectiveMetric*> shown;
  for (const ObjectiveMetric& metric : best.metrics) {
    const ObjectiveMetric* worst_today = plan.today.evaluation.worst(metric.index);
    if (std::ranges::count(best.metrics, metric.index, &ObjectiveMetric::index) <=
            kMostOfOneObjective ||
        &metric == best.worst(metric.index) || metric.measures_the_same_as(plan.binding) ||
        metric.measures_the_same_as(*worst_today))
      shown.push_back(&metric);
  }
  return shown;
}

std::string result_today(const ObjectiveMetric& metric, const Plan& plan) {
  const ObjectiveMetric& today = plan.today.evaluation.matching_metric(metric);
  return today.measures_the_same_as(metric) ? result_text(today) : "-";
}

std::string what_breaks(const PointEvaluation& below, MetricNamer name) {
  if (below.stopped_by) {
    const ObjectiveMetric& stopped = *below.stopped_by;
    return fmt::format("{} passes {} times its bound", name(stopped.estimate, stopped.workload),
                       EarlyStop::kStopFactor);
  }
  if (below.feasibility() >= Feasibility::kLeansToPass) return "nothing, but it costs no less";
  std::vector<std::string> broken;
  for (std::size_t index = 0; index < below.feasibilities.size(); ++index) {
    if (below.feasibilities[index] >= Feasibility::kLeansToPass) continue;
    const ObjectiveMetric& metric = *below.worst(index);
    const std::string label = name(metric.estimate, metric.workload);
    broken.push_back(metric.unmeasured.empty()
                         ? fmt::format("{} is {}{}", label, result_text(metric), how_missed(metric))
                         : fmt::format("{} is missed, as {}", label, metric.unmeasured));
  }
  return joined(broken, "; ");
}

std::string changed_settings_text(const PointEvaluation& evaluation, const Plan& plan) {
  std::vector<Setting> changed;
  for (std::size_t axis = 0; axis < evaluation.set.size(); ++axis) {
    if (evaluation.point[axis] != plan.best.evaluation.point[axis])
      changed.push_back(evaluation.set[axis]);
  }
  return changed.empty() ? "the plan" : describe(changed);
}

bool misses_an_objective(const PointEvaluation& evaluation) {
  return std::ranges::any_of(evaluation.metrics, [](const ObjectiveMetric& each) {
    return !each.unmeasured.empty() || each.slack() < 0;
  });
}

std::string why_passed_over(const PointEvaluation& evaluation, const Plan& plan) {
  if (misses_an_objective(evaluation)) return "missed";
  const bool dearer = plan.feasible && evaluation.mean_cost() >= plan.best.evaluation.mean_cost();
  return dearer ? "costs more" : "not proven";
}

TextTable why_nothing_suffices(const Plan& plan) {
  const Summary& summary = plan.best.measurement.summary;
  const ObjectiveMetric& metric = plan.binding;
  TextTable table;
  table.add({"Fails", objective_text(metric) +
                          (metric.excess() <= 0 ? ", which is too close to confirm" : "")});
  if (!plan.unmet_bound.empty()) table.add({"Too small", plan.unmet_bound});
  const std::vector<Workload>& workloads = summary.compiled().scenario().workloads;
  WorkloadScope scope;
  if (metric.workload) {
    scope = std::ranges::find(workloads, *metric.workload, &Workload::name) - workloads.begin();
  }
  if (const std::vector<WaitingCause> causes = summary.waiting(scope); !causes.empty()) {
    table.add(
        {"Jobs wait", fmt::format("{} ({} of all waiting)",
                                  describe(causes.front().why, summary.compiled().resources()),
                                  show_percent(causes.front().share))});
  }
  for (const auto& [cause, words] : {std::pair("interrupted", "interrupted"),
                                     {"preempted", "preempted"},
                                     {"nodeFailed", "on failed nodes"}}) {
    const auto lost = estimate_at(summary.estimates(scope), {"pods", cause}).sample.mean();
    if (lost > 0) table.add({"Pods lost", show_number(lost) + " " + words + " in a run"});
  }
  return table;
}

std::string search_effort_text(const Plan& plan) {
  const Summary& summary = plan.best.measurement.summary;
  return fmt::format(
      "Tried {} of {} points in {}{}.\n{} on {} fresh seeds, from {}.{}\n", plan.points_tried,
      show_number(plan.grid_points), counted(plan.trials, "trial"),
      plan.trials_stopped > 0
          ? fmt::format("; {} ended early, far past a bound", counted(plan.trials_stopped, "trial"))
          : "",
      plan.feasible ? "Confirmed" : "Measured", summary.runs(), summary.first_seed(),
      plan.rejected > 0 ? " Such a test had refused " + counted(plan.rejected, "other point") + "."
                        : "");
}

}  // namespace muster::planning
