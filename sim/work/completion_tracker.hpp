#pragma once

#include <map>
#include <vector>

#include "sim/engine/world.hpp"
#include "sim/work/disruption.hpp"

namespace muster {

// The work of jobs whose pods are independent. A piece is known by its pod's ordinal, and has a
// run time, progress and attempts of its own.
class CompletionTracker {
 public:
  explicit CompletionTracker(World& world) : world_(&world) {}

  void pod_started(PodId pod);
  // Answers EventKind::kCompletionDone.
  void finish(PodId pod);
  // The reaction is kReplace unless the whole job fails.
  [[nodiscard]] DisruptionEffect lose(PodId pod, const Disruption& disruption);
  [[nodiscard]] bool all_ended(JobId id);
  [[nodiscard]] int ended_in(JobId id) { return batches_.grown_to(id).ended; }
  // Of all jobs.
  [[nodiscard]] std::int64_t ended() const { return ended_; }

  // Undisturbed, each piece would begin as soon as the job's parallelism allows.
  [[nodiscard]] WorkDone work_done(JobId id, Millis now);

  // Adds the pods that are due to the job's missing ones. Returns when the next will be.
  [[nodiscard]] Millis call_up(JobId id);
  // Stops its pieces, which go back to their checkpoints. Returns the work lost.
  Millis interrupt(JobId id);
  // Returns the work that its unfinished pieces had done.
  Millis forget(JobId id);

 private:
  struct Completion {
    Progress progress;
    int failures = 0;
    EventQueue::Id finish = kNo<EventQueue::Id>;
  };

  struct Batch {
    // Those that have had a pod on a node, and have not ended.
    std::map<std::uint32_t, Completion> completions;
    std::multimap<Millis, PodOwner> retries;
    // The sum over the pieces that have ended.
    WorkDone ended_work;
    int ended = 0;
    int failed = 0;
    int failures = 0;
    // Since a piece last ended.
    int failures_in_a_row = 0;
  };

  [[nodiscard]] Millis runtime_of(const Job& job, std::uint32_t ordinal) const;
  Completion& completion_of(PodId pod);

  World* world_;
  IdVector<JobId, Batch> batches_;
  std::int64_t ended_ = 0;
};

}  // namespace muster
