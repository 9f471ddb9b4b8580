#pragma once

#include "sim/work/completion_work.hpp"
#include "sim/work/replay_work.hpp"
#include "sim/work/steady_work.hpp"

namespace muster {

// The work models of one run.
class WorkModels {
 public:
  explicit WorkModels(RunState& world) : steady_(world), completions_(world), replay_(world) {}

  [[nodiscard]] WorkModel& of(const Job& job) {
    if (job.plan->work == WorkModelKind::kSteady) return steady_;
    if (job.plan->work == WorkModelKind::kCompletions) return completions_;
    return replay_;
  }
  [[nodiscard]] CompletionWork& completions() { return completions_; }

 private:
  SteadyWork steady_;
  CompletionWork completions_;
  ReplayWork replay_;
};

}  // namespace muster
