// The sections on fragmentation and on fairness.

#include <fmt/format.h>

#include <algorithm>

#include "report/page/charts.hpp"
#include "report/page/run_sections.hpp"
#include "report/page/series_views.hpp"
#include "report/page/wording.hpp"
#include "report/run/contention_words.hpp"

namespace muster::page {
namespace {

constexpr std::size_t kMostQueueCharts = 8;
constexpr std::size_t kMostQuotaViews = 3;

Json quota_view(const RunRecord& record, const QueueHistory::Queue& queue, ResourceId resource,
                const std::string& name) {
  const auto& levels = queue.levels[resource];
  const Millis end = record.end();
  const double scale = resource_scale(resource, name);
  std::vector<double> own = levels[QueueLevels::kUsed].means(end);
  std::ranges::transform(own, levels[QueueLevels::kBorrowed].means(end), own.begin(), std::minus());
  Json view = series_view(record, resource_axis(resource, name));
  view["name"] = resource_words(name);
  view["areas"].push_back({{"label", "Own use"}, {"values", rounded(own, scale)}});
  view["areas"].push_back(line_of("Borrowed", levels[QueueLevels::kBorrowed], end, scale));
  view["areas"].push_back(line_of("Lent", levels[QueueLevels::kLent], end, scale));
  view["limit"] = line_of("Quota", levels[QueueLevels::kQuota], end, scale);
  return view;
}

Chart queue_chart(const Summary& summary, const RunRecord& record, const QueueHistory::Queue& queue,
                  const std::vector<ResourceId>& resources) {
  std::vector<Json> views;
  for (const ResourceId id : resources | std::views::take(kMostQuotaViews))
    views.push_back(quota_view(record, queue, id, summary.compiled().resources().name(id)));
  if (queue.waiting.integral(record.end()) > 0) {
    Json& view = views.emplace_back(series_view(record, axis("Share of the time", "%")));
    view["name"] = "Waiting under quota";
    view["areas"].push_back(line_of("Waiting under quota", queue.waiting, record.end(), 100));
  }
  return narrow_chart("Queue " + queue.name, views);
}

}  // namespace

Section fragmentation_section(const Summary& summary) {
  Section section{.heading = "Fragmentation", .in_summary = true};
  const std::vector<std::string> resources = stranded_resources(summary);
  if (resources.empty()) return section;
  std::vector<std::string> stranded;
  for (const std::string& name : resources) {
    const double cost = summary.mean({"strandedCost", name});
    stranded.push_back(resource_hours_words(name, summary.mean({"strandedHours", name})) +
                       (cost > 0 ? ", worth " + Money(summary).amount(cost) + "," : ""));
  }
  std::string text = listed(stranded) + " stood free while a job waited that they would have held.";
  if (const std::string split = wait_split_words(summary); !split.empty())
    text += " Jobs waited " + split + ".";
  section.blocks = {Paragraph{text}};
  if (const TextTable table = wait_split_table(summary, kMostRows); !table.rows().empty())
    section.blocks.emplace_back(table);
  section.blocks.emplace_back(Footnote{
      "A cluster is full for a job if the free total of the nodes that it may use is too "
      "small. The room is scattered if that total would hold the job, but no nodes or rack "
      "do. “Quota” is time in which the total would hold it and its quota would not."});
  return section;
}

Section fairness_section(const Summary& summary, const RunRecord* record) {
  Section section{.heading = "Queues against their quotas", .in_summary = true};
  const std::vector<ResourceId> resources = rationed_resources(summary);
  if (resources.empty()) return section;
  section.blocks = {fairness_table(summary, kMostRows),
                    Footnote{"A queue waits under its quota while one of its jobs waits that its "
                             "unused quota would hold."}};
  if (record == nullptr) return section;
  std::vector<std::size_t> queues = queues_by_wait(summary, resources.front());
  const auto note = keep_first(queues, kMostQueueCharts, "queues that come first in the table");
  for (const std::size_t each : queues)
    section.blocks.emplace_back(
        queue_chart(summary, *record, record->queue_history().queues()[each], resources));
  section.blocks.emplace_back(steps_note(summary, *record));
  add_footnote(section, note);
  return section;
}

}  // namespace muster::page
