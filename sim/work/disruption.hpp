#pragma once

#include "sim/jobs/job.hpp"

namespace muster {

// How a pod was lost.
struct Disruption {
  PodEnding cause = PodEnding::kInterrupted;
  // The time that it had between being told and being gone.
  Millis warning = 0;

  // Otherwise it was deleted.
  [[nodiscard]] bool fails_pod() const { return cause == PodEnding::kInterrupted && warning == 0; }
  [[nodiscard]] bool leads_to_resubmission(const Job& job) const {
    return cause == PodEnding::kPreempted && job.plan->resubmitted_if_preempted;
  }
  [[nodiscard]] Reaction reaction_of(const Role& role) const {
    return fails_pod() ? role.on_loss.if_failed : role.on_loss.if_deleted;
  }
};

// What the loss of a pod does to its job.
struct DisruptionEffect {
  Reaction reaction = Reaction::kReplace;
  // As time at the job's full size.
  Millis work_lost = 0;
};

// For a job whose pods work together, and whose counts no longer include `pod`. Sets its progress
// back, and stops it. `ran_for` is how long the pod had been running.
[[nodiscard]] DisruptionEffect apply_disruption(Job& job, PodId id, const Pod& pod,
                                                const Disruption& disruption, Millis now,
                                                Millis ran_for);

}  // namespace muster
