#include "sim/metrics/job_statistics.hpp"

#include <algorithm>
#include <numeric>

namespace muster {
namespace {

// Uses the nearest-rank method.
std::optional<double> percentile(std::vector<Millis>& times, std::ptrdiff_t percent) {
  if (times.empty()) return std::nullopt;
  const auto at = times.begin() + (std::ssize(times) * percent + 99) / 100 - 1;
  std::ranges::nth_element(times, at);
  return to_seconds(*at);
}

void add_pods(Metrics& metrics, std::vector<std::string> path, const PodCounts& pods) {
  path.insert(path.end(), {"pods", ""});
  for (const auto& [name, count] : {std::pair("bound", pods.bound),
                                    {"preempted", pods.preempted},
                                    {"interrupted", pods.interrupted},
                                    {"consolidated", pods.consolidated},
                                    {"evicted", pods.evicted},
                                    {"nodeFailed", pods.node_failed},
                                    {"notReady", pods.not_ready}}) {
    path.back() = name;
    add_count(metrics, path, count);
  }
}

// A job that has run before, and is only restarting when the run ends, would have gone on and so is
// not stuck.
bool is_stuck(const event::JobEnded& ended) {
  if (ended.job.result != JobResult::kUnfinished) return false;
  const Refusal why = ended.waiting;
  return ended.job.started == kNever ||
         (why && why.reason != Reason::kStartup && why.reason != Reason::kRetry);
}

void append(std::vector<Millis>& to, const std::vector<Millis>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

}  // namespace

void add_count(Metrics& metrics, std::vector<std::string> path, std::int64_t count) {
  metrics.push_back({std::move(path), MetricUnit::kCount, static_cast<double>(count)});
}

std::optional<double> fraction(std::int64_t part, std::int64_t whole) {
  if (whole == 0) return std::nullopt;
  return static_cast<double>(part) / static_cast<double>(whole);
}

void add_times(Metrics& metrics, std::vector<std::string> path, std::vector<Millis>& times) {
  const Int128 sum = std::accumulate(times.begin(), times.end(), Int128{0});
  std::optional<double> mean;
  if (!times.empty()) mean = static_cast<double>(sum) / static_cast<double>(times.size()) / kSecond;
  path.emplace_back("mean");
  metrics.push_back({path, MetricUnit::kSeconds, mean});
  for (const auto& [label, percent] :
       {std::pair("p50", 50), {"p95", 95}, {"p99", 99}, {"max", 100}}) {
    path.back() = label;
    metrics.push_back({path, MetricUnit::kSeconds, percentile(times, percent)});
  }
}

void PodCounts::count_loss(PodEnding cause) {
  preempted += cause == PodEnding::kPreempted ? 1 : 0;
  interrupted += cause == PodEnding::kInterrupted ? 1 : 0;
  consolidated += cause == PodEnding::kConsolidated ? 1 : 0;
  evicted += cause == PodEnding::kEvicted ? 1 : 0;
  node_failed += cause == PodEnding::kNodeFailed ? 1 : 0;
  not_ready += cause == PodEnding::kNotReady ? 1 : 0;
}

PodCounts& PodCounts::operator+=(const PodCounts& other) {
  bound += other.bound;
  preempted += other.preempted;
  interrupted += other.interrupted;
  consolidated += other.consolidated;
  evicted += other.evicted;
  node_failed += other.node_failed;
  not_ready += other.not_ready;
  return *this;
}

void JobStatistics::count(const event::JobEnded& ended, Millis now) {
  const Job& job = ended.job;
  if (job.result != JobResult::kUnfinished) last_end = now;
  if (!job.measured) {
    stuck_since_warmup += is_stuck(ended) ? 1 : 0;
    return;
  }
  ++submitted;
  attempts += job.attempts;
  readiness_timeouts += job.readiness_timeouts;
  evicted_repeatedly += job.evictions >= kRepeatedEvictions ? 1 : 0;
  late += ended.late ? 1 : 0;
  work_lost += to_seconds(job.work_lost);
  if (job.result == JobResult::kSucceeded) {
    ++succeeded;
    turnarounds.push_back(now - job.submitted);
    time_spent += TimeSpent(ended, now);
  } else if (job.result != JobResult::kUnfinished) {
    ++failed;
    ++failed_by.at(static_cast<std::size_t>(job.failure));
  }
  waits.push_back(job.wait(now));
  queued.push_back(job.queued(now));
  stuck += is_stuck(ended) ? 1 : 0;
  if (job.started == kNever) {
    ++never_started;
    return;
  }
  // An event log's run time includes the driver's start, which comes before any progress.
  const auto elapsed = static_cast<double>(now - job.started);
  work_kept += job.plan->weight * std::min(ended.work.kept, elapsed);
  time_since_start += job.plan->weight * elapsed;
}

JobStatistics& JobStatistics::operator+=(const JobStatistics& other) {
  submitted += other.submitted;
  succeeded += other.succeeded;
  failed += other.failed;
  late += other.late;
  attempts += other.attempts;
  readiness_timeouts += other.readiness_timeouts;
  time_spent += other.time_spent;
  evicted_repeatedly += other.evicted_repeatedly;
  preempted_in_vain += other.preempted_in_vain;
  work_lost += other.work_lost;
  last_end = std::max(last_end, other.last_end);
  append(waits, other.waits);
  append(turnarounds, other.turnarounds);
  append(queued, other.queued);
  never_started += other.never_started;
  skipped += other.skipped;
  stuck += other.stuck;
  stuck_since_warmup += other.stuck_since_warmup;
  work_kept += other.work_kept;
  time_since_start += other.time_since_start;
  std::ranges::transform(failed_by, other.failed_by, failed_by.begin(), std::plus());
  for (const auto& [role, pods] : other.roles) roles[role] += pods;
  return *this;
}

void JobStatistics::report(Metrics& metrics, const CompiledScenario& compiled) {
  for (const auto& [name, count] : {std::pair("submitted", submitted),
                                    {"succeeded", succeeded},
                                    {"failed", failed},
                                    {"unfinished", submitted - succeeded - failed},
                                    {"late", late},
                                    {"neverStarted", never_started},
                                    {"skipped", skipped},
                                    {"stuck", stuck + stuck_since_warmup},
                                    {"stuckSinceWarmup", stuck_since_warmup},
                                    {"evictedRepeatedly", evicted_repeatedly}}) {
    add_count(metrics, {"jobs", name}, count);
  }
  metrics.push_back({{"jobs", "failedFraction"}, MetricUnit::kOther, fraction(failed, submitted)});
  metrics.push_back({{"jobs", "lateFraction"}, MetricUnit::kOther, fraction(late, submitted)});
  for (std::size_t cause = 0; cause < failed_by.size(); ++cause)
    add_count(metrics, {"jobs", "failedBy", std::string(kFailureCauses.at(cause))},
              failed_by.at(cause));
  add_count(metrics, {"attempts"}, attempts);
  add_count(metrics, {"readinessTimeouts"}, readiness_timeouts);

  add_times(metrics, {"wait"}, waits);
  add_times(metrics, {"queued"}, queued);
  add_times(metrics, {"turnaround"}, turnarounds);
  time_spent.report(metrics, succeeded);
  metrics.push_back({.path = {"goodput"}});
  if (time_since_start > 0) metrics.back().value = work_kept / time_since_start;
  metrics.push_back({{"workLost"}, MetricUnit::kSeconds, work_lost});
  metrics.push_back({{"makespan"},
                     MetricUnit::kSeconds,
                     last_end < 0 ? std::nullopt : std::optional(to_seconds(last_end))});

  PodCounts all;
  for (const auto& [role, pods] : roles) {
    if (!compiled.has_placeholders() || compiled.role_names()[role] != kPlaceholderRole)
      all += pods;
  }
  add_pods(metrics, {}, all);
  add_count(metrics, {"pods", "preemptedInVain"}, preempted_in_vain);
  for (const auto& [role, pods] : roles) {
    add_pods(metrics, {"roles", compiled.role_names()[role]}, pods);
  }
}

}  // namespace muster
