#pragma once

#include "scheduler/core/registry.hpp"
#include "sim/engine/events.hpp"

namespace muster::test {

// Checks each instant of a run under Kueue, YuniKorn, Coscheduling or kube-gang: that quotas,
// maxima and minimums hold, and that a scheduler which has just started, and so has nothing asleep,
// would find nothing to do.
class GangAuditor final : public Observer {
 public:
  // The run must make its schedulers with this.
  [[nodiscard]] SchedulerFactory factory();

  void observe(Millis now, const Event& event) override;
  void inspect(Millis now, const Cluster& cluster) override;

 private:
  void check_nothing_was_missed(Millis now, Cluster cluster) const;

  SchedulerId id_{};
  const Scheduler* scheduler_ = nullptr;
  const Cluster* cluster_ = nullptr;
};

// Checks each instant of a run in which Kueue admits every job: that its quotas hold, and that a
// gang scheduler has a job only while the job is admitted.
class AdmissionAuditor final : public Observer {
 public:
  void observe(Millis /*now*/, const Event& /*event*/) override {}
  void inspect(Millis now, const Cluster& cluster) override;
};

}  // namespace muster::test
