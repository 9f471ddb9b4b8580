#include "sim/work/stage_replay.hpp"

#include <algorithm>
#include <cmath>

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

StageReplay::StageReplay(const JobTemplate& job_template, Millis runtime, Millis now)
    : job_template_(&job_template),
      ran_on_(job_template.stages->task_times.size(), TaskScheduler::kNoExecutor),
      tasks_(*job_template.stages, ran_on_, time_scale_of(*job_template.stages, runtime), now) {}

int StageReplay::demand_of(const TaskScheduler& tasks) const {
  const auto& dynamic = job_template_->allocation->dynamic;
  if (!dynamic) return 1;
  const std::int64_t wanted =
      (tasks.backlog() + job_template_->task_slots - 1) / job_template_->task_slots;
  return static_cast<int>(
      std::min(static_cast<double>(wanted), std::ceil(dynamic->most / dynamic->ratio)));
}

Millis StageReplay::next_milestone() {
  if (tasks_.complete()) return tasks_.now();
  if (tasks_.next_time() == kNever) return kNever;
  if (lookahead_) return lookahead_->now();
  lookahead_ = tasks_;
  const int present = demand();
  for (int steps = 0; steps < kMostStepsAhead && !lookahead_->complete() &&
                      lookahead_->next_time() != kNever && demand_of(*lookahead_) == present;
       ++steps) {
    lookahead_->move_to(lookahead_->next_time());
  }
  return lookahead_->now();
}

void StageReplay::advance_to(Millis now) {
  if (lookahead_ && lookahead_->now() == now) tasks_ = std::move(*lookahead_);
  lookahead_.reset();
  while (tasks_.next_time() <= now) tasks_.move_to(tasks_.next_time());
  tasks_.move_to(now);
}

void StageReplay::begin_work(Millis now) {
  advance_to(now);
  tasks_.start();
}

void StageReplay::add_executor(Millis now, PodId pod) {
  const auto executor = static_cast<TaskScheduler::Executor>(lost_.size());
  if (!executors_.try_emplace(pod, executor).second) return;
  advance_to(now);
  lost_.push_back(false);
  tasks_.add(executor, job_template_->task_slots);
}

bool StageReplay::is_idle(Millis now, PodId pod) {
  advance_to(now);
  const auto executor = executors_.find(pod);
  return executor == executors_.end() || !tasks_.is_busy(executor->second);
}

double StageReplay::share_done(Millis now) {
  advance_to(now);
  if (tasks_.complete()) return 1;
  return static_cast<double>(tasks_.work_done()) /
         static_cast<double>(std::max<std::int64_t>(1, tasks_.work_needed()));
}

Millis StageReplay::remove_executor(Millis now, PodId pod, bool keeps_work) {
  const auto entry = executors_.extract(pod);
  if (!entry) return 0;
  advance_to(now);
  const std::int64_t before = tasks_.work_done();
  tasks_.remove(entry.mapped(), keeps_work);
  lost_[entry.mapped()] = !keeps_work;
  tasks_.recompute(lost_);
  return at_full_size(before - tasks_.work_done());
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
