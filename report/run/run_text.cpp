#include "report/run/run_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/text.hpp"
#include "models/scenario/services.hpp"
#include "planner/objectives.hpp"
#include "report/experiments/figures.hpp"
#include "report/run/commitment_words.hpp"
#include "report/run/contention_words.hpp"
#include "report/run/failure_words.hpp"
#include "report/run/outcome_words.hpp"
#include "report/text/escaping.hpp"
#include "report/text/notes_text.hpp"
#include "report/text/text_table.hpp"
#include "scheduler/core/registry.hpp"
#include "sim/metrics/job_statistics.hpp"

namespace muster {
namespace {

constexpr std::size_t kMostWorkloads = 12;
constexpr std::size_t kMostReasons = 5;
constexpr std::size_t kMostDeadlocks = 3;
constexpr std::size_t kMostMembers = 6;

using Names = std::vector<std::string>;

std::optional<double> mean_of(const Estimates& estimates, const Names& path) {
  return estimate_at(estimates, path).sample.mean();
}

std::string with_interval(const Summary& summary, const Names& path) {
  const Estimate& estimate = estimate_at(summary.estimates(), path);
  return show_mean(estimate, estimate.sample);
}

std::string title(const Summary& summary) {
  Names schedulers;
  for (const SchedulerId id : summary.compiled().schedulers()) {
    schedulers.emplace_back(traits_of(id).name);
  }
  const std::string runs = summary.runs() == 1
                               ? fmt::format("seed {}", summary.first_seed())
                               : fmt::format("mean of {} runs from seed {}, ± 95% interval",
                                             summary.runs(), summary.first_seed());
  return fmt::format("{}: {} simulated{}{} ({})\n",
                     for_terminal(summary.compiled().scenario().name),
                     show_seconds(mean_of(summary.estimates(), {"duration"})),
                     schedulers.empty() ? "" : " under ", joined(schedulers, " and "), runs);
}

void add_spending(TextTable& table, const Summary& summary) {
  const auto money = [&](const Names& path) { return with_interval(summary, path); };
  const double total = summary.mean({"window", "cost", "total"});
  table.add({"Cost", fmt::format("{} {}, {} an hour", money({"window", "cost", "total"}),
                                 window_words(summary), money({"window", "cost", "perHour"}))});
  Names parts;
  for (const auto& [name, what] : kCostParts) {
    const double cost = summary.mean({"window", "cost", std::string(name)});
    if (cost >= kLeastSumShown)
      parts.push_back(fmt::format("{} {}", show_percent(cost / total), what));
  }
  // Three to a line, as all six would not fit a terminal.
  for (std::size_t first = 0; first < parts.size(); first += 3) {
    const Names line(parts.begin() + std::ptrdiff_t(first),
                     parts.begin() + std::ptrdiff_t(std::min(first + 3, parts.size())));
    table.add({first == 0 ? "Spent on" : "", joined(line, ", ")});
  }
  if (std::string words = commitment_words(summary); !words.empty())
    table.add({"Commitment", std::move(words)});
  if (window_is_whole_run(summary)) return;
  table.add({"Whole run", fmt::format("{} over {}", money({"cost", "total"}),
                                      show_seconds(summary.mean({"duration"})))});
}

void add_fragmentation(TextTable& table, const Summary& summary) {
  if (std::string split = wait_split_words(summary); !split.empty())
    table.add({"Waited", std::move(split)});
  for (const std::string& name : stranded_resources(summary)) {
    const double cost = summary.mean({"strandedCost", name});
    table.add(
        {"Stranded", fmt::format("{}{} stood free while jobs waited",
                                 resource_hours_words(name, summary.mean({"strandedHours", name})),
                                 cost > 0 ? ", worth " + show_money(cost) + "," : "")});
  }
}

// The workload with the most of a metric, if there are several.
std::string mostly(const Summary& summary, const Names& path) {
  const std::vector<Workload>& all = summary.compiled().scenario().workloads;
  if (all.size() < 2) return "";
  const auto amount = [&](std::size_t workload) {
    return mean_of(summary.estimates(workload), path).value_or(0);
  };
  const std::size_t most =
      std::ranges::max(std::views::iota(std::size_t{0}, all.size()), {}, amount);
  return amount(most) > 0 ? ", mostly of " + all[most].name : "";
}

std::string headline(const Summary& summary) {
  const auto figure = [&](const Names& path) { return with_interval(summary, path); };
  const auto any = [&](const Names& path) { return mean_of(summary.estimates(), path) > 0; };
  const auto times = [&](const std::string& name) {
    return fmt::format("mean {}, p95 {}, max {}", figure({name, "mean"}), figure({name, "p95"}),
                       figure({name, "max"}));
  };
  Names jobs = {figure({"jobs", "submitted"}) + " submitted"};
  for (const std::string state : {"succeeded", "failed", "unfinished", "late"}) {
    if (any({"jobs", state}) || state == "succeeded") {
      jobs.push_back(figure({"jobs", state}) + " " + state);
    }
  }
  TextTable table;
  table.add({"Jobs", joined(jobs, ", ")});
  if (any({"jobs", "skipped"})) {
    table.add({"Skipped runs", figure({"jobs", "skipped"}) +
                                   ", as the last was still going (concurrencyPolicy Forbid)"});
  }
  if (loses_jobs(summary)) table.add({"Unsuccessful", why_jobs_are_lost(summary)});
  if (any({"jobs", "submitted"})) {
    const std::string never = figure({"jobs", "neverStarted"});
    table.add({"Wait", times("wait") +
                           (any({"jobs", "neverStarted"}) ? "; " + never + " never started" : "")});
    table.add({"Queued", times("queued") + " (with requeues and retries)"});
  }
  add_fragmentation(table, summary);
  if (any({"jobs", "succeeded"})) table.add({"Turnaround", times("turnaround")});
  if (mean_of(summary.estimates(), {"goodput"}))
    table.add({"Goodput", figure({"goodput"}) +
                              " of the time from first start to end was work that was kept"});
  if (any({"workLost"})) table.add({"Work lost", figure({"workLost"}) + " of run time"});
  add_failure_rows(table, summary);
  for (const auto& [label, name] : {std::pair("Nodes lost", "interrupted"),
                                    {"Nodes removed", "removed"},
                                    {"Launches refused", "refused"}}) {
    if (any({"nodes", name})) table.add({label, figure({"nodes", name})});
  }
  if (const Names path = {"pods", "preemptedInVain"}; any(path)) {
    table.add(
        {"Evicted in vain", fmt::format("{} of {} preempted pods gained nothing{}", figure(path),
                                        figure({"pods", "preempted"}), mostly(summary, path))});
  }
  if (const Names path = {"jobs", "evictedRepeatedly"}; any(path)) {
    table.add({"Evicted repeatedly", fmt::format("{} of the jobs, {} times or more{}", figure(path),
                                                 kRepeatedEvictions, mostly(summary, path))});
  }
  if (any({"deadlocks"})) table.add({"Deadlocks", figure({"deadlocks"})});
  if (any({"cost", "total"})) add_spending(table, summary);
  return table.text();
}

std::string objectives(const Summary& summary) {
  const std::vector<ObjectiveResult> results = evaluate_objectives(summary);
  if (results.empty()) return "";
  TextTable table;
  table.add({"OBJECTIVE", "WORKLOAD", "RESULT", "VERDICT"});
  for (const ObjectiveResult& result : results) {
    const Objective& objective = *result.objective;
    const auto& workloads = summary.compiled().scenario().workloads;
    const std::string missed =
        result.unmeasured.empty() ? "MISSED" : fmt::format("MISSED: {}", result.unmeasured);
    table.add({fmt::format(
                   "{} {} {}", format_path(result.estimate->path),
                   objective.at_most ? "<=" : ">=", show_figure(*result.estimate, objective.bound)),
               result.workload ? workloads[*result.workload].name : "all",
               show_mean(*result.estimate, result.estimate->sample), result.met ? "met" : missed});
  }
  return table.text();
}

std::string workloads(const Summary& summary) {
  const std::vector<Workload>& all = summary.compiled().scenario().workloads;
  if (all.size() < 2) return "";
  std::vector<std::size_t> shown(all.size());
  std::iota(shown.begin(), shown.end(), 0);
  if (all.size() > kMostWorkloads) {
    std::ranges::stable_sort(shown, std::greater(), [&](std::size_t workload) {
      return mean_of(summary.estimates(workload), {"queued", "p95"});
    });
    shown.resize(kMostWorkloads);
  }
  TextTable table(1);
  table.add({"WORKLOAD", "JOBS", "FAILED", "UNFINISHED", "LATE", "WAIT P50", "P95", "MAX",
             "QUEUED P95", "GOODPUT", "TURNAROUND P95", "COST"});
  for (const std::size_t workload : shown) {
    const Estimates& estimates = summary.estimates(workload);
    Names row = {all[workload].name};
    for (const char* state : {"submitted", "failed", "unfinished", "late"}) {
      row.push_back(show_number(mean_of(estimates, {"jobs", state})));
    }
    for (const char* rank : {"p50", "p95", "max"})
      row.push_back(show_seconds(mean_of(estimates, {"wait", rank})));
    row.push_back(show_seconds(mean_of(estimates, {"queued", "p95"})));
    row.push_back(show_percent(mean_of(estimates, {"goodput"})));
    row.push_back(show_seconds(mean_of(estimates, {"turnaround", "p95"})));
    row.push_back(show_money(mean_of(estimates, {"window", "cost", "total"})));
    table.add(std::move(row));
  }
  if (shown.size() == all.size()) return table.text();
  return table.text() + fmt::format("... and {} more that queue no longer; -o json has them all\n",
                                    all.size() - shown.size());
}

std::string services(const Summary& summary) {
  const Estimates& estimates = summary.estimates();
  TextTable table(1, 4);
  table.add({"SERVICE", "REPLICA-HOURS WANTED", "LACKING", "SHARE"});
  bool any = false;
  for (const Workload& each : summary.compiled().scenario().background) {
    if (!is_source_of_replicas(each)) continue;
    const std::string& name = each.name;
    table.add({name, show_number(mean_of(estimates, {"services", name, "replicaHours", "wanted"})),
               show_number(mean_of(estimates, {"services", name, "replicaHours", "lacking"})),
               show_percent(mean_of(estimates, {"services", name, "lackingFraction"}))});
    any = true;
  }
  return any ? table.text() : "";
}

// The critical path shown is that of the tasks which lay on it in most runs.
std::string workflows(const Summary& summary) {
  const std::vector<Workload>& all = summary.compiled().scenario().workloads;
  const Estimates& estimates = summary.estimates();
  TextTable table(1, 5);
  table.add({"WORKFLOW", "RUNS", "SUCCEEDED", "TURNAROUND P50", "P95", "CRITICAL PATH"});
  bool any = false;
  for (auto first = all.begin(); first != all.end(); ++first) {
    if (!first->task || first->task->position > 0) continue;
    const std::string& name = first->task->workflow;
    Names path;
    for (const Workload& each : std::span(first, first->task->tasks)) {
      const auto share = mean_of(estimates, {"workflows", name, "criticalPath", each.task->name});
      if (share >= 0.5)
        path.push_back(each.task->name + (share < 1 ? " (" + show_percent(share) + ")" : ""));
    }
    table.add({name, show_number(mean_of(estimates, {"workflows", name, "submitted"})),
               show_number(mean_of(estimates, {"workflows", name, "succeeded"})),
               show_seconds(mean_of(estimates, {"workflows", name, "turnaround", "p50"})),
               show_seconds(mean_of(estimates, {"workflows", name, "turnaround", "p95"})),
               joined(path, " > ")});
    any = true;
  }
  return any ? table.text() : "";
}

std::string pools(const Summary& summary) {
  const CompiledScenario& compiled = summary.compiled();
  const Estimates& estimates = summary.estimates();
  Names resources;
  for (ResourceId id = 0; id < compiled.resources().size(); ++id) {
    const std::string& name = compiled.resources().name(id);
    const bool used = mean_of(estimates, {"resourceHours", name, "allocated"}) > 0;
    if (id == kCpu || (used && id != kPods && !is_device_subset(name))) resources.push_back(name);
  }
  TextTable table(1);
  Names header = {"POOL", "NODE-HOURS", "COST"};
  for (const std::string& resource : resources) header.push_back(resource + " used");
  table.add(std::move(header));
  for (const std::string& pool : compiled.pool_names()) {
    Names row = {pool, show_number(mean_of(estimates, {"window", "pools", pool, "nodeHours"})),
                 show_money(mean_of(estimates, {"window", "pools", pool, "cost"}))};
    for (const std::string& resource : resources) {
      row.push_back(
          show_percent(mean_of(estimates, {"window", "pools", pool, "utilisation", resource})));
    }
    table.add(std::move(row));
  }
  return table.text();
}

std::string commitments(const Summary& summary) {
  return summary.compiled().scenario().commitments.empty() ? "" : commitment_table(summary).text();
}

std::string losses(const Summary& summary) {
  TextTable table(1);
  Names header = {"ROLE", "PODS BOUND", "PREEMPTED", "LOST WITH NODE", "CONSOLIDATED", "EVICTED"};
  Names counts = {"bound", "preempted", "interrupted", "consolidated", "evicted"};
  for (const auto& [heading, count] :
       {std::pair("NODE FAILED", "nodeFailed"), {"NOT READY", "notReady"}}) {
    if (summary.mean({"pods", count}) == 0) continue;
    header.emplace_back(heading);
    counts.emplace_back(count);
  }
  table.add(std::move(header));
  bool any = false;
  for (const std::string& role : summary.compiled().role_names()) {
    Names row = {role};
    for (const std::string& count : counts) {
      const auto mean = mean_of(summary.estimates(), {"roles", role, "pods", count});
      any |= count != "bound" && mean > 0;
      row.push_back(show_number(mean));
    }
    table.add(std::move(row));
  }
  return any ? table.text() : "";
}

std::string most_affected(const Summary& summary, Refusal why) {
  const std::vector<Workload>& workloads = summary.compiled().scenario().workloads;
  std::string name;
  double longest = 0;
  for (std::size_t workload = 0; workload < workloads.size(); ++workload) {
    for (const WaitingCause& cause : summary.waiting(workload)) {
      if (cause.why != why || cause.seconds <= longest) continue;
      longest = cause.seconds;
      name = workloads[workload].name;
    }
  }
  return name;
}

std::string waiting(const Summary& summary) {
  std::vector<WaitingCause> causes = summary.waiting();
  if (causes.empty()) return "";
  causes.resize(std::min(causes.size(), kMostReasons));
  TextTable table(1, 3);
  table.add({"WHY JOBS WAITED", "SHARE", "IN ALL", "MOSTLY"});
  for (const WaitingCause& cause : causes) {
    table.add({describe(cause.why, summary.compiled().resources()), show_percent(cause.share),
               show_seconds(cause.seconds), most_affected(summary, cause.why)});
  }
  return table.text();
}

std::string below_full_size(const Summary& summary) {
  const std::vector<Shortfall> rows = shortfalls_of(summary);
  if (rows.empty()) return "";
  TextTable table(1, 3);
  table.add({"RAN BELOW FULL SIZE", "IN ALL", "PODS LACKING", "BECAUSE"});
  for (const auto& [workload, cause] : rows | std::views::take(kMostWorkloads)) {
    table.add({workload->name, show_seconds(cause.seconds), show_number(cause.pods_lacking),
               describe(cause.why, summary.compiled().resources())});
  }
  if (rows.size() <= kMostWorkloads) return table.text();
  return table.text() + fmt::format("... and {} more for no longer; -o json has them all\n",
                                    rows.size() - kMostWorkloads);
}

std::string pods_text(const std::vector<Deadlock::Pods>& list) {
  Names parts;
  for (const Deadlock::Pods& pods : list) {
    std::string part =
        fmt::format("{} ({})", counted(pods.count, pods.role), describe(pods.requests));
    if (pods.nodes.size() > 2) {
      part += " on " + counted(std::ssize(pods.nodes), "node");
    } else if (!pods.nodes.empty()) {
      part += " on " + joined(pods.nodes, " and ");
    }
    parts.push_back(std::move(part));
  }
  return for_terminal(joined(parts, " and "));
}

std::string deadlocks(const Summary& summary) {
  std::string text;
  for (const Deadlock& deadlock : summary.deadlocks() | std::views::take(kMostDeadlocks)) {
    text += fmt::format("DEADLOCK of {} jobs, found at {} with seed {}\n", deadlock.members.size(),
                        format_duration(deadlock.time), summary.deadlock_seed());
    for (const Deadlock::Member& member : deadlock.members | std::views::take(kMostMembers)) {
      text += fmt::format("  {} holds {}\n    and waits for {}: {}\n", for_terminal(member.job),
                          pods_text(member.holds), pods_text(member.waits_for),
                          for_terminal(describe(member.why, summary.compiled().resources())));
    }
    if (deadlock.members.size() > kMostMembers) {
      text += fmt::format("  ... and {} more\n", deadlock.members.size() - kMostMembers);
    }
  }
  return text;
}

}  // namespace

std::string run_text(const Summary& summary) {
  Names sections = {title(summary),
                    headline(summary),
                    objectives(summary),
                    deadlocks(summary),
                    workloads(summary),
                    terminal_text(gpus_table(summary)),
                    workflows(summary),
                    services(summary),
                    waiting(summary),
                    terminal_text(wait_split_table(summary, kMostWorkloads)),
                    terminal_text(fairness_table(summary, kMostWorkloads)),
                    below_full_size(summary),
                    losses(summary),
                    pools(summary),
                    commitments(summary),
                    notes_text(summary.compiled().scenario())};
  std::erase(sections, "");
  return joined(sections, "\n");
}

}  // namespace muster
