#include "planner/trials/repeated_runs.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <mutex>

#include "planner/trials/slices.hpp"

namespace muster {
namespace {

// How many runs a thread may finish while an earlier one is still going.
constexpr std::size_t kLeadPerThread = 8;

class ProgressSum {
 public:
  explicit ProgressSum(const TrialOptions& options) : options_(&options) {}

  // Raises one run's `share` to `reached`.
  void advance(double& share, double reached) {
    if (!options_->progress || reached <= share) return;
    const std::scoped_lock lock(mutex_);
    done_ += reached - std::exchange(share, reached);
    options_->progress(done_ / options_->runs);
  }

 private:
  const TrialOptions* options_;
  std::mutex mutex_;
  double done_ = 0;
};

Outcome run_one(const CompiledScenario& compiled, const TrialOptions& options, int run,
                ProgressSum& progress) {
  double share = 0;
  Outcome outcome =
      measure(compiled, {.seed = options.seed + run,
                         .observers = run == 0 ? options.observers : std::vector<Observer*>(),
                         .progress = [&](double reached) { progress.advance(share, reached); }});
  progress.advance(share, 1);
  return outcome;
}

}  // namespace

int usable_threads(int wanted) {
  const int cores = tbb::info::default_concurrency();
  return wanted > 0 ? std::min(wanted, cores) : cores;
}

Summary run_trials(const CompiledScenario& compiled, const TrialOptions& options) {
  Summary summary(compiled);
  ProgressSum progress(options);
  int started = 0;
  const auto next_run = [&](tbb::flow_control& control) {
    if (started == options.runs) control.stop();
    return started == options.runs ? 0 : started++;
  };
  const auto perform = [&](int run) { return run_one(compiled, options, run, progress); };
  const auto collect = [&](Outcome outcome) {
    summary.add(std::move(outcome), options.seed + summary.runs());
  };

  const int threads = std::min(usable_threads(options.threads), options.runs);
  tbb::task_arena(threads).execute([&] {
    tbb::parallel_pipeline(
        threads * kLeadPerThread,
        tbb::make_filter<void, int>(tbb::filter_mode::serial_in_order, next_run) &
            tbb::make_filter<int, Outcome>(tbb::filter_mode::parallel, perform) &
            tbb::make_filter<Outcome, void>(tbb::filter_mode::serial_in_order, collect));
  });
  return summary;
}

}  // namespace muster
