#pragma once

#include <map>
#include <utility>
#include <vector>

#include "sim/metrics/bill.hpp"
#include "sim/metrics/job_statistics.hpp"
#include "sim/metrics/node_statistics.hpp"
#include "sim/metrics/preemption_statistics.hpp"
#include "sim/metrics/service_metrics.hpp"
#include "sim/metrics/workflow_statistics.hpp"

namespace muster {

// Derives a run's metrics from its events. It keeps three durations for each finished job.
class MetricsCollector final : public Observer {
 public:
  MetricsCollector(const CompiledScenario& compiled, Millis horizon);

  void observe(Millis now, const Event& event) override;
  void expect(PodId pod, JobId job, const Machine& node) override {
    bill_.prefetch(pod, job, node);
  }

  // The next time at which the cost window begins or ends, or kNever. Call cross_window_boundary
  // before any later event.
  [[nodiscard]] Millis next_window_boundary() const { return bill_.next_window_boundary(); }
  void cross_window_boundary(const RunState& world, const Bill::WorkOf& work_of) {
    bill_.cross_window_boundary(world, work_of);
  }

  void count_replicas(ReplicaTimes times) { replicas_ = std::move(times); }
  void count_skipped_runs(std::size_t workload, std::int64_t runs) {
    jobs_[workload].skipped += runs;
  }

  // Call once, after the last event. With no events, the result has every metric's path, which is
  // the same for all runs of the scenario.
  [[nodiscard]] Outcome close(Millis end);

 private:
  PodCounts& counts_for(const Job& job, const Pod& pod);
  void count_allocation(const event::PodReleased& released, Millis now);
  void count_allocation(const event::PodReleased& released, const PodClass& held, Millis from,
                        Millis now);
  void count_shared_claims(const event::PodBound& bound);
  [[nodiscard]] Metrics report_workload(std::size_t workload);

  const CompiledScenario* compiled_;
  CostWindow window_;
  // One entry for each workload, and a last one for the background jobs.
  std::vector<JobStatistics> jobs_;
  std::vector<ResourceTime> allocated_;
  // By SharedClaim::id: how many pods use its devices, and since when some have.
  std::map<std::size_t, std::pair<int, Millis>> shared_claims_;
  PreemptionStatistics preemptions_;
  NodeStatistics nodes_;
  Bill bill_;
  WorkflowStatistics workflows_;
  ReplicaTimes replicas_;
  std::vector<Deadlock> deadlocks_;
};

}  // namespace muster
