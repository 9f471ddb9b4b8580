#include "sim/work/stages/task_scheduler.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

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

int TaskScheduler::fetch_failures() const {
  int most = 0;
  for (const ActiveStage& active : active_) most = std::max(most, active.fetch_failures);
  return most;
}

Millis TaskScheduler::release_time(Executor executor,
                                   const ExecutorRequestPolicy::Dynamic& rules) const {
  const auto unfinished = std::ranges::find(active_, false, &ActiveStage::completed_before);
  return executors_.release_time(
      executor, unfinished == active_.end() ? next_stage_ : unfinished->stage, rules);
}

void TaskScheduler::move_to(Millis time) {
  now_ = time;
  const std::size_t were_free = free_slots_.size();
  while (!running_.empty() && running_.front().end == now_) finish_first();
  if (gap_ends_ == now_) submit_stages();
  launch();
  // The slots that were freed last are taken first, so any that are left lie at the end.
  for (std::size_t slot = were_free; slot < free_slots_.size(); ++slot)
    idle_changes_ += executors_.is_idle(free_slots_[slot]) ? 1 : 0;
}

void TaskScheduler::run_until(std::int64_t work, Millis limit) {
  for (std::int64_t done = work_done(); done < work && now_ < limit && !complete_;) {
    const auto pace = std::ssize(running_);
    const Millis time =
        std::min({next_time(), limit, pace == 0 ? kNever : now_ + (work - done + pace - 1) / pace});
    if (time == kNever) return;
    done += (time - now_) * pace;
    move_to(time);
  }
}

void TaskScheduler::reset_clock(Millis time) {
  const Millis by = time - std::exchange(now_, time);
  for (Running& each : running_) each.end += by;
  if (gap_ends_ != kNever) gap_ends_ += by;
  executors_.shift_clock(by);
}

void TaskScheduler::finish_first() {
  std::ranges::pop_heap(running_, std::less());
  const Running done = running_.back();
  running_.pop_back();
  executors_.task_ended(done.executor, now_);
  if (!executors_.is_gone(done.executor)) free_slots_.push_back(done.executor);
  finished_work_ += done.task.time;
  const auto active = find(done.stage);
  backlog_ -= backlog_of(*active);
  --active->running;
  --active->unfinished;
  backlog_ += backlog_of(*active);
  if (active->unfinished > 0) return;
  active_.erase(active);
  ++idle_changes_;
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
    resubmit_parents(next_stage_ - 1);
    interleave_free_slots();
    ++idle_changes_;
  }
  count_backlog();
}

void TaskScheduler::resubmit_parents(std::size_t stage) {
  for (std::vector<std::size_t> readers = {stage}; !missing_.empty() && !readers.empty();) {
    const std::size_t reader = readers.back();
    readers.pop_back();
    for (const std::size_t read : graph_->stages[reader].reads) {
      auto missing = missing_.extract(read);
      if (!missing) continue;
      const auto tasks = std::ssize(missing.mapped());
      active_.insert(
          std::ranges::lower_bound(active_, read, {}, &ActiveStage::stage),
          {read, graph_->stages[read].end_task, tasks, std::move(missing.mapped()), true});
      readers.push_back(read);
    }
  }
}

std::int64_t TaskScheduler::backlog_of(const ActiveStage& active) const {
  if (active.blocked) return active.running;
  return std::min<std::int64_t>(active.unfinished, graph_->stages[active.stage].width);
}

void TaskScheduler::count_backlog() {
  backlog_ = 0;
  for (ActiveStage& active : active_) {
    active.blocked = std::ranges::any_of(graph_->stages[active.stage].reads, [&](std::size_t read) {
      return find(read) != active_.end();
    });
    backlog_ += backlog_of(active);
  }
}

// A driver offers one task to each executor in turn, so a narrow stage is spread over many.
void TaskScheduler::interleave_free_slots() {
  std::vector<int> turns(lost_.size());
  std::vector<std::pair<int, Executor>> slots;
  slots.reserve(free_slots_.size());
  for (const Executor executor : free_slots_) slots.emplace_back(turns[executor]++, executor);
  std::ranges::sort(slots, std::greater());
  std::ranges::transform(slots, free_slots_.begin(), &std::pair<int, Executor>::second);
}

