#include "planner/trials/trial_runner.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <set>

#include "base/maps.hpp"
#include "planner/objectives.hpp"
#include "planner/trials/repeated_runs.hpp"
#include "planner/trials/slices.hpp"

namespace muster {
namespace {

constexpr int kRunsThatMayStop = 4;
constexpr std::size_t kCompiledKept = 32;
// Under MPI, the processes exchange and save their results after this many trials per thread.
constexpr std::size_t kTrialsBetweenPooling = 8;

Trial trial_of(const TrialSeries& series, int run) {
  return {series.seed + run, series.may_stop && run < kRunsThatMayStop,
          series.lists_jobs && run == 0};
}

std::string key_of(const TrialSeries& series, int run) {
  const Trial trial = trial_of(series, run);
  return fmt::format("{} {:d}{:d} {}", trial.seed, trial.may_stop, trial.lists_jobs,
                     series.change.key());
}

}  // namespace

TrialRunner::TrialRunner(TrialRunnerOptions options) : options_(std::move(options)) {}

std::shared_ptr<const CompiledScenario> TrialRunner::compiled(const VariantChange& change) {
  std::weak_ptr<const CompiledScenario>& known = compiled_cache_[change.key()];
  if (auto alive = known.lock()) return alive;
  Scenario scenario = options_.derive(change);
  append_to(scenario.objectives, added_objectives_);
  auto built = std::make_shared<const CompiledScenario>(std::move(scenario));
  static_cast<void>(evaluate_objectives(Summary(*built)));
  if (recent_.size() == kCompiledKept) recent_.pop_front();
  recent_.push_back(built);
  known = built;
  return built;
}

void TrialRunner::add_objective(Objective objective) {
  added_objectives_.push_back(std::move(objective));
  compiled_cache_.clear();
}

bool TrialRunner::can_run(const VariantChange& change) {
  try {
    return compiled(change) != nullptr;
  } catch (const InputError&) {
    return false;
  }
}

Measurement TrialRunner::measure(const TrialSeries& series) {
  return measure(std::vector{series}).front();
}

std::vector<Measurement> TrialRunner::measure(const std::vector<TrialSeries>& series) {
  std::vector<Measurement> measurements;
  std::vector<Task> tasks;
  std::set<std::string> asked;
  for (const TrialSeries& each : series) {
    const auto built = compiled(each.change);
    measurements.push_back({built, Summary(*built)});
    for (int run = 0; run < each.runs; ++run) {
      Task task{key_of(each, run), built.get(), trial_of(each, run)};
      if (!reuse_result(task) && asked.insert(task.key).second) tasks.push_back(std::move(task));
    }
  }
  perform_all(tasks);
  for (std::size_t index = 0; index < series.size(); ++index) {
    Measurement& measurement = measurements[index];
    const Outcome shape = shape_of_outcomes(*measurement.compiled);
    for (int run = 0; run < series[index].runs; ++run) {
      const TrialResult& result = results_.at(key_of(series[index], run));
      measurement.trials.push_back(&result);
      if (!result.stopped_by)
        measurement.summary.add(result.outcome(shape), series[index].seed + run);
    }
  }
  return measurements;
}

int TrialRunner::stopped() const {
  return static_cast<int>(std::ranges::count_if(
      results_, [](const auto& entry) { return entry.second.stopped_by.has_value(); }));
}

// Returns whether the task's result is already known. The first result that is reused from an
// earlier command is run again, which catches what a fingerprint of the inputs cannot, such as a
// different build.
bool TrialRunner::reuse_result(const Task& task) {
  if (results_.contains(task.key)) return true;
  const auto found = options_.finished.extract(task.key);
  if (!found) return false;
  if (!std::exchange(checked_finished_, true) && options_.stale) {
    const auto report_no_progress = [&](double) {
      if (options_.progress) options_.progress(0);
    };
    if (perform(*task.compiled, task.trial, report_no_progress).encode() != found.mapped())
      options_.stale();
  }
  results_.emplace(task.key, TrialResult::decode(found.mapped()));
  return true;
}

void TrialRunner::perform_all(std::span<const Task> tasks) {
  const MpiGroup& mpi_group = options_.mpi_group;
  const std::size_t most =
      mpi_group.size == 1 ? tasks.size() : mpi_group.threads * kTrialsBetweenPooling;
  while (!tasks.empty()) {
    const auto batch = tasks.first(std::min(most, tasks.size()));
    tasks = tasks.subspan(batch.size());
    const TrialRecords records = mpi_group.pool(perform_own(batch, tasks.size()));
    for (const Task& task : batch) {
      const auto found = records.find(task.key);
      if (found == records.end()) {
        throw InputError(Origin::of("muster"), "the ranks have asked for different trials",
                         "run the same build on machines of one kind");
      }
      if (mpi_group.size > 1 && options_.keep) options_.keep(task.key, found->second);
      results_.emplace(task.key, TrialResult::decode(found->second));
    }
    performed_ += static_cast<double>(batch.size());
  }
}

TrialRecords TrialRunner::perform_own(std::span<const Task> tasks, std::size_t waiting) const {
  const MpiGroup& mpi_group = options_.mpi_group;
  const double total = performed_ + static_cast<double>(tasks.size() + waiting) + expected_;
  TrialRecords records;
  std::mutex mutex;
  double done = 0;
  const auto advance = [&](double& share, double reached) {
    const std::scoped_lock lock(mutex);
    done += reached - std::exchange(share, reached);
    if (options_.progress) options_.progress((performed_ + done * mpi_group.size) / total);
  };
  // Tasks begin in order, so the error that is reported is the same on any number of threads.
  std::atomic<std::size_t> next = mpi_group.rank;
  std::map<std::size_t, std::exception_ptr> errors;
  const auto work = [&](int /*thread*/) {
    for (std::size_t index = 0; (index = next.fetch_add(mpi_group.size)) < tasks.size();) {
      try {
        double share = 0;
        const Task& task = tasks[index];
        const auto report = [&](double reached) { advance(share, reached); };
        std::string result = perform(*task.compiled, task.trial, report).encode();
        report(1);
        const std::scoped_lock lock(mutex);
        if (mpi_group.size == 1 && options_.keep) options_.keep(task.key, result);
        records.emplace(task.key, std::move(result));
      } catch (...) {
        const std::scoped_lock lock(mutex);
        errors[index] = std::current_exception();
        next = tasks.size();
      }
    }
  };
  const int threads = usable_threads(options_.threads);
  tbb::task_arena(threads).execute([&] { tbb::parallel_for(0, threads, work); });
  if (!errors.empty()) std::rethrow_exception(errors.begin()->second);
  return records;
}

}  // namespace muster
