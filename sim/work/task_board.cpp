#include "sim/work/task_board.hpp"

#include <algorithm>
#include <cmath>

#include "base/maps.hpp"

namespace muster {

TaskBoard::TaskBoard(const StageGraph& graph, std::span<Executor> ran_on, double stretch,
                     Millis now)
    : graph_(&graph), ran_on_(ran_on), stretch_(stretch), now_(now) {
  submit_stages();
}

Millis TaskBoard::stretched(Millis time) const {
  if (stretch_ == 1) return time;
  return std::llround(std::min(static_cast<double>(time) * stretch_, double{kLongestDuration}));
}

std::vector<TaskBoard::Active>::iterator TaskBoard::find(std::size_t stage) {
  return std::ranges::find(active_, stage, &Active::stage);
}

bool TaskBoard::has_waiting_tasks(const Active& active) const {
  return !active.again.empty() || active.next_task < graph_->stages[active.stage].end_task;
}

Millis TaskBoard::next_time() const {
  return std::min(gap_ends_, running_.empty() ? kNever : running_.front().end);
}

std::int64_t TaskBoard::work_done() const {
  std::int64_t work = finished_work_;
  for (const Running& each : running_) work += each.task.time - (each.end - now_);
  return work;
}

std::int64_t TaskBoard::work_needed() const {
  std::int64_t work = 0;
  for (const Millis time : graph_->task_times) work += stretched(time);
  return work;
}

bool TaskBoard::is_busy(Executor executor) const {
  return std::ranges::find(running_, executor, &Running::executor) != running_.end();
}

void TaskBoard::move_to(Millis time) {
  now_ = time;
  while (!running_.empty() && running_.front().end == now_) finish_first();
  if (gap_ends_ == now_) submit_stages();
  launch();
}

void TaskBoard::finish_first() {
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

void TaskBoard::submit_stages() {
  const std::vector<StageGraph::Stage>& stages = graph_->stages;
  while (!complete_) {
    const bool last = next_stage_ == stages.size();
    const std::size_t awaits = last ? stages.size() : stages[next_stage_].awaits;
    const auto holds_back = [&](const Active& each) {
      return !each.completed_before && stages[each.stage].rank < awaits;
    };
    if (std::ranges::any_of(active_, holds_back)) break;
    if (gap_ends_ == kNever)
      gap_ends_ = now_ + stretched(last ? graph_->gap_at_end : stages[next_stage_].gap_before);
    if (gap_ends_ > now_) break;
    gap_ends_ = kNever;
    complete_ = last;
    if (last) break;
    const StageGraph::Stage& stage = stages[next_stage_];
    active_.push_back({next_stage_++, stage.first_task,
                       static_cast<std::int64_t>(stage.end_task - stage.first_task)});
  }
  take_stock();
}

void TaskBoard::take_stock() {
  backlog_ = 0;
  for (Active& active : active_) {
    active.blocked = std::ranges::any_of(graph_->stages[active.stage].reads, [&](std::size_t read) {
      return find(read) != active_.end();
    });
    backlog_ += active.blocked ? 0 : active.unfinished;
  }
}

void TaskBoard::launch() {
  if (!open_) return;
  for (Active& active : active_) {
    for (; !free_slots_.empty() && !active.blocked && has_waiting_tasks(active);
         free_slots_.pop_back()) {
      Task task{};
      if (active.again.empty()) {
        task = {active.next_task, stretched(graph_->task_times[active.next_task])};
        ++active.next_task;
      } else {
        task = active.again.back();
        active.again.pop_back();
      }
      ran_on_[task.index] = free_slots_.back();
      running_.push_back({now_ + task.time, task, active.stage, free_slots_.back()});
      std::ranges::push_heap(running_, std::less());
    }
    if (free_slots_.empty()) return;
  }
}

void TaskBoard::open() {
  open_ = true;
  launch();
}

void TaskBoard::add(Executor executor, int slots) {
  free_slots_.insert(free_slots_.end(), slots, executor);
  launch();
}

void TaskBoard::remove(Executor executor, bool keeps_work) {
  std::erase(free_slots_, executor);
  for (const Running& each : running_) {
    if (each.executor != executor) continue;
    const Millis left = keeps_work ? each.end - now_ : each.task.time;
    finished_work_ += each.task.time - left;
    find(each.stage)->again.push_back({each.task.index, left});
  }
  std::erase_if(running_, [&](const Running& each) { return each.executor == executor; });
  std::ranges::make_heap(running_, std::less());
}

std::vector<TaskBoard::Task> TaskBoard::lost_output(std::size_t stage,
                                                    const std::vector<bool>& lost) {
  std::size_t end = graph_->stages[stage].end_task;
  if (const auto active = find(stage); active != active_.end()) {
    end = active->next_task;
    for (const Task& task : active->again) ran_on_[task.index] = kNobody;
  }
  std::vector<Task> tasks;
  for (std::size_t task = graph_->stages[stage].first_task; task < end; ++task) {
    if (ran_on_[task] != kNobody && lost[ran_on_[task]])
      tasks.push_back({task, stretched(graph_->task_times[task])});
  }
  return tasks;
}

// From the last stage back, as one that runs again needs its own inputs again.
void TaskBoard::recompute(const std::vector<bool>& lost) {
  std::vector<bool> needed(next_stage_);
  for (std::size_t index = next_stage_; index-- > 0;) {
    const StageGraph::Stage& stage = graph_->stages[index];
    std::vector<Task> tasks;
    if (needed[index] || stage.last_reader >= next_stage_) tasks = lost_output(index, lost);
    auto active = std::ranges::lower_bound(active_, index, {}, &Active::stage);
    if (active == active_.end() || active->stage != index) {
      if (tasks.empty()) continue;
      active = active_.insert(active, {index, stage.end_task, 0, {}, true});
    }
    for (const Task& task : tasks) finished_work_ -= task.time;
    active->unfinished += std::ssize(tasks);
    append_to(active->again, tasks);
    if (!has_waiting_tasks(*active)) continue;
    for (const std::size_t read : stage.reads) needed[read] = true;
  }
  take_stock();
  launch();
}

}  // namespace muster
