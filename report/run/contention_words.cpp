#include "report/run/contention_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <map>
#include <numeric>

#include "base/text.hpp"
#include "planner/trials/slices.hpp"
#include "sim/metrics/contention/fairness.hpp"
#include "sim/metrics/device_aliases.hpp"

namespace muster {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 4> kWaitParts = {
    {{"full", "for a full cluster"},
     {"scattered", "for room that was free but scattered"},
     {"quota", "for quota alone"},
     {"other", "otherwise"}}};

double time_waited(const Summary& summary, std::optional<std::size_t> workload = {}) {
  double total = 0;
  for (const auto& [part, words] : kWaitParts) total += summary.mean({"waited", part}, workload);
  return total;
}

double in_shown_units(const std::string& resource, double amount) {
  return is_bytes(resource) ? amount / (1 << 30) : amount;
}

// The means of the metrics below `fairness`, which may be many.
class QueueTotals {
 public:
  explicit QueueTotals(const Summary& summary) {
    for (const Estimate& each : summary.estimates()) {
      if (each.path.front() == "fairness") means_[each.path] = each.sample.mean().value_or(0);
    }
  }

  [[nodiscard]] double hours(const std::string& queue, std::string_view level,
                             const std::string& resource) const {
    return means_.at({"fairness", queue, std::string(level) + "Hours", resource});
  }
  [[nodiscard]] double waited(const std::string& queue) const {
    return means_.at({"fairness", queue, "waitedUnderQuota"});
  }

 private:
  std::map<std::vector<std::string>, double> means_;
};

void note_the_rest(TextTable& table, std::size_t count, std::size_t most) {
  if (count <= most) return;
  std::vector<std::string> row(table.rows().front().size());
  row.front() = fmt::format("and {} more", count - most);
  table.add(std::move(row));
}

}  // namespace

std::string wait_split_words(const Summary& summary) {
  const double total = time_waited(summary);
  if (total == summary.mean({"waited", "other"})) return "";
  std::vector<std::string> parts;
  for (const auto& [part, words] : kWaitParts) {
    const std::string share = show_percent(summary.mean({"waited", part}) / total);
    if (share != show_percent(0)) parts.push_back(share + " " + words);
  }
  return joined(parts, ", ");
}

std::vector<std::string> stranded_resources(const Summary& summary) {
  const ResourceTable& resources = summary.compiled().resources();
  const auto aliases = device_aliases_in(summary.compiled().scenario());
  const auto is_stranded = [&](const std::string& name) {
    return !is_device_subset(name) && !aliases.contains(name) &&
           summary.mean({"strandedHours", name}) > 0;
  };
  std::vector<std::string> names;
  for (ResourceId id = kPods + 1; id < resources.size(); ++id) {
    if (!is_bytes(resources.name(id)) && is_stranded(resources.name(id)))
      names.push_back(resources.name(id));
  }
  for (const ResourceId id : {kCpu, kMemory}) {
    if (names.empty() && is_stranded(resources.name(id))) names.push_back(resources.name(id));
  }
  return names;
}

std::string resource_hours_words(const std::string& resource, double hours) {
  return fmt::format("{} {}hours of {}", show_number(in_shown_units(resource, hours)),
                     is_bytes(resource) ? "GiB-" : "", resource);
}

std::vector<ResourceId> rationed_resources(const Summary& summary) {
  const ResourceTable& resources = summary.compiled().resources();
  const std::vector<std::string> queues = fairness_queues(summary.compiled());
  const QueueTotals totals(summary);
  std::map<ResourceId, double> shares;
  std::vector<ResourceId> rationed;
  for (ResourceId id = 0; id < resources.size(); ++id) {
    double quota = 0;
    double used = 0;
    for (const std::string& queue : queues) {
      quota += totals.hours(queue, "quota", resources.name(id));
      used += totals.hours(queue, "used", resources.name(id));
    }
    if (quota == 0 || used == 0) continue;
    rationed.push_back(id);
    shares[id] = used / quota;
  }
  std::ranges::stable_sort(rationed, std::greater(), [&](ResourceId id) { return shares[id]; });
  return rationed;
}

