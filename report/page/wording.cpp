#include "report/page/wording.hpp"

#include <fmt/format.h>

#include <cctype>
#include <cmath>
#include <map>

#include "base/text.hpp"
#include "models/scenario/job_slice.hpp"
#include "report/experiments/figures.hpp"
#include "scheduler/core/registry.hpp"

namespace muster::page {
namespace {

constexpr std::size_t kMostNotes = 100;

const std::map<std::string, std::string> kMetricWords = {
    {"window.cost.total", "cost"},
    {"window.cost.perHour", "cost per hour"},
    {"cost.total", "cost of the whole run"},
    {"cost.perHour", "cost per hour, warm-up included"},
    {"jobs.stuck", "number of jobs left waiting"},
    {"jobs.failedFraction", "share of jobs that fail"},
    {"jobs.lateFraction", "share of jobs that are late"},
    {"jobs.failed", "number of failed jobs"},
    {"jobs.late", "number of late jobs"},
    {"jobs.unfinished", "number of unfinished jobs"},
    {"nodes.failed", "number of node failures"},
    {"deadlocks", "number of deadlocks"},
    {"waited.full", "time waited for a full cluster"},
    {"waited.scattered", "time waited for scattered room"},
    {"waited.quota", "time waited for quota alone"},
    {"workLost", "work lost"}};

const std::map<std::string, std::string> kStatisticWords = {{"mean", "mean"},
                                                            {"p50", "median"},
                                                            {"p95", "95th-percentile"},
                                                            {"p99", "99th-percentile"},
                                                            {"max", "longest"}};

// Takes off the front of `path` what narrows a metric to some of the jobs, and names those.
std::vector<std::string> take_slices(MetricPath& path) {
  std::vector<std::string> slices;
  while (path.size() > 2) {
    const bool by_label = path[0] == JobSlice::kByLabel;
    if (path[0] == JobSlice::kByQueue) {
      slices.push_back("queue " + path[1]);
    } else if (path[0] == JobSlice::kBySize) {
      slices.push_back("gangs of " + path[1] + " pods");
    } else if (path[0] == JobSlice::kByGpus) {
      slices.push_back("jobs of " + path[1] + (path[1] == "1" ? " GPU" : " GPUs"));
    } else if (by_label) {
      slices.push_back("jobs labelled " + path[1] + "=" + path[2]);
    } else {
      break;
    }
    path.erase(path.begin(), path.begin() + (by_label ? 3 : 2));
  }
  return slices;
}

void add_list(Section& section, std::string title, std::vector<std::string> items) {
  if (items.empty()) return;
  const auto note = keep_first(items, kMostNotes, "that come first; -o json has them all");
  section.blocks.emplace_back(BulletList{std::move(title), std::move(items)});
  add_footnote(section, note);
}

std::vector<std::string> not_modelled(const Scenario& scenario, std::vector<std::string> warnings) {
  std::vector<std::string> skipped;
  skipped.reserve(scenario.skipped.size());
  for (const auto& [kind, count] : scenario.skipped)
    skipped.push_back(fmt::format("{} {}", count, kind));
  if (!skipped.empty()) warnings.push_back("These objects were skipped: " + listed(skipped) + ".");
  warnings.emplace_back("Only nodes are billed: not disks, network or the control plane.");
  return warnings;
}

std::string versions_text() {
  std::vector<std::string> systems;
  for (const ModelledVersion& each : modelled_versions())
    systems.push_back(fmt::format("{} {}", each.title, each.version));
  return fmt::format("muster {}, which models {}", MUSTER_VERSION, listed(systems));
}

}  // namespace

std::string capitalised(std::string text) {
  if (!text.empty()) text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

std::string listed(std::vector<std::string> parts) {
  if (parts.size() < 2) return joined(parts, "");
  const std::string last = parts.back();
  parts.pop_back();
  return joined(parts, ", ") + " and " + last;
}

std::string metric_words(const Estimate& metric, const std::optional<std::string>& workload) {
  MetricPath path = metric.path;
  std::vector<std::string> subjects = take_slices(path);
  if (workload) subjects.insert(subjects.begin(), *workload);
  std::string text = format_path(path);
  if (kMetricWords.contains(text)) {
    text = kMetricWords.at(text);
  } else if (path.size() == 2 && kStatisticWords.contains(path.back())) {
    text = kStatisticWords.at(path.back()) + " " +
           (path.front() == "queued" ? "time queued" : path.front());
  } else if (path.size() == 3 && path.back() == "waitedUnderQuota") {
    text = "wait under quota";
    subjects.push_back("queue " + path[1]);
  } else if (path.size() > 1) {
    text = "metric " + text;
  }
  if (subjects.empty()) return text;
  return text + (metric.unit == MetricUnit::kSeconds ? " of " : " in ") + joined(subjects, " in ");
}

std::string bound_words(const Objective& objective, const Estimate& metric) {
  return (objective.at_most ? "at most " : "at least ") + show_figure(metric, objective.bound);
}

std::optional<std::string> workload_name(const Summary& summary,
                                         std::optional<std::size_t> workload) {
  if (!workload) return std::nullopt;
  return summary.compiled().scenario().workloads[*workload].name;
}

KeyFigure key_figure(std::string label, const Estimate& metric, std::string remark,
                     const Money& money) {
  const auto mean = metric.sample.mean();
  KeyFigure figure{std::move(label), show_figure(metric, mean), show_margin(metric, metric.sample),
                   std::move(remark)};
  if (!is_money(metric)) return figure;
  figure.value = money.amount(mean);
  if (std::abs(mean.value_or(0)) >= 1000) {
    const double margin = std::round(metric.sample.ci95().value_or(0));
    figure.margin = margin > 0 ? show_number(margin) : "";
  }
  return figure;
}

std::string basis_of(const Summary& summary) {
  if (summary.runs() == 1)
    return "The figures are of one simulated run, so they have no intervals; --runs gives some.";
  return fmt::format(
      "The figures are means of {} simulated runs. ± gives the 95% interval of the mean, which "
      "allows for chance but not for wrong inputs.",
      summary.runs());
}

void add_footnote(Section& section, const std::optional<Footnote>& note) {
  if (note) section.blocks.emplace_back(*note);
}

Section closing(const Scenario& scenario, const std::vector<std::string>& assumptions,
                const std::vector<std::string>& warnings, std::uint64_t seed,
                const std::string& command) {
  Section section{"What this rests on"};
  add_list(section, "Assumed", assumptions);
  add_list(section, "Not modelled, and warnings", not_modelled(scenario, warnings));
  add_list(section, "To reproduce it", {versions_text(), fmt::format("Seed {}", seed)});
  section.blocks.emplace_back(ShellLine{command});
  return section;
}

}  // namespace muster::page
