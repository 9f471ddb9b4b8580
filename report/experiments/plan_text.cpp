#include <fmt/format.h>

#include <algorithm>

#include "models/text.hpp"
#include "planner/lab/early_stop.hpp"
#include "planner/objectives.hpp"
#include "report/escaping.hpp"
#include "report/experiments/figures.hpp"
#include "report/experiments/plan_report.hpp"
#include "report/notes_text.hpp"
#include "report/text_table.hpp"

namespace muster::planning {
namespace {

std::string percent_of(double fraction) { return show_number(fraction * 100) + "%"; }

std::string name_of_reading(const Reading& reading) {
  return metric_name(reading.estimate, reading.workload);
}

// "wait.p95 of etl <= 5m".
std::string objective_text(const Reading& reading) {
  return fmt::format("{} {} {}", name_of_reading(reading), reading.objective.at_most ? "<=" : ">=",
                     show_figure(reading.estimate, reading.objective.bound));
}

std::string result_text(const Reading& reading) {
  return show_mean(reading.estimate, reading.estimate.sample) +
         (reading.unmeasured.empty() ? "" : " (" + reading.unmeasured + ")");
}

std::string plan_title(const Plan& plan) {
  const std::string name = for_terminal(plan.best.measurement.blueprint->scenario().name);
  if (!plan.feasible) return name + ": no plan meets the objectives\n";
  return fmt::format("{}: the cheapest plan that meets the objectives at {:g}% confidence\n", name,
                     plan.request.confidence * 100);
}

std::string settings_table(const Plan& plan) {
  TextTable table;
  table.add({"SETTING", plan.feasible ? "PLAN" : "CLOSEST"});
  for (const Setting& each : plan.best.evidence.set)
    table.add({each.path, plain_value(each.value)});
  return table.text();
}

std::string objectives_table(const Plan& plan) {
  const double confidence = plan.request.confidence;
  const Evidence& best = plan.best.evidence;
  TextTable table(1, 4);
  table.add({"OBJECTIVE", "TODAY", plan.feasible ? "PLAN" : "CLOSEST",
             fmt::format("{:g}% LIMIT", confidence * 100), ""});
  for (std::size_t index = 0; index < best.standings.size(); ++index) {
    const Reading& reading = *best.worst(index);
    const std::string binds = plan.feasible && index == plan.binding ? "binds" : "";
    table.add({objective_text(reading), result_text(*plan.today.evidence.worst(index)),
               result_text(reading), show_figure(reading.estimate, reading.limit(confidence)),
               reading.met(confidence) ? binds : "MISSED"});
  }
  return table.text();
}

std::string cost_text(const Plan& plan) {
  const auto monthly = plan.best.evidence.monthly_cost();
  const auto today = plan.today.evidence.monthly_cost();
  const std::string text =
      fmt::format("{} a month, against {} today", show_money(monthly), show_money(today));
  return today > 0 && monthly ? fmt::format("{} ({:+.1f}%)", text, (*monthly / *today - 1) * 100)
                              : text;
}

std::string headroom_text(const Plan& plan) {
  const Headroom& headroom = plan.headroom;
  const std::string absorbed = percent_of(headroom.factor - 1);
  if (!headroom.breaks_at) return "at least " + absorbed + " more jobs";
  return fmt::format("{}; with {} more, {} is missed",
                     headroom.factor > 1 ? absorbed + " more jobs" : "none",
                     percent_of(*headroom.breaks_at - 1),
                     objective_text(*plan.best.evidence.worst(headroom.objective)));
}

std::string facts_table(const Plan& plan) {
  TextTable table;
  table.add({"Cost", cost_text(plan)});
  table.add({"Headroom", headroom_text(plan)});
  if (plan.loses_more_jobs) {
    table.add({"Beware", fmt::format("{} of all jobs fail or never finish that would not today",
                                     percent_of(*plan.more_lost.mean()))});
  }
  return table.text();
}

std::string how_missed(const Reading& reading) {
  if (!reading.unmeasured.empty()) return "";
  const double room = room_under(reading.objective, *reading.estimate.sample.mean());
  return room >= 0 ? ", too close to its bound to confirm"
                   : ", " + show_figure(reading.estimate, -room) + " past its bound";
}

std::string what_breaks(const Evidence& below, const Plan& plan) {
  if (below.stopped_by) {
    return fmt::format("{} passes {} times its bound",
                       name_of_reading(*plan.best.evidence.worst(*below.stopped_by)),
                       EarlyStop::kHopeless);
  }
  if (below.standing() >= Standing::kLeansToPass) return "nothing, but it costs no less";
  std::vector<std::string> broken;
  for (std::size_t index = 0; index < below.standings.size(); ++index) {
    if (below.standings[index] >= Standing::kLeansToPass) continue;
    const Reading& reading = *below.worst(index);
    broken.push_back(fmt::format("{} is {}{}", name_of_reading(reading), result_text(reading),
                                 how_missed(reading)));
  }
  return joined(broken, "; ");
}

// Only what differs from the plan.
std::string departure(const Evidence& evidence, const Plan& plan) {
  std::vector<Setting> changed;
  for (std::size_t axis = 0; axis < evidence.set.size(); ++axis) {
    if (evidence.point[axis] != plan.best.evidence.point[axis])
      changed.push_back(evidence.set[axis]);
  }
  return changed.empty() ? "the plan" : describe(changed);
}

std::string one_fewer_table(const Plan& plan) {
  if (plan.one_fewer.empty()) return "";
  TextTable table;
  table.add({"ONE FEWER", "WHAT BREAKS"});
  for (const Evidence& below : plan.one_fewer)
    table.add({departure(below, plan), what_breaks(below, plan)});
  return table.text();
}

std::string frontier_table(const Plan& plan) {
  if (plan.frontier.size() < 2) return "";
  TextTable table(1);
  table.add(
      {"FRONTIER", "A MONTH", name_of_reading(*plan.best.evidence.worst(plan.binding)), "RUNS"});
  for (const Evidence& each : plan.frontier) {
    table.add({departure(each, plan), show_money(each.monthly_cost()),
               result_text(*each.worst(plan.binding)), std::to_string(each.runs)});
  }
  return table.text();
}

std::string why_nothing_suffices(const Plan& plan) {
  const Summary& summary = plan.best.measurement.summary;
  const Reading& reading = *plan.best.evidence.worst(plan.binding);
  TextTable table;
  table.add({"Fails", objective_text(reading) +
                          (reading.excess() <= 0 ? ", which is too close to confirm" : "")});
  if (!plan.unmet_bound.empty()) table.add({"Too small", plan.unmet_bound});
  const std::vector<Workload>& workloads = summary.blueprint().scenario().workloads;
  Scope scope;
  if (reading.workload) {
    scope = std::ranges::find(workloads, *reading.workload, &Workload::name) - workloads.begin();
  }
  if (const std::vector<WaitingCause> causes = summary.waiting(scope); !causes.empty()) {
    table.add(
        {"Jobs wait", fmt::format("{} ({} of all waiting)",
                                  describe(causes.front().why, summary.blueprint().resources()),
                                  show_percent(causes.front().share))});
  }
  for (const std::string cause : {"interrupted", "preempted"}) {
    const auto lost = estimate_at(summary.estimates(scope), {"pods", cause}).sample.mean();
    if (lost > 0) table.add({"Pods lost", show_number(lost) + " " + cause + " in a run"});
  }
  return table.text();
}

std::string effort(const Plan& plan) {
  const Summary& summary = plan.best.measurement.summary;
  return fmt::format(
      "Tried {} of {} points in {}, {} of them stopped early.\n{} on {} fresh seeds, from {}.{}\n",
      plan.points_tried, show_number(plan.grid_points), counted(plan.trials, "trial"),
      plan.trials_stopped, plan.feasible ? "Confirmed" : "Measured", summary.runs(),
      summary.first_seed(),
      plan.rejected > 0 ? " Such a test had refused " + counted(plan.rejected, "other point") + "."
                        : "");
}

}  // namespace

std::string plan_text(const Plan& plan) {
  return paragraphs({plan_title(plan), settings_table(plan),
                     plan.feasible ? facts_table(plan) : why_nothing_suffices(plan),
                     objectives_table(plan), one_fewer_table(plan), frontier_table(plan),
                     effort(plan), notes_text(plan.best.measurement.blueprint->scenario())});
}

}  // namespace muster::planning
