#include "analysis/fit/workload_fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <boost/math/distributions/chi_squared.hpp>
#include <cmath>
#include <numeric>

#include "analysis/fit/load.hpp"
#include "base/empirical_sample.hpp"
#include "base/text.hpp"

namespace muster {
namespace {

// Jobs of one size count as one burst only within this time of the first.
constexpr Millis kBurstWindow = 10 * kMinute;
constexpr std::size_t kRuntimeValues = 50;
// The significance level of the chi-squared test that a daily or weekly cycle must pass.
constexpr double kCycleSignificance = 0.01;
// The model's statistics are means over this many drawn traces, or over fewer if they would have
// too many jobs.
constexpr double kMostDraws = 20;
constexpr double kMostDrawnJobs = 1e6;

using Jobs = std::vector<const Submission*>;

const Submissions& submissions_of(const Workload& replay) {
  return std::get<Submissions>(replay.arrivals.pattern);
}

double two_figures(double value) { return std::round(value * 100) / 100; }

// The number of jobs in each burst, and when it began. Jobs that are only close by chance must stay
// apart, so the window is a small part of the usual gap.
std::vector<std::pair<Millis, int>> bursts_among(const Jobs& jobs, Millis span) {
  constexpr Millis kWindowsInAGap = 20;
  const Millis window = std::min(kBurstWindow, span / std::ssize(jobs) / kWindowsInAGap);
  std::vector<std::pair<Millis, int>> bursts;
  Millis previous = 0;
  for (const Submission* job : jobs) {
    if (bursts.empty() || job->time - previous > window ||
        job->time - bursts.back().first > kBurstWindow)
      bursts.emplace_back(job->time, 0);
    ++bursts.back().second;
    previous = job->time;
  }
  return bursts;
}

// The frequency of each burst size, with sizes within a factor of two merged into their mean. Empty
// if chance explains the bursts.
std::map<int, int> sizes_of_bursts(const std::vector<std::pair<Millis, int>>& bursts,
                                   std::size_t jobs) {
  constexpr double kMeanByChance = 1.1;
  if (static_cast<double>(jobs) < kMeanByChance * static_cast<double>(bursts.size())) return {};
  std::map<unsigned, std::pair<double, int>> totals;
  for (const auto& burst : bursts) {
    auto& [sum, count] = totals[std::bit_floor(static_cast<unsigned>(burst.second))];
    sum += burst.second;
    ++count;
  }
  // The scenario's reader takes weights of a limited sum.
  const auto scale = static_cast<int>(bursts.size() / (kMostBurstWeight / 2) + 1);
  std::map<int, int> sizes;
  for (const auto& [floor, total] : totals)
    sizes[static_cast<int>(std::lround(total.first / total.second))] =
        std::max(1, total.second / scale);
  return sizes;
}

class WorkloadFitter {
 public:
  WorkloadFitter(std::span<const Workload> replays, const WorkloadModelOptions& options,
                 Notes notes)
      : options_(options),
        week_time_(options.date ? time_in_week(*options.date) : 0),
        fit_{.notes = std::move(notes)} {
    for (const Workload& replay : replays) {
      for (const JobTemplate& job_template : replay.templates) {
        const JobSize& size =
            sizes_[&job_template] = {job_template.pods(), requests_of(job_template)};
        for (const auto& [resource, amount] : size.requests) {
          if (!amount.is_zero()) resources_.insert(resource);
        }
      }
      for (const Submission& job : submissions_of(replay)) {
        if (!job.runtime)
          throw InputError(replay.origin, "the trace has no times", "give one that has");
        recorded_.push_back({job.time, *job.runtime, &sizes_[&replay.templates[job.job_template]]});
        fit_.span = std::max(fit_.span, job.time);
      }
    }
    if (recorded_.size() < 2 || fit_.span < kMinute) {
      throw InputError(replays.front().origin,
                       "the trace's jobs all come within a minute, so it shows no rate",
                       "export a longer history");
    }
    // N jobs span only N - 1 gaps, so one mean gap is added.
    fit_.span += fit_.span / (std::ssize(recorded_) - 1);
    fit_.date = options.date;
    fit_.subject = fmt::format("{} over {}", counted(std::ssize(recorded_), "job"),
                               format_duration(fit_.span));
    for (const Workload& replay : replays) add_streams(replay);
  }

  FittedWorkloadModel finish() {
    fit_.cycles = {cycle_of(kHour, kHoursInDay, "daily"), cycle_of(kDay, kDaysInWeek, "weekly")};
    const Poisson unit = fit_.cycles.applied_to({}, week_time_);
    // The trace may cover more of the busy hours than of the quiet ones.
    double hours = 0;
    for (Millis time = 0; time < fit_.span; time += kHour) {
      hours += to_hours(std::min(kHour, fit_.span - time)) *
               (unit.cycle.empty() ? 1 : unit.cycle[time / kHour % std::ssize(unit.cycle)]);
    }
    for (FittedWorkloadModel::Stream& stream : fit_.streams)
      stream.per_hour = static_cast<double>(stream.jobs) / hours;
    compare();
    return std::move(fit_);
  }

