#pragma once

#include <set>
#include <vector>

#include "scheduler/core/state/cluster.hpp"
#include "sim/compile/compiled_scenario.hpp"
#include "sim/engine/event_queue.hpp"
#include "sim/engine/events.hpp"
#include "sim/jobs/job.hpp"
#include "sim/jobs/quotas/quota_usage.hpp"

namespace muster {

// The state of one run, which its controllers share.
struct RunState {
  RunState(const CompiledScenario& plans, std::uint64_t seed)
      : compiled(&plans),
        random(seed),
        cluster(plans.catalog(), random.branch("ties")),
        quotas(plans.scenario().admission.quotas) {}

  [[nodiscard]] const Scenario& scenario() const { return compiled->scenario(); }
  [[nodiscard]] Job& job_of(PodId pod) { return jobs[cluster[pod].owner.job]; }
  // When a bound pod starts, or started, to run.
  [[nodiscard]] Millis start_of(PodId pod) const {
    return cluster[pod].bound_at + scenario().timing.pod_startup;
  }
  // Each job derives its random stream from this one, so its run time is the same in every variant.
  [[nodiscard]] RandomStream runtimes_of(const Workload& workload) const {
    return random.branch("runtimes").branch(workload.name);
  }

  void publish(const Event& event) const {
    for (Observer* observer : observers) observer->observe(now, event);
  }
  void publish_unless_background(const Job& job, const Event& event) const {
    if (!job.is_background()) publish(event);
  }
  void request_reconcile(Job& job, Millis time) {
    job.timers.request_reconcile(events, job.id, time);
  }

  const CompiledScenario* compiled;
  // The stream from which all the run's other random streams are derived.
  RandomStream random;
  Millis now = 0;
  Cluster cluster;
  QuotaUsage quotas;
  EventQueue events;
  Slots<JobId, Job> jobs;
  IdVector<NodeId, Machine> machines;
  // The nodes that have failed and that the cluster still takes to be ready.
  std::set<NodeId> undetected_failures;
  std::vector<Observer*> observers;
};

}  // namespace muster
