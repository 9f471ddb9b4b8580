#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "planner/objectives.hpp"
#include "report/experiments/figures.hpp"
#include "report/page/backtest_section.hpp"
#include "report/page/documents.hpp"
#include "report/page/run_sections.hpp"
#include "report/page/wording.hpp"
#include "report/run/outcome_words.hpp"

namespace muster::page {
namespace {

std::string objective_words(const Summary& summary, const ObjectiveResult& result) {
  return metric_words(*result.estimate, workload_name(summary, result.workload));
}

std::string how_objectives_fare(const Summary& summary) {
  const std::vector<ObjectiveResult> results = evaluate_objectives(summary);
  const auto missed = std::ranges::count(results, false, &ObjectiveResult::met);
  if (results.empty()) return "";
  if (missed == 0) return results.size() == 1 ? "the objective is met" : "every objective is met";
  const ObjectiveResult& first = *std::ranges::find(results, false, &ObjectiveResult::met);
  const std::string why =
      first.unmeasured.empty()
          ? fmt::format("is {} and should be {}",
                        show_figure(*first.estimate, first.estimate->sample.mean()),
                        bound_words(*first.objective, *first.estimate))
          : fmt::format("cannot be judged, as {}", first.unmeasured);
  const std::string which = results.size() == 1
                                ? "the objective is"
                                : fmt::format("{} of {} objectives {}", missed, results.size(),
                                              missed > 1 ? "are" : "is");
  return fmt::format("{} missed (the {} {})", which, objective_words(summary, first), why);
}

std::string how_jobs_fare(const Summary& summary) {
  const auto mean = [&](const MetricPath& path) { return summary.mean(path); };
  const double jobs = mean({"jobs", "submitted"});
  if (jobs == 0) return "no job is measured";
  std::vector<std::string> parts = {loses_jobs(summary) ? lost_jobs_words(summary)
                                                        : "every job succeeds"};
  if (const double late = mean({"jobs", "late"}); late > 0)
    parts.push_back((late / jobs < 0.01 ? std::string("under 1%") : show_percent(late / jobs)) +
                    " are late");
  if (mean({"deadlocks"}) > 0) parts.emplace_back("some deadlock");
  if (const double stuck = mean({"jobs", "neverStarted"}); stuck > 0) {
    parts.push_back(show_number(stuck) + (stuck == 1 ? " never starts" : " never start"));
  } else {
    const double queued = mean({"queued", "p95"});
    parts.push_back(queued > 0 ? "95% queue for at most " + show_seconds(queued)
                               : "95% never queue");
  }
  return listed(parts);
}

std::string run_answer(const Summary& summary) {
  const double cost = summary.mean({"window", "cost", "total"});
  const std::string objectives = how_objectives_fare(summary);
  return capitalised(fmt::format(
      "{}{}{}.",
      objectives.empty()
          ? ""
          : objectives + (meets_objectives(summary) && loses_jobs(summary) ? ", but " : ": "),
      how_jobs_fare(summary),
      cost > 0
          ? fmt::format(", at a cost of {} {}", Money(summary).amount(cost), window_words(summary))
          : ""));
}

KeyFigure utilisation_figure(const Summary& summary) {
  const ResourceTable& resources = summary.compiled().resources();
  const Estimate* fullest =
      &estimate_at(summary.estimates(), {"window", "utilisation", resources.name(kCpu)});
  for (ResourceId id = 0; id < resources.size(); ++id) {
    const Estimate& each =
        estimate_at(summary.estimates(), {"window", "utilisation", resources.name(id)});
    if (id != kPods && each.sample.mean() > fullest->sample.mean()) fullest = &each;
  }
  return key_figure(resource_words(fullest->path.back()) + " allocated", *fullest,
                    "the fullest resource, " + window_words(summary), Money(summary));
}

std::vector<KeyFigure> run_figures(const Summary& summary) {
  const auto at = [&](const MetricPath& path) { return estimate_at(summary.estimates(), path); };
  const auto shown = [&](const MetricPath& path) {
    return show_figure(at(path), at(path).sample.mean());
  };
  const Money money(summary);
  std::vector<KeyFigure> figures;
  if (at({"cost", "total"}).sample.mean() > 0) {
    figures.push_back(
        key_figure("Cost", at({"window", "cost", "total"}),
                   fmt::format("{}; {} an hour", window_words(summary),
                               money.amount(at({"window", "cost", "perHour"}).sample.mean())),
                   money));
  }
  figures.push_back(key_figure("Queued, 95th percentile", at({"queued", "p95"}),
                               "first wait " + shown({"wait", "p95"}), money));
  figures.push_back(key_figure("Goodput", at({"goodput"}), "of the time from start to end", money));
  figures.push_back(key_figure("Jobs that succeed", at({"jobs", "succeeded"}),
                               "of " + shown({"jobs", "submitted"}), money));
  figures.push_back(utilisation_figure(summary));
  return figures;
}

Section objectives_section(const Summary& summary) {
  Section section{.heading = "Objectives", .in_summary = true};
  std::vector<ObjectiveResult> results = evaluate_objectives(summary);
  if (results.empty()) return section;
  std::ranges::stable_sort(results, {}, &ObjectiveResult::met);
  const auto note = keep_first(results, 4 * kMostRows, "that come first, missed before met");
  TextTable table(1, 3);
  table.add({"Objective", "Target", "Result", "Verdict"});
  for (const ObjectiveResult& each : results) {
    const std::string why = each.unmeasured.empty() ? "" : fmt::format(": {}", each.unmeasured);
    table.add(
        {capitalised(objective_words(summary, each)), bound_words(*each.objective, *each.estimate),
         show_mean(*each.estimate, each.estimate->sample), each.met ? "✓ met" : "✗ missed" + why});
  }
  section.blocks.emplace_back(table);
  add_footnote(section, note);
  return section;
}

Section deadlocks_section(const Summary& summary) {
  Section section{.heading = "Deadlocks", .in_summary = true};
  std::vector<Deadlock> deadlocks = summary.deadlocks();
  if (deadlocks.empty()) return section;
  const auto note = keep_first(deadlocks, kMostRows, "earliest");
  TextTable table(1, 2);
  table.add({"Found at", "Jobs", "Among them", "Which waits because"});
  for (const Deadlock& each : deadlocks) {
    const Deadlock::Member& first = each.members.front();
    table.add({format_duration(each.time), std::to_string(each.members.size()), first.job,
               describe(first.why, summary.compiled().resources())});
  }
  section.blocks = {
      Paragraph{fmt::format("With seed {}, these jobs hold room and can only wait for each other.",
                            summary.deadlock_seed())},
      table};
  add_footnote(section, note);
  return section;
}

}  // namespace

std::string of_first_run(const Summary& summary) {
  return summary.runs() > 1 ? fmt::format("From the first of the {} runs. ", summary.runs()) : "";
}

std::string resource_words(const std::string& resource) {
  if (resource == kCpuName) return "CPU";
  if (resource == kMemoryName) return "Memory";
  return resource == "nvidia.com/gpu" ? "GPUs" : resource;
}

Document run_document(const Summary& summary, const Calibration& calibration,
                      const RunRecord* record, const std::string& command) {
  const Scenario& scenario = summary.compiled().scenario();
  Document document{.title = scenario.name,
                    .subtitle = "Simulation",
                    .answer = run_answer(summary),
                    .figures = run_figures(summary),
                    .basis = basis_of(summary),
                    .closing = closing(scenario, scenario.notes.assumptions(), summary.warnings(),
                                       summary.first_seed(), command)};
  if (!meets_objectives(summary)) {
    document.tone = Tone::kBad;
  } else if (!scenario.objectives.empty() && !loses_jobs(summary)) {
    document.tone = Tone::kGood;
  }
  const auto over_time = [&](Section (*section)(const Summary&, const RunRecord&)) {
    return record != nullptr ? section(summary, *record) : Section();
  };
  document.sections = {objectives_section(summary),    deadlocks_section(summary),
                       money_section(summary),         time_spent_section(summary),
                       over_time(capacity_section),    over_time(backlog_section),
                       waits_section(summary, record), reasons_section(summary),
                       fragmentation_section(summary), fairness_section(summary, record),
                       over_time(preemptions_section), over_time(timeline_section)};
  add_calibration(document, calibration, 2);
  return document;
}

}  // namespace muster::page