void TaskScheduler::launch() {
  if (!started_) return;
  for (ActiveStage& active : active_) {
    const StageGraph::Stage& stage = graph_->stages[active.stage];
    for (; !free_slots_.empty() && !active.blocked && has_waiting_tasks(active) &&
           active.running < stage.width;
         free_slots_.pop_back()) {
      Task task{};
      if (active.reruns.empty()) {
        task = {active.next_task, scaled(graph_->task_times[active.next_task])};
        ++active.next_task;
      } else {
        task = active.reruns.back();
        active.reruns.pop_back();
      }
      ++active.running;
      ran_on_[task.index] = free_slots_.back();
      executors_.task_started(free_slots_.back(), stage);
      running_.push_back({now_ + task.time, task, active.stage, free_slots_.back()});
      std::ranges::push_heap(running_, std::less());
    }
    if (free_slots_.empty()) return;
  }
}

void TaskScheduler::start() {
  started_ = true;
  interleave_free_slots();
  launch();
}

TaskScheduler::Executor TaskScheduler::add(int slots) {
  const Executor executor = executors_.add(now_);
  lost_.push_back(false);
  free_slots_.insert(free_slots_.end(), slots, executor);
  launch();
  return executor;
}

void TaskScheduler::remove(Executor executor, Millis grace, Output output) {
  executors_.remove(executor);
  std::erase(free_slots_, executor);
  const auto is_cut_short = [&](const Running& each) {
    return each.executor == executor && each.end > now_ + grace;
  };
  for (const Running& each : running_) {
    if (!is_cut_short(each)) continue;
    const auto active = find(each.stage);
    active->reruns.push_back(each.task);
    --active->running;
  }
  std::erase_if(running_, is_cut_short);
  std::ranges::make_heap(running_, std::less());
  lost_[executor] =
      output == Output::kLost || (output == Output::kMigrates && !migrate_output(executor));
  find_lost_output();
  launch();
}

bool TaskScheduler::migrate_output(Executor executor) {
  const std::vector<Executor> peers = executors_.live();
  if (peers.empty()) return false;
  for (std::size_t task = 0; task < ran_on_.size(); ++task) {
    if (ran_on_[task] == executor) ran_on_[task] = peers[task % peers.size()];
  }
  for (const Executor peer : peers) executors_.migrate(executor, peer);
  return true;
}

// A copy that ran ahead may have written to `ran_on_` for tasks that are not done.
std::vector<TaskScheduler::Task> TaskScheduler::take_lost_output(std::size_t stage) {
  std::size_t end = graph_->stages[stage].end_task;
  if (const auto active = find(stage); active != active_.end()) {
    end = active->next_task;
    for (const Task& task : active->reruns) ran_on_[task.index] = kNoExecutor;
  } else if (const auto missing = missing_.find(stage); missing != missing_.end()) {
    for (const Task& task : missing->second) ran_on_[task.index] = kNoExecutor;
  }
  std::vector<Task> tasks;
  for (std::size_t task = graph_->stages[stage].first_task; task < end; ++task) {
    if (ran_on_[task] == kNoExecutor || !lost_[ran_on_[task]]) continue;
    tasks.push_back({task, scaled(graph_->task_times[task])});
    finished_work_ -= tasks.back().time;
  }
  return tasks;
}

// Goes from the last stage to the first, because a stage that is rerun needs its inputs again. A
// task reads its input as it starts, so those that already run are not disturbed.
void TaskScheduler::find_lost_output() {
  std::vector<bool> needed(next_stage_);
  std::vector<std::size_t> readers;
  for (std::size_t index = next_stage_; index-- > 0;) {
    const StageGraph::Stage& stage = graph_->stages[index];
    const auto active = find(index);
    if (active != active_.end()) {
      const std::vector<Task> tasks =
          stage.writes_shuffle ? take_lost_output(index) : std::vector<Task>();
      active->unfinished += std::ssize(tasks);
      append_to(active->reruns, tasks);
      if (!has_waiting_tasks(*active)) continue;
      readers.push_back(index);
    } else {
      if (needed[index] || stage.last_reader >= next_stage_) {
        if (const auto tasks = take_lost_output(index); !tasks.empty())
          append_to(missing_[index], tasks);
      }
      if (!missing_.contains(index)) continue;
    }
    for (const std::size_t read : stage.reads) needed[read] = true;
  }
  for (const std::size_t reader : readers) {
    const auto is_missing = [&](std::size_t read) { return missing_.contains(read); };
    ActiveStage& active = *find(reader);
    if (!active.blocked && std::ranges::any_of(graph_->stages[reader].reads, is_missing))
      ++active.fetch_failures;
  }
  for (const std::size_t reader : readers) resubmit_parents(reader);
  count_backlog();
}

}  // namespace muster
