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
  // Of them all together.
  int threads = 1;
  // Gives each process what every one of them has done.
  std::function<TrialRecords(TrialRecords)> pool = std::identity();
};

struct TrialRunnerOptions {
  std::function<Scenario(const Change&)> derive;
  // 0: every core.
  int threads = 0;
  // Trials that were finished earlier, and need not be run again.
  TrialRecords finished;
  // Called if the first of those to be used comes out differently now. It should throw.
  std::function<void()> stale;
  // Told of each trial that has been run, and given the share of the work that is done. Calls come
  // from any thread, but one at a time.
  std::function<void(const std::string& key, const std::string& result)> keep;
  std::function<void(double)> progress;
  MpiGroup mpi_group;
};

// Runs of one change, on consecutive seeds.
struct TrialSeries {
  Change change;
  std::uint64_t seed = 1;
  int runs = 1;
  // In its first few runs. After those, a rare bad run would weigh more than all the good ones.
  bool may_stop = false;
  // In its first run.
  bool lists_jobs = false;
};

struct Measurement {
  std::shared_ptr<const CompiledScenario> compiled;
  // Of the runs that were not stopped.
  Summary summary;
  // In order of seed. They live as long as the lab.
  std::vector<const TrialResult*> trials;
};

// Performs trials, each only once. What it returns depends on what is asked alone: not on threads,
// processes, or what was finished earlier.
class TrialRunner {
 public:
  explicit TrialRunner(TrialRunnerOptions options);

  // Throws InputError for a change that cannot be run, or whose objectives name nothing.
  [[nodiscard]] std::shared_ptr<const CompiledScenario> compiled(const Change& change);
  [[nodiscard]] bool can_run(const Change& change);
  // Gives every later blueprint this objective too. Finished trials stay valid, so it must be
  // implicit, which stops no run, and must need no slice of the jobs.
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

  [[nodiscard]] bool eviction(const Task& task);
  void perform_all(std::span<const Task> tasks);
  [[nodiscard]] TrialRecords perform_own(std::span<const Task> tasks, std::size_t waiting) const;

  TrialRunnerOptions options_;
  std::vector<Objective> added_objectives_;
  std::map<std::string, TrialResult> results_;
  std::map<std::string, std::weak_ptr<const CompiledScenario>> compiled_cache_;
  // Keeps the latest alive. One from a dump or a trace is too large to keep them all.
  std::deque<std::shared_ptr<const CompiledScenario>> recent_;
  bool checked_finished_ = false;
  double performed_ = 0;
  int expected_ = 0;
};

}  // namespace muster
