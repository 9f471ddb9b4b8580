#include "sim/work/stage_replay.hpp"

#include <algorithm>
#include <cmath>

namespace muster {
namespace {

// Bounds the work that a change of executors throws away.
constexpr int kMostStepsAhead = 1024;

double stretch_of(const StageGraph& graph, Millis runtime) {
  return runtime == graph.recorded_time
             ? 1
             : static_cast<double>(runtime) /
                   static_cast<double>(std::max<Millis>(1, graph.recorded_time));
}

}  // namespace

StageReplay::StageReplay(const JobTemplate& job_template, Millis runtime, Millis now)
    : job_template_(&job_template),
      ran_on_(job_template.stages->task_times.size(), TaskBoard::kNobody),
      board_(*job_template.stages, ran_on_, stretch_of(*job_template.stages, runtime), now) {}

int StageReplay::demand_of(const TaskBoard& board) const {
  const auto& dynamic = job_template_->allocation->dynamic;
  if (!dynamic) return 1;
  const std::int64_t wanted =
      (board.backlog() + job_template_->task_slots - 1) / job_template_->task_slots;
  return static_cast<int>(
      std::min(static_cast<double>(wanted), std::ceil(dynamic->most / dynamic->ratio)));
}

Millis StageReplay::next_milestone() {
  if (board_.complete()) return board_.now();
  if (board_.next_time() == kNever) return kNever;
  if (ahead_) return ahead_->now();
  ahead_ = board_;
  const int present = demand();
  for (int steps = 0; steps < kMostStepsAhead && !ahead_->complete() &&
                      ahead_->next_time() != kNever && demand_of(*ahead_) == present;
       ++steps) {
    ahead_->move_to(ahead_->next_time());
  }
  return ahead_->now();
}

void StageReplay::reach(Millis now) {
  if (ahead_ && ahead_->now() == now) board_ = std::move(*ahead_);
  ahead_.reset();
  while (board_.next_time() <= now) board_.move_to(board_.next_time());
  board_.move_to(now);
}

void StageReplay::begin_work(Millis now) {
  reach(now);
  board_.open();
}

void StageReplay::add_executor(Millis now, PodId pod) {
  const auto executor = static_cast<TaskBoard::Executor>(lost_.size());
  if (!executors_.try_emplace(pod, executor).second) return;
  reach(now);
  lost_.push_back(false);
  board_.add(executor, job_template_->task_slots);
}

bool StageReplay::is_idle(Millis now, PodId pod) {
  reach(now);
  const auto executor = executors_.find(pod);
  return executor == executors_.end() || !board_.is_busy(executor->second);
}

double StageReplay::share_done(Millis now) {
  reach(now);
  if (board_.complete()) return 1;
  return static_cast<double>(board_.work_done()) /
         static_cast<double>(std::max<std::int64_t>(1, board_.work_needed()));
}

Millis StageReplay::remove_executor(Millis now, PodId pod, bool keeps_work) {
  const auto entry = executors_.extract(pod);
  if (!entry) return 0;
  reach(now);
  const std::int64_t before = board_.work_done();
  board_.remove(entry.mapped(), keeps_work);
  lost_[entry.mapped()] = !keeps_work;
  board_.recompute(lost_);
  return at_full_size(before - board_.work_done());
}

Millis StageReplay::abandon(Millis now) {
  reach(now);
  return at_full_size(board_.work_done());
}

Millis StageReplay::at_full_size(std::int64_t work) const {
  const std::int64_t slots = std::int64_t{job_template_->task_slots} * job_template_->full_size();
  return (work + slots / 2) / slots;
}

}  // namespace muster
