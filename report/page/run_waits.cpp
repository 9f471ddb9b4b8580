#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "base/text.hpp"
#include "report/experiments/figures.hpp"
#include "report/page/charts.hpp"
#include "report/page/run_sections.hpp"
#include "report/page/wording.hpp"
#include "report/run/contention_words.hpp"
#include "report/run/outcome_words.hpp"

namespace muster::page {
namespace {

Json waits_view() { return bars_view(axis("Wait", "seconds"), {"Median", "95th percentile"}); }

void add_waits(Json& view, const std::string& label, const Estimates& estimates) {
  add_bars(view, label,
           {measure(estimate_at(estimates, {"wait", "p50"})),
            measure(estimate_at(estimates, {"wait", "p95"}))});
}

// "1 pod", "2 pods", "3–4 pods".
std::string gang_size_words(unsigned most) {
  if (most <= 2) return most == 1 ? "1 pod" : "2 pods";
  return fmt::format("{}–{} pods", most / 2 + 1, most);
}

Json waits_by_gang_size(const Summary& summary, const RunRecord& record) {
  Json view = waits_view();
  for (auto [most, jobs] : record.gang_sizes()) {
    Metrics metrics;
    jobs.report(metrics, summary.compiled());
    Estimates estimates;
    for (const Metric& metric : metrics) {
      estimates.push_back({metric.path, metric.unit});
      if (metric.value) estimates.back().sample.add(*metric.value);
    }
    add_waits(view, gang_size_words(most), estimates);
  }
  return view;
}

TextTable workloads_table(const Summary& summary, const std::vector<std::size_t>& workloads) {
  const std::array<MetricPath, 8> columns = {MetricPath{"jobs", "submitted"},
                                             MetricPath{"jobs", "failed"},
                                             MetricPath{"jobs", "unfinished"},
                                             MetricPath{"jobs", "late"},
                                             MetricPath{"wait", "p95"},
                                             MetricPath{"queued", "p95"},
                                             MetricPath{"goodput"},
                                             MetricPath{"turnaround", "p95"}};
  TextTable table(1);
  table.add({"Workload", "Jobs", "Failed", "Unfinished", "Late", "Wait, p95", "Queued, p95",
             "Goodput", "Turnaround, p95"});
  for (const std::size_t workload : workloads) {
    std::vector<std::string> row = {*workload_name(summary, workload)};
    for (const MetricPath& path : columns) {
      const Estimate& each = estimate_at(summary.estimates(workload), path);
      row.push_back(each.unit == MetricUnit::kSeconds ? show_mean(each, each.sample)
                                                      : show_figure(each, each.sample.mean()));
    }
    table.add(std::move(row));
  }
  return table;
}

}  // namespace

Section waits_section(const Summary& summary, const RunRecord* record) {
  Section section{.heading = "How long jobs waited", .in_summary = true};
  if (estimate_at(summary.estimates(), {"jobs", "submitted"}).sample.mean() == 0) return section;
  std::vector<std::size_t> workloads(summary.compiled().scenario().workloads.size());
  std::iota(workloads.begin(), workloads.end(), 0);
  std::ranges::stable_sort(workloads, std::greater(), [&](std::size_t workload) {
    return estimate_at(summary.estimates(workload), {"queued", "p95"}).sample.mean();
  });
  const auto note = keep_first(workloads, kMostRows, "workloads that queue longest");
  if (record != nullptr && estimate_at(summary.estimates(), {"wait", "max"}).sample.mean() > 0) {
    Json view = waits_view();
    for (const std::size_t each : workloads)
      add_waits(view, *workload_name(summary, each), summary.estimates(each));
    section.blocks = {
        narrow_chart("By workload", {view}),
        narrow_chart(summary.runs() > 1 ? "By gang size, in the first run" : "By gang size",
                     {waits_by_gang_size(summary, *record)})};
  }
  section.blocks.emplace_back(workloads_table(summary, workloads));
  if (const TextTable table = gpus_table(summary); !table.rows().empty())
    section.blocks.emplace_back(table);
  section.blocks.emplace_back(
      Footnote{fmt::format("A wait runs from submission to first progress, and a turnaround to "
                           "success. {} 95% of jobs take no longer than p95.",
                           kQueuedAndGoodput)});
  add_footnote(section, note);
  return section;
}

Section reasons_section(const Summary& summary) {
  Section section{.heading = "Why jobs waited", .in_summary = true};
  std::vector<WaitingCause> causes = summary.waiting();
  if (causes.empty()) return section;
  const auto note = keep_first(causes, kMostRows, "reasons that cost most time");
  const auto words = [&](const WaitingCause& cause) {
    return describe(cause.why, summary.compiled().resources());
  };
  Json view = bars_view(axis("Time waited, summed over jobs", "seconds"), {"Time waited"});
  for (const WaitingCause& cause : causes) {
    const std::string text =
        fmt::format("{} ({})", show_seconds(cause.seconds), show_percent(cause.share));
    add_bars(view, capitalised(words(cause)),
             {{{"value", rounded(cause.seconds)}, {"text", text}}});
  }
  section.blocks = {
      Paragraph{fmt::format("The main reason accounts for {} of all waiting: “{}”.",
                            show_percent(causes.front().share), words(causes.front()))},
      chart("By reason, between attempts too", {view})};
  add_footnote(section, note);
  return section;
}

}  // namespace muster::page
