#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/page/charts.hpp"
#include "report/page/run_sections.hpp"
#include "report/page/series_views.hpp"
#include "report/page/wording.hpp"
#include "report/run/outcome_words.hpp"

namespace muster::page {
namespace {

constexpr std::size_t kMostPoolCharts = 8;
constexpr std::size_t kMostResourceViews = 6;

// The indices below `count` by descending size, without those whose size is 0.
template <typename Size>
std::vector<std::size_t> by_falling(std::size_t count, const Size& size_of) {
  std::vector<double> sizes;
  std::vector<std::size_t> order;
  for (std::size_t index = 0; index < count; ++index) {
    sizes.push_back(size_of(index));
    if (sizes.back() > 0) order.push_back(index);
  }
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t index) { return sizes[index]; });
  return order;
}

std::string in_first_run(const Summary& summary) {
  return summary.runs() > 1 ? " in the first run." : ".";
}

Json usage_view(const RunRecord& record, const RunRecord::Usage& usage, ResourceId resource,
                const std::string& name, std::optional<double> utilisation) {
  const double scale = resource_scale(resource, name);
  Json view = series_view(record, resource_axis(resource, name));
  view["name"] = fmt::format("{} {}", resource_words(name), show_percent(utilisation));
  view["areas"].push_back(line_of("Allocated", usage.allocated, record.end(), scale));
  view["limit"] = line_of("Available", usage.available, record.end(), scale);
  return view;
}

// The fullest resource comes first. CPU is there even if none is used.
std::vector<Json> usage_views(const Summary& summary, const RunRecord& record, std::size_t pool) {
  const std::vector<RunRecord::Usage>& usage = record.usage(pool);
  std::vector<std::size_t> used = by_falling(usage.size(), [&](std::size_t resource) {
    const double available = usage[resource].available.integral(record.end());
    if (resource == kPods || available <= 0) return 0.0;
    return usage[resource].allocated.integral(record.end()) / available;
  });
  if (used.empty()) used = {kCpu};
  used.resize(std::min(used.size(), kMostResourceViews));
  std::vector<Json> views;
  for (const std::size_t each : used) {
    const auto id = static_cast<ResourceId>(each);
    const std::string& name = summary.compiled().resources().name(id);
    const Estimate& utilisation = estimate_at(
        summary.estimates(),
        {"window", "pools", summary.compiled().pool_names()[pool], "utilisation", name});
    views.push_back(usage_view(record, usage[each], id, name, utilisation.sample.mean()));
  }
  return views;
}

}  // namespace

Section capacity_section(const Summary& summary, const RunRecord& record) {
  Section section{.heading = "Allocated against available"};
  const std::vector<std::string>& names = summary.compiled().pool_names();
  std::vector<std::size_t> pools = by_falling(names.size(), [&](std::size_t pool) {
    return record.usage(pool)[kCpu].available.integral(record.end());
  });
  if (pools.empty()) return section;
  const auto note = keep_first(pools, kMostPoolCharts, "pools with the most CPU");
  for (const std::size_t pool : pools) {
    Chart each = chart("Pool " + names[pool], usage_views(summary, record, pool));
    each.narrow = pools.size() > 1;
    section.blocks.emplace_back(std::move(each));
  }
  Footnote steps = steps_note(summary, record);
  steps.text += fmt::format(" A percentage is the share allocated {}{}.", window_words(summary),
                            summary.runs() > 1 ? ", in all the runs" : "");
  section.blocks.emplace_back(steps);
  add_footnote(section, note);
  return section;
}

Section backlog_section(const Summary& summary, const RunRecord& record) {
  Section section{.heading = "The backlog"};
  const std::vector<StepSeries>& backlog = record.backlog();
  const Millis end = record.end();
  const std::vector<std::size_t> workloads =
      by_falling(backlog.size(), [&](std::size_t each) { return backlog[each].integral(end); });
  if (workloads.empty()) {
    section.blocks = {Paragraph{"No job had to wait for its start" + in_first_run(summary)}};
    return section;
  }
  Json view = series_view(record, axis("Waiting to start", "jobs"));
  StepSeries rest;
  for (std::size_t rank = 0; rank < workloads.size(); ++rank) {
    const StepSeries& own = backlog[workloads[rank]];
    if (rank < kColours) {
      view["areas"].push_back(line_of(*workload_name(summary, workloads[rank]), own, end));
    } else {
      rest.absorb(own, end);
    }
  }
  if (workloads.size() > kColours)
    view["areas"].push_back(
        line_of(fmt::format("{} more", workloads.size() - kColours), rest, end));
  section.blocks = {Paragraph{fmt::format("At its longest, {} into the run, it held {}.",
                                          format_duration(record.longest_backlog_at()),
                                          counted(record.longest_backlog(), "job"))},
                    chart("Jobs that wait to start, or to start again", {view}),
                    steps_note(summary, record)};
  return section;
}

Section preemptions_section(const Summary& summary, const RunRecord& record) {
  Section section{.heading = "Who preempted whom"};
  std::vector<RunRecord::Preemptions> pairs = record.preemptions();
  if (pairs.empty()) {
    section.blocks = {Paragraph{"No pod was preempted" + in_first_run(summary)}};
    return section;
  }
  std::ranges::stable_sort(pairs, std::greater(), &RunRecord::Preemptions::pods);
  const auto note = keep_first(pairs, kMostRows, "pairs with the most victims");
  TextTable table(2);
  table.add({"Preemptor", "Victim", "Pods preempted", "Work lost"});
  for (const auto& [workloads, pods, work_lost] : pairs) {
    table.add({workloads.first != nullptr ? workloads.first->name : "(a queue)",
               workloads.second->name, show_number(static_cast<double>(pods)),
               show_seconds(to_seconds(work_lost))});
  }
  section.blocks = {table, Footnote{of_first_run(summary) +
                                    "Work lost is run time of the victims' jobs at full size."}};
  add_footnote(section, note);
  return section;
}

}  // namespace muster::page
