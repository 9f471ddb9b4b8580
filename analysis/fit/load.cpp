#include "analysis/fit/load.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace muster {
namespace {

std::optional<double> mean_of_all(const std::vector<double>& values) {
  if (values.empty()) return std::nullopt;
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

// The nearest-rank quantile. Requires: `values` is sorted.
std::optional<double> ranked(const std::vector<double>& values, double share) {
  if (values.empty()) return std::nullopt;
  const auto rank = static_cast<std::size_t>(std::ceil(share * static_cast<double>(values.size())));
  return values[std::max<std::size_t>(rank, 1) - 1];
}

// The index of dispersion of the hourly job counts (variance over mean), which is 1 for a steady
// Poisson process.
std::optional<double> dispersion_of(std::span<const TimedJob> jobs, Millis span) {
  std::vector<double> counts(span / kHour);
  for (const TimedJob& job : jobs) {
    if (job.submitted / kHour < std::ssize(counts)) ++counts[job.submitted / kHour];
  }
  const double mean = mean_of_all(counts).value_or(0);
  if (counts.size() < 2 || mean == 0) return std::nullopt;
  for (double& count : counts) count = (count - mean) * (count - mean);
  return *mean_of_all(counts) / mean;
}

// What would be in use at each of many evenly spaced times, if no job had to wait. Sorted.
std::vector<double> demand_for(const std::string& resource, std::span<const TimedJob> jobs,
                               Millis span) {
  constexpr Millis kSamplePoints = 10'000;
  const Millis step = span / kSamplePoints + 1;
  const auto first_point_from = [&](Millis time) {
    return std::min((time + step - 1) / step, span / step + 1);
  };
  std::vector<double> changes(span / step + 2);
  for (const TimedJob& job : jobs) {
    const double amount = plain_amount(job.size->requests, resource);
    changes[first_point_from(job.submitted)] += amount;
    changes[first_point_from(job.submitted + job.runtime)] -= amount;
  }
  changes.pop_back();
  std::inclusive_scan(changes.begin(), changes.end(), changes.begin());
  std::ranges::sort(changes);
  return changes;
}

}  // namespace

double plain_amount(const ResourceList& list, const std::string& resource) {
  const double amount = static_cast<double>(amount_of(list, resource).in_thousandths()) / 1000;
  return is_bytes(resource) ? std::ldexp(amount, -30) : amount;
}

std::vector<FitStatistic> statistics_of_load(std::span<const TimedJob> jobs, Millis span,
                                             Millis week_time,
                                             const std::set<std::string>& resources) {
  using enum FitStatistic::Format;
  const auto each = [&](const auto& figure) {
    std::vector<double> values;
    for (const TimedJob& job : jobs) values.push_back(static_cast<double>(figure(job)));
    return values;
  };
  const auto share_in = [&](Millis period, Millis from, Millis to) {
    return mean_of_all(each([&](const TimedJob& job) {
      const Millis time = (week_time + job.submitted) % period;
      return time >= from && time < to;
    }));
  };
  std::vector<double> runtimes = each([](const TimedJob& job) { return to_seconds(job.runtime); });
  std::ranges::sort(runtimes);
  const double hours = to_hours(span);
  std::vector<FitStatistic> statistics = {
      {"jobsPerDay", "Jobs a day", kNumber, static_cast<double>(jobs.size()) * 24 / hours},
      {"shareByDay", "  from 08:00 to 20:00", kShare, share_in(kDay, 8 * kHour, 20 * kHour)},
      {"shareAtWeekends", "  at weekends", kShare, share_in(7 * kDay, 5 * kDay, 7 * kDay)},
      {"dispersion", "  variance / mean, by the hour", kNumber, dispersion_of(jobs, span)},
      {"runtimeMean", "Run time, mean", kSeconds, mean_of_all(runtimes)},
      {"runtimeP50", "  median", kSeconds, ranked(runtimes, 0.5)},
      {"runtimeP95", "  p95", kSeconds, ranked(runtimes, 0.95)},
      {"podsMean", "Pods in a job, mean", kNumber,
       mean_of_all(each([](const TimedJob& job) { return job.size->pods; }))}};
  for (const std::string& resource : resources) {
    const std::vector<double> work = each([&](const TimedJob& job) {
      return plain_amount(job.size->requests, resource) * to_hours(job.runtime);
    });
    statistics.push_back({resource + ".load",
                          "Load of " + resource + (is_bytes(resource) ? " (GiB)" : "") + ", mean",
                          kNumber, std::reduce(work.begin(), work.end()) / hours});
    statistics.push_back({resource + ".demandP95", "  p95 in use if nothing waits", kNumber,
                          ranked(demand_for(resource, jobs, span), 0.95)});
  }
  return statistics;
}

}  // namespace muster
