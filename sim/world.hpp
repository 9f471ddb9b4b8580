#pragma once

#include <vector>

#include "scheduler/cluster.hpp"
#include "sim/agenda.hpp"
#include "sim/blueprint.hpp"
#include "sim/events.hpp"
#include "sim/job.hpp"
#include "sim/quota_book.hpp"

namespace muster {

// The state of one run, which its controllers share.
struct World {
  World(const Blueprint& plans, std::uint64_t seed)
      : blueprint(&plans),
        random(seed),
        cluster(plans.catalog(), random.branch("ties")),
        quotas(plans.scenario().admission.quotas) {}

  [[nodiscard]] const Scenario& scenario() const { return blueprint->scenario(); }
  [[nodiscard]] Job& job_of(PodId pod) { return jobs[cluster[pod].owner.job]; }
  // Each job branches its own from this, so its run time is the same in every variant.
  [[nodiscard]] RandomStream runtimes_of(const Workload& workload) const {
    return random.branch("runtimes").branch(workload.name);
  }

  void publish(const Event& event) const {
    for (Observer* observer : observers) observer->observe(now, event);
  }

  const Blueprint* blueprint;
  // The root of every source's stream.
  RandomStream random;
  Millis now = 0;
  Cluster cluster;
  QuotaBook quotas;
  Agenda agenda;
  Slots<JobId, Job> jobs;
  IdVector<NodeId, Machine> machines;
  std::vector<Observer*> observers;
};

}  // namespace muster
