#include "sim/metrics/time_spent.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace muster {

// The first four parts are times at full size. Whatever else the job ran for is slowdown.
TimeSpent::TimeSpent(const event::JobEnded& ended, Millis now) {
  const Job& job = ended.job;
  const WorkDone& work = ended.work;
  auto left = static_cast<double>(job.time_running(now));
  // A job can beat its stated run time, as an event log on more executors does.
  const auto take = [&](Part part, double time) {
    parts_.at(part) = std::clamp(std::round(time), 0.0, left);
    left -= parts_.at(part);
  };
  const double lost =
      static_cast<double>(job.work_lost) / (job.plan->job_template->completions ? work.workers : 1);
  take(kWork, work.kept);
  take(kCheckpoints, work.checkpoints.written / work.workers);
  take(kRestores, work.checkpoints.restored / work.workers);
  take(kRework, lost - (work.checkpoints.written - work.checkpoints.kept) / work.workers);
  take(kSlowdown, left);
  parts_[kQueued] = static_cast<double>(job.queued(now));
}

TimeSpent& TimeSpent::operator+=(const TimeSpent& other) {
  std::ranges::transform(parts_, other.parts_, parts_.begin(), std::plus());
  return *this;
}

void TimeSpent::report(Metrics& metrics, std::int64_t jobs) const {
  for (std::size_t part = 0; part < kParts; ++part) {
    metrics.push_back({{"timeSpent", std::string(kNames.at(part))}, MetricUnit::kSeconds});
    if (jobs > 0) metrics.back().value = parts_.at(part) / kSecond / static_cast<double>(jobs);
  }
}

}  // namespace muster
