#pragma once

#include <map>
#include <string>

#include "models/scenario/scenario.hpp"
#include "sim/metrics/outcome.hpp"

namespace muster {

// In replicas times milliseconds.
struct ReplicaTime {
  double wanted = 0;
  double running = 0;
};

// By the service's name.
using ReplicaTimes = std::map<std::string, ReplicaTime>;

// Adds the metrics of each of the scenario's services. One that `times` lacks has zeros.
void report_services(const Scenario& scenario, ReplicaTimes times, Metrics& metrics);

}  // namespace muster