 private:
  // Each job template's weight: its largest share of the jobs, or of any resource's hours.
  [[nodiscard]] std::vector<double> weights_of_templates(const Workload& replay) const {
    std::vector<double> weights(replay.templates.size());
    const auto weigh_by = [&](const auto& measure) {
      std::vector<double> sums(weights.size());
      for (const Submission& job : submissions_of(replay)) sums[job.job_template] += measure(job);
      const double total = std::max(1.0, std::reduce(sums.begin(), sums.end()));
      for (std::size_t job_template = 0; job_template < sums.size(); ++job_template)
        weights[job_template] = std::max(weights[job_template], sums[job_template] / total);
    };
    weigh_by([](const Submission& /*job*/) { return 1.0; });
    for (const std::string& resource : resources_) {
      weigh_by([&](const Submission& job) {
        return plain_amount(sizes_.at(&replay.templates[job.job_template]).requests, resource) *
               static_cast<double>(*job.runtime);
      });
    }
    return weights;
  }

  // The sum of the log ratios of the two templates' sizes. A different priority class counts as
  // much as a factor of twenty.
  [[nodiscard]] double distance(const JobTemplate& one, const JobTemplate& other) const {
    constexpr double kTiny = 0.01;
    const auto apart = [](double left, double right) {
      return std::abs(std::log((left + kTiny) / (right + kTiny)));
    };
    const JobSize& left = sizes_.at(&one);
    const JobSize& right = sizes_.at(&other);
    double sum = apart(left.pods, right.pods) +
                 (one.group.priority_class_name == other.group.priority_class_name ? 0 : 3);
    for (const std::string& resource : resources_)
      sum += apart(plain_amount(left.requests, resource), plain_amount(right.requests, resource));
    return sum;
  }

  // Maps each job template to the kept template that represents it. Templates are kept greedily, by
  // weight times distance from those already kept.
  [[nodiscard]] std::vector<std::size_t> representatives(const Workload& replay) const {
    const std::vector<JobTemplate>& templates = replay.templates;
    const std::vector<double> weights = weights_of_templates(replay);
    std::vector<std::size_t> nearest(templates.size());
    constexpr double kFarthest = 1e6;
    // Templates of equal size may still differ in where they can run, so their distance is above 0.
    constexpr double kNearest = 1e-3;
    std::vector<double> gaps(templates.size(), kFarthest);
    for (int kept = 0; kept < options_.most_sizes && std::cmp_less(kept, templates.size());
         ++kept) {
      std::size_t next = 0;
      for (std::size_t job_template = 0; job_template < templates.size(); ++job_template) {
        if (weights[job_template] * gaps[job_template] > weights[next] * gaps[next])
          next = job_template;
      }
      for (std::size_t job_template = 0; job_template < templates.size(); ++job_template) {
        const double gap = job_template == next
                               ? 0
                               : kNearest + distance(templates[job_template], templates[next]);
        if (gap >= gaps[job_template]) continue;
        gaps[job_template] = gap;
        nearest[job_template] = next;
      }
    }
    return nearest;
  }

  void add_streams(const Workload& replay) {
    const std::vector<std::size_t> nearest = representatives(replay);
    std::map<std::size_t, Jobs> by_template;
    std::int64_t moved = 0;
    for (const Submission& job : submissions_of(replay)) {
      by_template[nearest[job.job_template]].push_back(&job);
      moved += std::cmp_equal(nearest[job.job_template], job.job_template) ? 0 : 1;
    }
    if (moved > 0) {
      fit_.notes.assume(fmt::format(
          "{} of {} count as the nearest of {} sizes, of its {} (--sizes).", counted(moved, "job"),
          replay.name, by_template.size(), replay.templates.size()));
    }
    std::vector<std::pair<std::size_t, Jobs>> groups(by_template.begin(), by_template.end());
    std::ranges::stable_sort(groups, std::greater(),
                             [](const auto& each) { return each.second.size(); });
    int number = 0;
    for (const auto& [job_template, jobs] : groups) {
      const auto bursts = bursts_among(jobs, fit_.span);
      bursts_.insert(bursts_.end(), bursts.begin(), bursts.end());
      std::vector<Millis> runtimes;
      for (const Submission* job : jobs) runtimes.push_back(*job->runtime);
      fit_.streams.push_back(
          {.name = groups.size() == 1 ? replay.name : fmt::format("{}-{}", replay.name, ++number),
           .source = &replay,
           .job_template = &replay.templates[job_template],
           .jobs = std::ssize(jobs),
           .bursts = sizes_of_bursts(bursts, jobs.size()),
           .runtime = distribution_like(std::move(runtimes), kRuntimeValues)});
    }
  }

