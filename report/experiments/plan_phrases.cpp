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

std::string how_missed(const Reading& reading) {
  const double room = room_under(reading.objective, *reading.estimate.sample.mean());
  return room >= 0 ? ", too close to its bound to confirm"
                   : ", " + show_figure(reading.estimate, -room) + " past its bound";
}

}  // namespace

std::string percent_of(double fraction) { return show_number(fraction * 100) + "%"; }

std::string objective_text(const Reading& reading) {
  return fmt::format("{} {} {}", metric_name(reading.estimate, reading.workload),
                     reading.objective.at_most ? "<=" : ">=",
                     show_figure(reading.estimate, reading.objective.bound));
}

std::string result_text(const Reading& reading) {
  return show_mean(reading.estimate, reading.estimate.sample) +
         (reading.unmeasured.empty() ? "" : " (" + reading.unmeasured + ")");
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

std::vector<std::string> cautions(const Plan& plan) {
  std::vector<std::string> all;
  if (plan.loses_more_jobs)
    all.push_back(percent_of(*plan.more_lost.mean()) +
                  " of all jobs fail or never finish that would not today");
  if (!plan.falls_behind.empty()) all.push_back("it does not keep up with " + plan.falls_behind);
  if (!plan.short_window.empty()) all.push_back(plan.short_window);
  const double whole_run = plan.best.evidence.total_cost.value_or(0);
  if (plan.basis == CostBasis::kAllWork && whole_run > 1.05 * plan.best.evidence.mean_cost()) {
    all.push_back(fmt::format(
        "the plan assumes that new jobs keep its nodes busy; if none come, the whole run costs {}, "
        "against {} today",
        show_money(whole_run), show_money(plan.today.evidence.total_cost)));
  }
  return all;
}

std::vector<const Reading*> readings_to_show(const Plan& plan) {
  constexpr std::ptrdiff_t kMostOfOneObjective = 6;
  const Evidence& best = plan.best.evidence;
  std::vector<const Reading*> shown;
  for (const Reading& reading : best.readings) {
    const Reading* worst_today = plan.today.evidence.worst(reading.index);
    if (std::ranges::count(best.readings, reading.index, &Reading::index) <= kMostOfOneObjective ||
        &reading == best.worst(reading.index) || reading.measures_the_same_as(plan.binding) ||
        reading.measures_the_same_as(*worst_today))
      shown.push_back(&reading);
  }
  return shown;
}

std::string result_today(const Reading& reading, const Plan& plan) {
  const Reading& today = plan.today.evidence.counterpart(reading);
  return today.measures_the_same_as(reading) ? result_text(today) : "-";
}

std::string what_breaks(const Evidence& below, MetricNamer name) {
  if (below.stopped_by) {
    const Reading& hopeless = *below.stopped_by;
    return fmt::format("{} passes {} times its bound", name(hopeless.estimate, hopeless.workload),
                       EarlyStop::kHopeless);
  }
  if (below.feasibility() >= Feasibility::kLeansToPass) return "nothing, but it costs no less";
  std::vector<std::string> broken;
  for (std::size_t index = 0; index < below.feasibilities.size(); ++index) {
    if (below.feasibilities[index] >= Feasibility::kLeansToPass) continue;
    const Reading& reading = *below.worst(index);
    const std::string metric = name(reading.estimate, reading.workload);
    broken.push_back(
        reading.unmeasured.empty()
            ? fmt::format("{} is {}{}", metric, result_text(reading), how_missed(reading))
            : fmt::format("{} is missed, as {}", metric, reading.unmeasured));
  }
  return joined(broken, "; ");
}

std::string departure(const Evidence& evidence, const Plan& plan) {
  std::vector<Setting> changed;
  for (std::size_t axis = 0; axis < evidence.set.size(); ++axis) {
    if (evidence.point[axis] != plan.best.evidence.point[axis])
      changed.push_back(evidence.set[axis]);
  }
  return changed.empty() ? "the plan" : describe(changed);
}

bool misses_an_objective(const Evidence& evidence) {
  return std::ranges::any_of(evidence.readings, [](const Reading& each) {
    return !each.unmeasured.empty() || each.room() < 0;
  });
}

std::string why_passed_over(const Evidence& evidence, const Plan& plan) {
  if (misses_an_objective(evidence)) return "missed";
  const bool dearer = plan.feasible && evidence.mean_cost() >= plan.best.evidence.mean_cost();
  return dearer ? "costs more" : "not proven";
}

TextTable why_nothing_suffices(const Plan& plan) {
  const Summary& summary = plan.best.measurement.summary;
  const Reading& reading = plan.binding;
  TextTable table;
  table.add({"Fails", objective_text(reading) +
                          (reading.excess() <= 0 ? ", which is too close to confirm" : "")});
  if (!plan.unmet_bound.empty()) table.add({"Too small", plan.unmet_bound});
  const std::vector<Workload>& workloads = summary.compiled().scenario().workloads;
  Scope scope;
  if (reading.workload) {
    scope = std::ranges::find(workloads, *reading.workload, &Workload::name) - workloads.begin();
  }
  if (const std::vector<WaitingCause> causes = summary.waiting(scope); !causes.empty()) {
    table.add(
        {"Jobs wait", fmt::format("{} ({} of all waiting)",
                                  describe(causes.front().why, summary.compiled().resources()),
                                  show_percent(causes.front().share))});
  }
  for (const std::string cause : {"interrupted", "preempted"}) {
    const auto lost = estimate_at(summary.estimates(scope), {"pods", cause}).sample.mean();
    if (lost > 0) table.add({"Pods lost", show_number(lost) + " " + cause + " in a run"});
  }
  return table;
}

std::string effort(const Plan& plan) {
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
