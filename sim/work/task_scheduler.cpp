#include "sim/work/task_scheduler.hpp"

#include <algorithm>
#include <cmath>

#include "base/maps.hpp"

namespace muster {

TaskScheduler::TaskScheduler(const StageGraph& graph, std::span<Executor> ran_on, double time_scale,
                             Millis now)
    : graph_(&graph), ran_on_(ran_on), time_scale_(time_scale), now_(now) {
  submit_stages();
}

Millis TaskScheduler::scaled(Millis time) const {
  if (time_scale_ == 1) return time;
  return std::llround(std::min(static_cast<double>(time) * time_scale_, double{kLongestDuration}));
}

std::vector<TaskScheduler::ActiveStage>::iterator TaskScheduler::find(std::size_t stage) {
  return std::ranges::find(active_, stage, &ActiveStage::stage);
}

bool TaskScheduler::has_waiting_tasks(const ActiveStage& active) const {
  return !active.reruns.empty() || active.next_task < graph_->stages[active.stage].end_task;
}

Millis TaskScheduler::next_time() const {
  return std::min(gap_ends_, running_.empty() ? kNever : running_.front().end);
}

std::int64_t TaskScheduler::work_done() const {
  std::int64_t work = finished_work_;
  for (const Running& each : running_) work += each.task.time - (each.end - now_);
  return work;
}

std::int64_t TaskScheduler::work_needed() const {
  std::int64_t work = 0;
  for (const Millis time : graph_->task_times) work += scaled(time);
  return work;
}

bool TaskScheduler::is_busy(Executor executor) const {
  return std::ranges::find(running_, executor, &Running::executor) != running_.end();
}

void TaskScheduler::move_to(Millis time) {
  now_ = time;
  while (!running_.empty() && running_.front().end == now_) finish_first();
  if (gap_ends_ == now_) submit_stages();
  launch();
}

void TaskScheduler::finish_first() {
  std::ranges::pop_heap(running_, std::less());
  const Running done = running_.back();
  running_.pop_back();
  free_slots_.push_back(done.executor);
  finished_work_ += done.task.time;
  const auto active = find(done.stage);
  backlog_ -= active->blocked ? 0 : 1;
  if (--active->unfinished > 0) return;
  active_.erase(active);
  submit_stages();
}

void TaskScheduler::submit_stages() {
  const std::vector<StageGraph::Stage>& stages = graph_->stages;
  while (!complete_) {
    const bool last = next_stage_ == stages.size();
    const std::size_t awaits = last ? stages.size() : stages[next_stage_].awaits;
    const auto holds_back = [&](const ActiveStage& each) {
      return !each.completed_before && stages[each.stage].rank < awaits;
    };
    if (std::ranges::any_of(active_, holds_back)) break;
    if (gap_ends_ == kNever)
      gap_ends_ = now_ + scaled(last ? graph_->gap_at_end : stages[next_stage_].gap_before);
    if (gap_ends_ > now_) break;
    gap_ends_ = kNever;
    complete_ = last;
    if (last) break;
    const StageGraph::Stage& stage = stages[next_stage_];
    active_.push_back({next_stage_++, stage.first_task,
                       static_cast<std::int64_t>(stage.end_task - stage.first_task)});
  }
  count_backlog();
}

void TaskScheduler::count_backlog() {
  backlog_ = 0;
  for (ActiveStage& active : active_) {
    active.blocked = std::ranges::any_of(graph_->stages[active.stage].reads, [&](std::size_t read) {
      return find(read) != active_.end();
    });
    backlog_ += active.blocked ? 0 : active.unfinished;
  }
}

void TaskScheduler::launch() {
  if (!started_) return;
  for (ActiveStage& active : active_) {
    for (; !free_slots_.empty() && !active.blocked && has_waiting_tasks(active);
         free_slots_.pop_back()) {
      Task task{};
      if (active.reruns.empty()) {
        task = {active.next_task, scaled(graph_->task_times[active.next_task])};
        ++active.next_task;
      } else {
        task = active.reruns.back();
        active.reruns.pop_back();
      }
      ran_on_[task.index] = free_slots_.back();
      running_.push_back({now_ + task.time, task, active.stage, free_slots_.back()});
      std::ranges::push_heap(running_, std::less());
    }
    if (free_slots_.empty()) return;
  }
}

void TaskScheduler::start() {
  started_ = true;
  launch();
}

void TaskScheduler::add(Executor executor, int slots) {
  free_slots_.insert(free_slots_.end(), slots, executor);
  launch();
}

void TaskScheduler::remove(Executor executor, bool keeps_work) {
  std::erase(free_slots_, executor);
  for (const Running& each : running_) {
    if (each.executor != executor) continue;
    const Millis left = keeps_work ? each.end - now_ : each.task.time;
    finished_work_ += each.task.time - left;
    find(each.stage)->reruns.push_back({each.task.index, left});
  }
  std::erase_if(running_, [&](const Running& each) { return each.executor == executor; });
  std::ranges::make_heap(running_, std::less());
}

std::vector<TaskScheduler::Task> TaskScheduler::lost_output(std::size_t stage,
                                                            const std::vector<bool>& lost) {
  std::size_t end = graph_->stages[stage].end_task;
  if (const auto active = find(stage); active != active_.end()) {
    end = active->next_task;
    for (const Task& task : active->reruns) ran_on_[task.index] = kNoExecutor;
  }
  std::vector<Task> tasks;
  for (std::size_t task = graph_->stages[stage].first_task; task < end; ++task) {
    if (ran_on_[task] != kNoExecutor && lost[ran_on_[task]])
      tasks.push_back({task, scaled(graph_->task_times[task])});
  }
  return tasks;
}

// Goes from the last stage to the first, because a stage that is rerun needs its inputs again.
void TaskScheduler::recompute(const std::vector<bool>& lost) {
  std::vector<bool> needed(next_stage_);
  for (std::size_t index = next_stage_; index-- > 0;) {
    const StageGraph::Stage& stage = graph_->stages[index];
    std::vector<Task> tasks;
    if (needed[index] || stage.last_reader >= next_stage_) tasks = lost_output(index, lost);
    auto active = std::ranges::lower_bound(active_, index, {}, &ActiveStage::stage);
    if (active == active_.end() || active->stage != index) {
      if (tasks.empty()) continue;
      active = active_.insert(active, {index, stage.end_task, 0, {}, true});
    }
    for (const Task& task : tasks) finished_work_ -= task.time;
    active->unfinished += std::ssize(tasks);
    append_to(active->reruns, tasks);
    if (!has_waiting_tasks(*active)) continue;
    for (const std::size_t read : stage.reads) needed[read] = true;
  }
  count_backlog();
  launch();
}

}  // namespace muster
