#include "planner/trials/trial.hpp"

#include <array>
#include <cmath>
#include <stdexcept>

#include "planner/trials/bytes.hpp"

namespace muster {
namespace {

class JobRecorder final : public Observer {
 public:
  explicit JobRecorder(std::vector<JobRecord>& records) : records_(&records) {}

  void observe(Millis now, const Event& event) override {
    const auto* ended = std::get_if<event::JobEnded>(&event);
    if (ended == nullptr || records_->size() == TrialResult::kMostJobs) return;
    const Job& job = ended->job;
    if (!job.measured || job.is_background()) return;
    records_->push_back({job.number, static_cast<std::uint32_t>(job.plan->workload_index),
                         static_cast<std::uint32_t>(job.result), job.wait(now), job.queued(now),
                         now - job.submitted});
  }

 private:
  std::vector<JobRecord>* records_;
};

constexpr std::array kWaitingTables = {&Outcome::waiting, &Outcome::below_size,
                                       &Outcome::pods_lacking};

void take_figures(const Outcome& outcome, TrialResult& result) {
  const auto take = [&](const Metrics& metrics) {
    for (const Metric& metric : metrics) result.figures.push_back(metric.value.value_or(NAN));
  };
  take(outcome.metrics);
  for (const Metrics& metrics : outcome.workloads) take(metrics);
  std::uint64_t row = 0;
  for (const auto table : kWaitingTables) {
    for (std::size_t workload = 0; workload < outcome.workloads.size(); ++workload, ++row) {
      for (const auto& [why, time] : (outcome.*table)[workload])
        result.waits.push_back({row, static_cast<std::int32_t>(why.reason), why.resource, time});
    }
  }
  result.cut_short = outcome.cut_short;
}

}  // namespace

Outcome TrialResult::outcome(const Outcome& shape) const {
  std::size_t next = 0;
  const auto filled = [&](const Metrics& like) {
    Metrics metrics(like.size());
    for (Metric& metric : metrics) {
      if (const double figure = figures.at(next++); !std::isnan(figure)) metric.value = figure;
    }
    return metrics;
  };
  Outcome outcome{.metrics = filled(shape.metrics), .cut_short = cut_short};
  for (const Metrics& like : shape.workloads) outcome.workloads.push_back(filled(like));
  const std::size_t workloads = shape.workloads.size();
  for (const auto table : kWaitingTables) (outcome.*table).resize(workloads);
  for (const Wait& wait : waits) {
    WaitingTimes& times = (outcome.*kWaitingTables.at(wait.row / workloads))[wait.row % workloads];
    times[{static_cast<Reason>(wait.reason), wait.resource}] = wait.time;
  }
  return outcome;
}

std::string TrialResult::encode() const {
  std::string bytes;
  std::vector<std::size_t> ending = {cut_short ? 1U : 0U};
  if (stopped_by) ending.push_back(stopped_by->objective);
  if (stopped_by && stopped_by->scope) ending.push_back(*stopped_by->scope);
  put_items(bytes, ending);
  put_items(bytes, figures);
  put_items(bytes, waits);
  put_items(bytes, jobs);
  return bytes;
}

TrialResult TrialResult::decode(std::string_view bytes) {
  TrialResult result;
  std::vector<std::size_t> ending;
  if (!take_items(bytes, ending) || !take_items(bytes, result.figures) ||
      !take_items(bytes, result.waits) || !take_items(bytes, result.jobs)) {
    throw std::logic_error("these bytes are no trial's");
  }
  result.cut_short = ending.at(0) != 0;
  if (ending.size() > 1)
    result.stopped_by = {ending[1], ending.size() > 2 ? WorkloadScope(ending[2]) : WorkloadScope()};
  return result;
}

TrialResult perform(const CompiledScenario& compiled, const Trial& trial,
                    const std::function<void(double)>& progress) {
  TrialResult result;
  RunOptions options{.seed = trial.seed, .progress = progress};
  JobRecorder records(result.jobs);
  if (trial.lists_jobs) options.observers.push_back(&records);
  std::optional<EarlyStop> stop;
  if (trial.may_stop) options.observers.push_back(&stop.emplace(compiled, trial.seed));
  try {
    take_figures(measure(compiled, options), result);
  } catch (const EarlyStop::Stopped& stopped) {
    return {.stopped_by = stopped};
  }
  return result;
}

}  // namespace muster
