#pragma once

#include "sim/work/completion_work.hpp"
#include "sim/work/executor_work.hpp"
#include "sim/work/replay_work.hpp"
#include "sim/work/steady_work.hpp"

namespace muster {

// The work models of one run.
class WorkModels {
 public:
  explicit WorkModels(RunState& world)
      : steady_(world), completions_(world), replay_(world), executors_(world, replay_) {}
  WorkModels(const WorkModels&) = delete;
  WorkModels& operator=(const WorkModels&) = delete;

  [[nodiscard]] WorkModel& of(const Job& job) {
    if (job.plan->work == WorkModelKind::kSteady) return steady_;
    if (job.plan->work == WorkModelKind::kCompletions) return completions_;
    if (job.plan->work == WorkModelKind::kReplay || job.attempt.replays_stages) return replay_;
    return executors_;
  }
  [[nodiscard]] CompletionWork& completions() { return completions_; }

 private:
  SteadyWork steady_;
  CompletionWork completions_;
  ReplayWork replay_;
  ExecutorWork executors_;
};

}  // namespace muster
