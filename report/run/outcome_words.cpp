#include "report/run/outcome_words.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/text/text_table.hpp"

namespace muster {
namespace {

// Indexed by FailureCause.
constexpr std::array<std::string_view, kFailureCauses.size()> kFailureWords = {
    "preempted with no retry left",
    "lost a node with no retry left",
    "evicted with no retry left",
    "moved by the autoscaler with no retry left",
    "hit by a node failure with no retry left",
    "given up by the scheduler",
    "timed out"};

double jobs_lost(const Summary& summary) {
  return summary.mean({"jobs", "failed"}) + summary.mean({"jobs", "unfinished"}) +
         summary.mean({"jobs", "stuckSinceWarmup"});
}

// A few failed tasks can spoil most of a workflow's runs, so those are reported too.
std::string lost_runs_words(const Summary& summary) {
  double runs = 0;
  double succeeded = 0;
  for (const Workload& workload : summary.compiled().scenario().workloads) {
    if (!workload.task || workload.task->position > 0) continue;
    runs += summary.mean({"workflows", workload.task->workflow, "submitted"});
    succeeded += summary.mean({"workflows", workload.task->workflow, "succeeded"});
  }
  if (runs - succeeded < 1e-9) return "";
  return fmt::format(", which spoils {} of {} workflow runs", show_number(runs - succeeded),
                     show_number(runs));
}

}  // namespace

// A default horizon lies a millisecond after the last arrival.
bool window_is_whole_run(const Summary& summary) {
  return summary.mean({"window", "start"}) == 0 &&
         summary.mean({"duration"}) - summary.mean({"window", "end"}) < 1;
}

std::string window_words(const Summary& summary) {
  const double start = summary.mean({"window", "start"});
  const std::string end = show_seconds(summary.mean({"window", "end"}));
  if (start > 0) return fmt::format("from {} to {}", show_seconds(start), end);
  return (window_is_whole_run(summary) ? "over " : "over the first ") + end;
}

std::vector<Shortfall> shortfalls_of(const Summary& summary) {
  const std::vector<Workload>& workloads = summary.compiled().scenario().workloads;
  std::vector<Shortfall> all;
  for (std::size_t index = 0; index < workloads.size(); ++index) {
    for (const WaitingCause& cause : summary.below_full_size(index)) {
      if (cause.why.reason != Reason::kCycle) all.push_back({&workloads[index], cause});
    }
  }
  std::ranges::stable_sort(all, std::greater(),
                           [](const auto& each) { return each.cause.seconds; });
  return all;
}

bool loses_jobs(const Summary& summary) { return jobs_lost(summary) > 0; }

std::string why_jobs_are_lost(const Summary& summary) {
  std::vector<std::string> parts;
  const auto add = [&](double jobs, std::string_view words) {
    // The difference of two equal means may be rounding.
    if (jobs > 1e-9) parts.push_back(fmt::format("{} {}", show_number(jobs), words));
  };
  for (std::size_t cause = 0; cause < kFailureCauses.size(); ++cause)
    add(summary.mean({"jobs", "failedBy", std::string(kFailureCauses.at(cause))}),
        kFailureWords.at(cause));
  const double of_warmup = summary.mean({"jobs", "stuckSinceWarmup"});
  const double stuck = summary.mean({"jobs", "stuck"}) - of_warmup;
  add(stuck, "still waiting when the run ended");
  add(of_warmup, "from the warm-up left waiting");
  add(summary.mean({"jobs", "unfinished"}) - stuck, "still running when the drain ended");
  return joined(parts, ", ");
}

std::string lost_jobs_words(const Summary& summary) {
  const double lost = jobs_lost(summary);
  return fmt::format(
      "{} of {} jobs {} not succeed ({}){}", show_number(lost),
      show_number(summary.mean({"jobs", "submitted"}) + summary.mean({"jobs", "stuckSinceWarmup"})),
      lost == 1 ? "does" : "do", why_jobs_are_lost(summary), lost_runs_words(summary));
}

}  // namespace muster
