#pragma once

#include <vector>

#include "sim/metrics/bill.hpp"
#include "sim/metrics/job_statistics.hpp"
#include "sim/metrics/node_statistics.hpp"
#include "sim/metrics/preemption_statistics.hpp"
#include "sim/metrics/workflow_statistics.hpp"

namespace muster {

// Derives a run's metrics from its events. It keeps three numbers for each job.
class Collector final : public Observer {
 public:
  Collector(const CompiledScenario& compiled, Millis horizon);

  void observe(Millis now, const Event& event) override;
  void expect(PodId pod, JobId job, const Machine& node) override {
    bill_.prefetch(pod, job, node);
  }

  // The next edge of the cost window, or kNever. Call cross_edge before any later event.
  [[nodiscard]] Millis next_edge() const { return bill_.next_edge(); }
  void cross_edge(const World& world, const Bill::WorkOf& work_of) {
    bill_.cross_edge(world, work_of);
  }

  // Call once, after the last event. With no events it gives the shape of every outcome.
  [[nodiscard]] Outcome close(Millis end);

 private:
  PodCounts& counts_for(const Job& job, const Pod& pod);
  void count_allocation(const event::PodReleased& released, Millis now);
  [[nodiscard]] Metrics report_workload(std::size_t workload);

  const CompiledScenario* compiled_;
  CostWindow window_;
  // For each workload, and last for the background.
  std::vector<JobStatistics> jobs_;
  std::vector<ResourceTime> allocated_;
  PreemptionStatistics preemptions_;
  NodeStatistics nodes_;
  Bill bill_;
  WorkflowStatistics workflows_;
  std::vector<Deadlock> deadlocks_;
};

}  // namespace muster