  // The arrival rate in each of `slots` periods of `length`, relative to the mean. Empty if the
  // trace shows no such cycle.
  std::vector<double> cycle_of(Millis length, std::size_t slots, std::string_view name) {
    if (fit_.span < 2 * length * static_cast<Millis>(slots) - length) {
      fit_.notes.assume(fmt::format("The trace is too short to show a {} cycle.", name));
      return {};
    }
    const auto slot_of = [&](Millis time) {
      return static_cast<std::size_t>((week_time_ + time) / length) % slots;
    };
    std::vector<double> shares(slots);
    for (Millis time = 0; time < fit_.span;) {
      const Millis next = std::min(fit_.span, time + length - (week_time_ + time) % length);
      shares[slot_of(time)] += static_cast<double>(next - time) / static_cast<double>(fit_.span);
      time = next;
    }
    std::vector<double> jobs(slots);
    std::vector<double> events(slots);
    for (const auto& [time, size] : bursts_) {
      jobs[slot_of(time)] += size;
      ++events[slot_of(time)];
    }
    // The test counts bursts and not jobs, as the jobs of a burst are not independent.
    double chi_squared_statistic = 0;
    for (std::size_t slot = 0; slot < slots; ++slot) {
      const double expected = shares[slot] * static_cast<double>(bursts_.size());
      chi_squared_statistic += std::pow(events[slot] - expected, 2) / expected;
      jobs[slot] = two_figures(jobs[slot] / shares[slot] / static_cast<double>(recorded_.size()));
    }
    if (cdf(complement(boost::math::chi_squared(static_cast<double>(slots - 1)),
                       chi_squared_statistic)) < kCycleSignificance)
      return jobs;
    fit_.notes.assume(fmt::format("The trace shows no {} cycle beyond chance.", name));
    return {};
  }

  [[nodiscard]] std::vector<TimedJob> draw_trace(RandomStream random) const {
    std::vector<TimedJob> jobs;
    for (const FittedWorkloadModel::Stream& stream : fit_.streams) {
      const Arrivals arrivals{fit_.cycles.applied_to(
          {.per_hour = stream.per_hour, .bursts = repeated_by_weight(stream.bursts)}, week_time_)};
      ArrivalGenerator times(arrivals, random.branch(stream.name));
      RandomStream lengths = random.branch(stream.name).branch("runtime");
      for (auto next = times.next(); next && next->time < fit_.span; next = times.next())
        jobs.push_back(
            {next->time, draw(stream.runtime, lengths), &sizes_.at(stream.job_template)});
    }
    return jobs;
  }

  void compare() {
    fit_.statistics = statistics_of_load(recorded_, fit_.span, week_time_, resources_);
    const double draws =
        std::clamp(kMostDrawnJobs / static_cast<double>(recorded_.size()), 1.0, kMostDraws);
    std::vector<int> counts(fit_.statistics.size());
    for (int index = 0; index < draws; ++index) {
      const std::vector<FitStatistic> drawn = statistics_of_load(
          draw_trace(RandomStream(options_.seed).branch(index)), fit_.span, week_time_, resources_);
      for (std::size_t at = 0; at < drawn.size(); ++at) {
        std::optional<double>& mean = fit_.statistics[at].fitted;
        if (const auto value = drawn[at].recorded)
          mean = mean.value_or(0) + (*value - mean.value_or(0)) / ++counts[at];
      }
    }
    if (!fit_.date)
      fit_.notes.assume(
          "The trace has no dates, so its first job is taken to come at a Monday's midnight.");
    for (const FitStatistic& each : fit_.statistics) {
      constexpr double kLeastPeakRatio = 0.8;
      if (!each.name.ends_with(".demandP95") ||
          each.fitted >= kLeastPeakRatio * each.recorded.value_or(0))
        continue;
      fit_.notes.warn({},
                      "the trace has higher peaks than the model, which will flatter waits; size a "
                      "cluster by a replay too");
    }
  }

  WorkloadModelOptions options_;
  Millis week_time_;
  std::map<const JobTemplate*, JobSize> sizes_;
  std::set<std::string> resources_;
  std::vector<TimedJob> recorded_;
  std::vector<std::pair<Millis, int>> bursts_;
  FittedWorkloadModel fit_;
};

}  // namespace

FittedWorkloadModel fit_workloads(std::span<const Workload> replays,
                                  const WorkloadModelOptions& options, Notes notes) {
  return WorkloadFitter(replays, options, std::move(notes)).finish();
}

}  // namespace muster
