#include "sim/jobs/submission/workflows.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace muster {

void Workflows::submit(std::size_t first_task, std::int64_t number) {
  Run& run = runs_[{first_task, number}] = {.submitted = world_->now};
  for (std::size_t task = 0; task < task_of(first_task).tasks; ++task)
    run.tasks.push_back(
        {.awaited = task_of(first_task + task).awaits, .earliest_start = world_->now});
  run.is_held =
      !limits_[first_task].acquire({first_task, number}, task_of(first_task).whole.max_concurrent);
  for (std::size_t task = 0; task < run.tasks.size(); ++task) {
    if (run.tasks[task].awaited == 0) submit_task({first_task, number}, task);
  }
}

void Workflows::release_next_run(std::size_t first_task) {
  // A held run may have timed out.
  const auto next =
      limits_[first_task].release([&](const Key& key) { return runs_.contains(key); });
  if (!next) return;
  Run& run = runs_[*next];
  run.is_held = false;
  for (Task& task : run.tasks) {
    if (task.held_job) jobs_->release(*std::exchange(task.held_job, std::nullopt));
  }
}

void Workflows::submit_task(const Key& key, std::size_t task) {
  const auto [first_task, number] = key;
  Run& run = runs_[key];
  const JobPlan& plan = world_->compiled->plan(first_task + task, 0);
  RandomStream random = world_->runtimes_of(*plan.workload).branch(number);
  const Millis runtime = draw(*plan.workload->policy.runtime, random);
  ++run.under_way;
  if (run.is_held) {
    run.tasks[task].held_job = jobs_->hold(plan, number, runtime);
    return;
  }
  jobs_->submit(plan, number, runtime,
                JobIntake::WorkflowRun{run.submitted, run.tasks[task].earliest_start});
}

// JobController has not finished with the job yet, so the next tasks are submitted in a separate
// event.
void Workflows::observe(Millis now, const Event& event) {
  const auto* ended = std::get_if<event::JobEnded>(&event);
  if (ended == nullptr || !ended->job.plan->workload->task) return;
  const Job& job = ended->job;
  const std::size_t task = job.plan->workload->task->position;
  const Key key{job.plan->workload_index - task, job.number};
  if (!runs_.contains(key)) return;
  runs_[key].tasks[task].held_job.reset();
  if (endings_.empty()) world_->events.schedule(now, EventKind::kWorkflowStep, 0);
  endings_.push_back({key, task, job.result == JobResult::kSucceeded,
                      job.earliest_start + std::llround(ended->work.needed)});
}

void Workflows::advance() {
  for (const Ending& ending : std::exchange(endings_, {})) task_ended(ending);
}

// Tasks that do not depend on a failed one still run.
void Workflows::task_ended(const Ending& ending) {
  const std::size_t first_task = ending.run.first;
  Run& run = runs_[ending.run];
  --run.under_way;
  if (ending.succeeded) {
    ++run.succeeded;
    for (const std::size_t next : task_of(first_task + ending.task).followers) {
      Task& follower = run.tasks[next];
      follower.released_by = ending.task;
      follower.earliest_start = std::max(follower.earliest_start, ending.earliest_end);
      if (--follower.awaited == 0) submit_task(ending.run, next);
    }
  }
  if (run.under_way > 0) return;
  report(ending.run, run.succeeded == run.tasks.size() ? std::optional(ending.task) : std::nullopt);
  const bool had_permit = !run.is_held;
  runs_.erase(ending.run);
  if (had_permit) release_next_run(first_task);
}

void Workflows::report(const Key& key, std::optional<std::size_t> last_task) {
  const Run& run = runs_[key];
  std::vector<std::size_t> path;
  for (auto task = last_task; task; task = run.tasks[*task].released_by)
    path.push_back(key.first + *task);
  std::ranges::reverse(path);
  world_->publish(event::WorkflowEnded{key.first, key.second, run.submitted, path});
}

void Workflows::close() {
  for (const auto& [key, run] : runs_) report(key, std::nullopt);
  runs_.clear();
}

}  // namespace muster
