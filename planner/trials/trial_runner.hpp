#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "models/scenario/experiment.hpp"
#include "planner/summary.hpp"
#include "planner/trials/trial.hpp"

namespace muster {

// Encoded results, by a key that names the change and the trial.
using TrialRecords = std::map<std::string, std::string>;

// Processes that all ask for the same trials in the same order, and share the work.
struct MpiGroup {
  int rank = 0;
  int size = 1;
  // The number of threads in all the processes together.
  int threads = 1;
  // An all-gather: takes this process's records, and returns those of every process.
  std::function<TrialRecords(TrialRecords)> pool = std::identity();
};

struct TrialRunnerOptions {
  std::function<Scenario(const VariantChange&)> derive;
  // 0 means every core.
  int threads = 0;
  // Trials that were finished earlier, and need not be run again.
  TrialRecords finished;
  // The first reused trial is run again as a check. This is called if the result differs, and
  // should throw.
  std::function<void()> stale;
  // `keep` is called with each trial that has been run, and `progress` with the share of the work
  // that is done. Calls come from any thread, but one at a time.
  std::function<void(const std::string& key, const std::string& result)> keep;
  std::function<void(double)> progress;
  MpiGroup mpi_group;
};

// Runs of one change, on consecutive seeds.
struct TrialSeries {
  VariantChange change;
  std::uint64_t seed = 1;
  int runs = 1;
  // Whether the first few runs may stop early. Later ones never do, as one rare bad run would then
  // outweigh all the good ones.
  bool may_stop = false;
  // Whether the first run records each job.
  bool lists_jobs = false;
};

// The results of a TrialSeries.
struct Measurement {
  std::shared_ptr<const CompiledScenario> compiled;
  // Covers the runs that were not stopped.
  Summary summary;
  // In order of seed. The results live as long as the TrialRunner.
  std::vector<const TrialResult*> trials;
};

// Runs trials, each only once. The results depend only on the request, and not on threads,
// processes or what was finished earlier.
class TrialRunner {
 public:
  explicit TrialRunner(TrialRunnerOptions options);

  // Throws InputError for a change that cannot be run, or whose objectives name nothing.
  [[nodiscard]] std::shared_ptr<const CompiledScenario> compiled(const VariantChange& change);
  [[nodiscard]] bool can_run(const VariantChange& change);
  // Adds the objective to every scenario that is compiled from now on. Finished trials stay valid,
  // so the objective must be implicit, which stops no run, and must need no slice of the jobs.
  void add_objective(Objective objective);
  [[nodiscard]] std::vector<Measurement> measure(const std::vector<TrialSeries>& series);
  [[nodiscard]] Measurement measure(const TrialSeries& series);

  // For the progress: about how many trials will follow those of the next call of measure().
  void expect(int trials) { expected_ = trials; }

  // How many different trials have been asked for, and how many of them were stopped early.
  [[nodiscard]] int trials() const { return static_cast<int>(results_.size()); }
  [[nodiscard]] int stopped() const;

 private:
  struct Task {
    std::string key;
    const CompiledScenario* compiled;
    Trial trial;
  };

  [[nodiscard]] bool reuse_result(const Task& task);
  void perform_all(std::span<const Task> tasks);
  [[nodiscard]] TrialRecords perform_own(std::span<const Task> tasks, std::size_t waiting) const;

  TrialRunnerOptions options_;
  std::vector<Objective> added_objectives_;
  std::map<std::string, TrialResult> results_;
  std::map<std::string, std::weak_ptr<const CompiledScenario>> compiled_cache_;
  // Keeps the latest compiled scenarios alive. Those from a dump or a trace are too large to keep
  // them all.
  std::deque<std::shared_ptr<const CompiledScenario>> recent_;
  bool checked_finished_ = false;
  double performed_ = 0;
  int expected_ = 0;
};

}  // namespace muster
