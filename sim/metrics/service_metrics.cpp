#include "sim/metrics/service_metrics.hpp"

#include "models/scenario/services.hpp"

namespace muster {

void report_services(const Scenario& scenario, ReplicaTimes times, Metrics& metrics) {
  for (const Workload& workload : scenario.background) {
    if (!is_source_of_replicas(workload)) continue;
    const ReplicaTime& time = times[workload.replica_of];
    const double wanted = time.wanted / kHour;
    const double lacking = (time.wanted - time.running) / kHour;
    add_below(metrics, {"services", workload.replica_of},
              {{.path = {"replicaHours", "wanted"}, .value = wanted},
               {.path = {"replicaHours", "lacking"}, .value = lacking},
               {.path = {"lackingFraction"}, .value = wanted > 0 ? lacking / wanted : 0}});
  }
}

}  // namespace muster
