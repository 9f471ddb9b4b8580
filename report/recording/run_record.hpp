#pragma once

#include <map>
#include <vector>

#include "report/recording/queue_history.hpp"
#include "report/recording/timeline.hpp"
#include "sim/metrics/job_statistics.hpp"

namespace muster::page {

// What the report shows of one run over time. Its memory grows with the cluster, plus a few numbers
// for each job.
class RunRecord final : public Observer {
 public:
  // Amounts are in the scheduler's units.
  struct Usage {
    StepSeries available;
    StepSeries allocated;
  };

  // The workloads of a preemptor and of its victim. The first is null if no pod is to blame.
  using PreemptionPair = std::pair<const Workload*, const Workload*>;
  struct Preemptions {
    PreemptionPair workloads;
    std::int64_t pods = 0;
    Millis work_lost = 0;
  };

  explicit RunRecord(const CompiledScenario& compiled);

  void observe(Millis now, const Event& event) override;
  void inspect(Millis now, const Cluster& cluster) override;
  void inspect_queue(Millis now, std::size_t queue, const QueueLevels& levels) override;

  [[nodiscard]] Millis end() const { return end_; }
  // The usage of each resource. `pool` is an index into CompiledScenario::pool_names.
  [[nodiscard]] const std::vector<Usage>& usage(std::size_t pool) const { return usage_[pool]; }
  // For each workload, the jobs that wait for an attempt to start.
  [[nodiscard]] const std::vector<StepSeries>& backlog() const { return backlog_; }
  [[nodiscard]] std::int64_t longest_backlog() const { return longest_backlog_; }
  [[nodiscard]] Millis longest_backlog_at() const { return longest_backlog_at_; }
  // Keyed by a job's number of pods, rounded up to a power of two.
  [[nodiscard]] const std::map<unsigned, JobStatistics>& gang_sizes() const { return gang_sizes_; }
  // In order of their first preemption.
  [[nodiscard]] const std::vector<Preemptions>& preemptions() const { return preemptions_; }
  [[nodiscard]] const Timeline& timeline() const { return timeline_; }
  [[nodiscard]] const QueueHistory& queue_history() const { return queue_history_; }

 private:
  void count_node(const Machine& node, int sign, Millis now);
  void count_pod(const Machine& node, const Pod& pod, int sign, Millis now);
  void set_waiting(const Job& job, bool waits, Millis now);
  void count_ending(const event::JobEnded& ended, Millis now);
  void count_preemption(const event::PodLost& lost);

  const CompiledScenario* compiled_;
  Millis end_;
  std::vector<std::vector<Usage>> usage_;
  std::vector<StepSeries> backlog_;
  IdVector<JobId, std::int8_t> waits_;
  std::int64_t waiting_ = 0;
  std::int64_t longest_backlog_ = 0;
  Millis longest_backlog_at_ = 0;
  std::map<unsigned, JobStatistics> gang_sizes_;
  std::vector<Preemptions> preemptions_;
  std::map<PreemptionPair, std::size_t> preemption_index_;
  Timeline timeline_;
  QueueHistory queue_history_;
};

}  // namespace muster::page
