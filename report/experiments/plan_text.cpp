#include <fmt/format.h>

#include "report/escaping.hpp"
#include "report/experiments/figures.hpp"
#include "report/experiments/plan_phrases.hpp"
#include "report/experiments/plan_report.hpp"
#include "report/notes_text.hpp"
#include "report/text_table.hpp"

namespace muster::planning {
namespace {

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
  if (plan.loses_more_jobs) table.add({"Beware", losses_text(plan)});
  return table.text();
}

std::string one_fewer_table(const Plan& plan) {
  if (plan.one_fewer.empty()) return "";
  TextTable table;
  table.add({"ONE FEWER", "WHAT BREAKS"});
  for (const Evidence& below : plan.one_fewer)
    table.add({departure(below, plan), what_breaks(below, plan, metric_name)});
  return table.text();
}

std::string frontier_table(const Plan& plan) {
  if (plan.frontier.size() < 2) return "";
  TextTable table(1, 4);
  const Reading& binding = *plan.best.evidence.worst(plan.binding);
  table.add({"FRONTIER", "A MONTH", metric_name(binding.estimate, binding.workload), "RUNS", ""});
  for (const Evidence& each : plan.frontier) {
    const bool is_best = each.point == plan.best.evidence.point;
    table.add({departure(each, plan), show_money(each.monthly_cost()),
               result_text(*each.worst(plan.binding)), std::to_string(each.runs),
               is_best ? "" : why_passed_over(each, plan)});
  }
  return table.text();
}

}  // namespace

std::string plan_text(const Plan& plan) {
  return paragraphs({plan_title(plan), settings_table(plan),
                     plan.feasible ? facts_table(plan) : why_nothing_suffices(plan).text(),
                     objectives_table(plan), one_fewer_table(plan), frontier_table(plan),
                     effort(plan), notes_text(plan.best.measurement.blueprint->scenario())});
}

}  // namespace muster::planning
