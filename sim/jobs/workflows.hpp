#pragma once

#include <deque>
#include <map>
#include <vector>

#include "sim/jobs/job_controller.hpp"

namespace muster {

// Submits each task of a workflow once those before it have succeeded.
//
// A workflow is known by the workload of its first task, and the others follow that one.
class Workflows final : public Observer {
 public:
  Workflows(World& world, JobController& jobs) : world_(&world), jobs_(&jobs) {}

  void submit(std::size_t first_task, std::int64_t number);
  void observe(Millis now, const Event& event) override;
  // Answers EventKind::kWorkflowStep.
  void advance();
  // Ends every run that is under way.
  void close();

 private:
  // The first task, and the run's number.
  using Key = std::pair<std::size_t, std::int64_t>;

  struct Task {
    // Of those that it comes after, how many have yet to succeed, and the last that did.
    std::size_t awaited = 0;
    std::optional<std::size_t> released_by;
    // See Job::earliest_start.
    Millis earliest_start = 0;
    std::optional<JobId> held_job;
  };

  struct Run {
    Millis submitted = 0;
    // By maxConcurrent. Its first tasks are jobs meanwhile, so that the time counts as their wait.
    bool is_held = false;
    std::vector<Task> tasks;
    std::size_t under_way = 0;
    std::size_t succeeded = 0;
  };

  // A workflow's runs under its maxConcurrent.
  struct Gate {
    int active = 0;
    std::deque<Key> held;
  };

  struct Ending {
    Key run;
    std::size_t task;
    bool succeeded;
    Millis earliest_end;
  };

  [[nodiscard]] const WorkflowTask& task_of(std::size_t workload) const {
    return *world_->scenario().workloads[workload].task;
  }
  void release_next_run(Gate& gate);
  void submit_task(const Key& key, std::size_t task);
  void follow_up(const Ending& ending);
  void report(const Key& key, std::optional<std::size_t> last_task);

  World* world_;
  JobController* jobs_;
  std::map<Key, Run> runs_;
  std::map<std::size_t, Gate> gates_;
  std::vector<Ending> endings_;
};

}  // namespace muster
