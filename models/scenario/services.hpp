#pragma once

#include "models/scenario/scenario.hpp"

// A service is a number of replicas, each of which is scheduled, admitted and restarted by itself.
namespace muster {

// For a workload whose policy has `service`: makes it stay for good, and sets its curve by the date
// of time 0. Throws InputError if its jobs cannot be replicas.
void make_service(Workload& workload, Millis epoch);

// Makes each replica of a service a job. One endless workload then has the service's curve, and
// the templates that its replicas take in turn. Each replica in a dump is a workload of its own.
// Without `for_run`, objects stay as they are, because the questions are about them. A second call
// changes nothing. Throws InputError.
void split_services(Scenario& scenario, bool for_run);

// Whether it is the workload from which a service's new replicas come.
[[nodiscard]] inline bool is_source_of_replicas(const Workload& workload) {
  return !workload.replica_of.empty() && !workload.existing;
}

}  // namespace muster
