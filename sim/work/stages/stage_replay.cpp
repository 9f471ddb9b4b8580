#include "sim/work/stages/stage_replay.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace muster {
namespace {

// Limits how much look-ahead is wasted when the executors change.
constexpr int kMostStepsAhead = 1024;

double time_scale_of(const StageGraph& graph, Millis runtime) {
  return runtime == graph.recorded_time
             ? 1
             : static_cast<double>(runtime) /
                   static_cast<double>(std::max<Millis>(1, graph.recorded_time));
}

}  // namespace

StageReplay::StageReplay(const JobTemplate& job_template, std::shared_ptr<const StageGraph> graph,
                         Millis runtime, Millis now)
    : job_template_(&job_template),
      graph_(std::move(graph)),
      ran_on_(graph_->task_times.size(), TaskScheduler::kNoExecutor),
      tasks_(*graph_, ran_on_, time_scale_of(*graph_, runtime), now) {}

int StageReplay::demand_of(const TaskScheduler& tasks) const {
  const auto& dynamic = job_template_->allocation->dynamic;
  if (!dynamic) return 1;
  const std::int64_t wanted =
      (tasks.backlog() + job_template_->task_slots - 1) / job_template_->task_slots;
  return static_cast<int>(
      std::min(static_cast<double>(wanted), std::ceil(dynamic->most / dynamic->ratio)));
}

Millis StageReplay::next_milestone() {
  if (paused_) return kNever;
  if (tasks_.complete()) return tasks_.now();
  if (tasks_.next_time() == kNever) return kNever;
  if (lookahead_) return lookahead_->now();
  lookahead_ = tasks_;
  const int present = demand();
  const auto concerns_allocation = [&] {
    return job_template_->allocation->dynamic &&
           (lookahead_->idle_changes() != tasks_.idle_changes() ||
            demand_of(*lookahead_) != present);
  };
  for (int steps = 0; steps < kMostStepsAhead && !lookahead_->complete() &&
                      lookahead_->next_time() != kNever && !concerns_allocation();
       ++steps) {
    lookahead_->move_to(lookahead_->next_time());
  }
  return lookahead_->now();
}

void StageReplay::advance_to(Millis now) {
  if (paused_) tasks_.reset_clock(now);
  if (lookahead_ && lookahead_->now() <= now) {
    tasks_ = std::move(*lookahead_);
    lookahead_.reset();
  }
  while (tasks_.next_time() <= now) tasks_.move_to(tasks_.next_time());
  tasks_.move_to(now);
}

TaskScheduler& StageReplay::tasks_to_change(Millis now) {
  advance_to(now);
  lookahead_.reset();
  return tasks_;
}

void StageReplay::begin_work(Millis now) { tasks_to_change(now).start(); }

void StageReplay::set_paused(Millis now, bool paused) {
  if (paused == paused_) return;
  tasks_to_change(now);
  paused_ = paused;
}

void StageReplay::catch_up(double share, std::span<const WorkerTime> executors, Millis now) {
  const auto work = static_cast<std::int64_t>(share * static_cast<double>(tasks_.work_needed()));
  tasks_.start();
  for (const auto& [pod, started] : executors) {
    tasks_.run_until(work, started);
    executors_[pod] = tasks_.add(job_template_->task_slots);
  }
  tasks_.run_until(work, kNever);
  tasks_.reset_clock(now);
}

void StageReplay::add_executor(Millis now, PodId pod) {
  if (!executors_.contains(pod))
    executors_[pod] = tasks_to_change(now).add(job_template_->task_slots);
}

std::vector<WorkerTime> StageReplay::release_times(Millis now) {
  advance_to(now);
  std::vector<WorkerTime> times;
  for (const auto& [pod, executor] : executors_) {
    const Millis time = tasks_.release_time(executor, *job_template_->allocation->dynamic);
    if (time != kNever) times.push_back({pod, time});
  }
  return times;
}

// Output that a stage may still read is with a shuffle service, or else the executor is kept.
void StageReplay::release_executor(Millis now, PodId pod) {
  tasks_to_change(now).remove(executors_.extract(pod).mapped(), 0,
                              TaskScheduler::Output::kStaysReadable);
}

double StageReplay::share_done(Millis now) {
  advance_to(now);
  if (tasks_.complete()) return 1;
  return static_cast<double>(tasks_.work_done()) /
         static_cast<double>(std::max<std::int64_t>(1, tasks_.work_needed()));
}

StageReplay::Loss StageReplay::lose_executor(Millis now, PodId pod, Millis grace) {
  const auto entry = executors_.extract(pod);
  if (!entry) return {};
  const ShuffleRules& shuffle = job_template_->shuffle;
  const bool is_decommissioned = job_template_->hands_over_in(grace);
  TaskScheduler& tasks = tasks_to_change(now);
  const std::int64_t before = tasks.work_done();
  using enum TaskScheduler::Output;
  TaskScheduler::Output output = is_decommissioned ? kMigrates : kLost;
  if (shuffle.is_remote || (is_decommissioned && shuffle.has_fallback_storage))
    output = kStaysReadable;
  tasks.remove(entry.mapped(), is_decommissioned ? grace : 0, output);
  return {at_full_size(before - tasks.work_done()),
          tasks.fetch_failures() >= shuffle.most_fetch_failures};
}

Millis StageReplay::abandon(Millis now) {
  advance_to(now);
  return at_full_size(tasks_.work_done());
}

Millis StageReplay::at_full_size(std::int64_t work) const {
  const std::int64_t slots = std::int64_t{job_template_->task_slots} * job_template_->full_size();
  return (work + slots / 2) / slots;
}

}  // namespace muster