std::vector<std::size_t> queues_by_wait(const Summary& summary, ResourceId resource) {
  const std::string& name = summary.compiled().resources().name(resource);
  const std::vector<std::string> queues = fairness_queues(summary.compiled());
  const QueueTotals totals(summary);
  const auto key = [&](std::size_t each) {
    return std::array{totals.waited(queues[each]), totals.hours(queues[each], "used", name),
                      totals.hours(queues[each], "quota", name)};
  };
  std::vector<std::size_t> order(queues.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::size_t each) { return std::ranges::max(key(each)) == 0; });
  std::ranges::stable_sort(order, std::greater(), key);
  return order;
}

TextTable wait_split_table(const Summary& summary, std::size_t most) {
  const std::vector<Workload>& all = summary.compiled().scenario().workloads;
  TextTable table(1);
  if (all.size() < 2 || summary.mean({"waited", "scattered"}) == 0) return table;
  std::vector<std::pair<double, std::size_t>> longest;
  for (std::size_t workload = 0; workload < all.size(); ++workload) {
    if (const double time = time_waited(summary, workload); time > 0)
      longest.emplace_back(-time, workload);
  }
  std::ranges::sort(longest);
  table.add({"Workload", "Waited in all", "Full", "Scattered", "Quota", "Other"});
  for (const auto& [negated, workload] : longest | std::views::take(most)) {
    std::vector<std::string> row = {all[workload].name, show_seconds(-negated)};
    for (const auto& [part, words] : kWaitParts)
      row.push_back(show_percent(summary.mean({"waited", part}, workload) / -negated));
    table.add(std::move(row));
  }
  note_the_rest(table, longest.size(), most);
  return table;
}

TextTable gpus_table(const Summary& summary) {
  TextTable table(1);
  for (const std::string& range : gpu_ranges_of(summary.compiled())) {
    const auto mean = [&](std::vector<std::string> path) {
      path.insert(path.begin(), {std::string(JobSlice::kByGpus), range});
      return estimate_at(summary.estimates(), path).sample.mean();
    };
    if (mean({"jobs", "submitted"}).value_or(0) == 0) continue;
    if (table.rows().empty())
      table.add({"GPUs of a job", "Jobs", "Wait p50", "p95", "Max", "Queued p95", "Goodput"});
    table.add({range, show_number(mean({"jobs", "submitted"})), show_seconds(mean({"wait", "p50"})),
               show_seconds(mean({"wait", "p95"})), show_seconds(mean({"wait", "max"})),
               show_seconds(mean({"queued", "p95"})), show_percent(mean({"goodput"}))});
  }
  return table;
}

TextTable fairness_table(const Summary& summary, std::size_t most) {
  TextTable table(1);
  const std::vector<ResourceId> rationed = rationed_resources(summary);
  if (rationed.empty()) return table;
  const std::string& resource = summary.compiled().resources().name(rationed.front());
  const std::vector<std::string> queues = fairness_queues(summary.compiled());
  const std::vector<std::size_t> order = queues_by_wait(summary, rationed.front());
  const QueueTotals totals(summary);
  table.add({fmt::format("Queue ({}hours of {})", is_bytes(resource) ? "GiB-" : "", resource),
             "Quota", "Used", "Borrowed", "Lent", "Waited under quota"});
  for (const std::size_t each : order | std::views::take(most)) {
    std::vector<std::string> row = {queues[each]};
    for (const std::string_view level : QueueLevels::kNames)
      row.push_back(
          show_number(in_shown_units(resource, totals.hours(queues[each], level, resource))));
    row.push_back(show_seconds(totals.waited(queues[each])));
    table.add(std::move(row));
  }
  note_the_rest(table, order.size(), most);
  return table;
}

std::string terminal_text(const TextTable& table) {
  if (table.rows().empty()) return "";
  std::vector<std::string> header = table.rows().front();
  for (std::string& cell : header) {
    auto words = boost::make_iterator_range(cell.begin(), std::ranges::find(cell, '('));
    boost::to_upper(words, std::locale::classic());
  }
  TextTable shown(1);
  shown.add(std::move(header));
  for (const std::vector<std::string>& row : table.rows() | std::views::drop(1)) shown.add(row);
  return shown.text();
}

}  // namespace muster
