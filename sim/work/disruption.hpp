#pragma once

#include "sim/jobs/job.hpp"

namespace muster {

// How a pod was lost.
struct Disruption {
  PodEnding cause = PodEnding::kInterrupted;
  // The time between the pod's being told to stop and its being gone.
  Millis warning = 0;
  // The time that its shutdown hooks get. A deleted pod has it even where there is no warning.
  Millis grace = 0;
  // Whether the work already hangs on a failed node, so that it cannot be saved or handed over.
  bool finds_job_hung = false;

  // Whether the pod's controller sees a failed pod, as opposed to a deleted one.
  [[nodiscard]] bool fails_pod() const {
    return cause == PodEnding::kNodeFailed || (cause == PodEnding::kInterrupted && warning == 0);
  }
  [[nodiscard]] Millis time_to_save() const { return finds_job_hung ? 0 : warning; }
  [[nodiscard]] Millis time_to_hand_over() const { return finds_job_hung ? 0 : grace; }
  [[nodiscard]] bool leads_to_resubmission(const Job& job) const {
    return cause == PodEnding::kPreempted && job.plan->resubmitted_if_preempted;
  }
  [[nodiscard]] LossAction reaction_of(const Role& role) const {
    return fails_pod() ? role.on_loss.if_failed : role.on_loss.if_deleted;
  }
};

// What the loss of a pod does to its job.
struct DisruptionEffect {
  LossAction reaction = LossAction::kReplace;
  // Given as time at the job's full size.
  Millis work_lost = 0;
};

// How a job whose pods work together reacts to the loss of a pod of `role`. The result is kFailJob
// if the attempt fails and no retry is left. Counts the loss towards the job's LossLimit.
// Requires: the job's attempt no longer includes the pod.
[[nodiscard]] LossAction react_to_loss(Job& job, const Role& role, const Disruption& disruption,
                                       Millis now);

// Turns the failure of the job's last attempt into that of the job.
[[nodiscard]] LossAction within_retries(LossAction reaction, const Job& job,
                                        const Disruption& disruption);

}  // namespace muster
