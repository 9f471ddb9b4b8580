#pragma once

#include <map>
#include <vector>

#include "report/recording/timeline.hpp"
#include "sim/metrics/job_statistics.hpp"

namespace muster::page {

// What the report shows of one run over time. Its size follows the cluster, plus two numbers for
// each job.
class RunRecord final : public Observer {
 public:
  // In the scheduler's units.
  struct Usage {
    Series available;
    Series allocated;
  };

  // The workloads of a preemptor and of its victim. The first is null if no pod is to blame.
  using Rivals = std::pair<const Workload*, const Workload*>;
  struct Preemptions {
    Rivals rivals;
    std::int64_t pods = 0;
    Millis work_lost = 0;
  };

  explicit RunRecord(const CompiledScenario& compiled);

  void observe(Millis now, const Event& event) override;
  void inspect(Millis now, const Cluster& cluster) override;

  [[nodiscard]] Millis end() const { return end_; }
  // Of a pool of CompiledScenario::pool_names, by resource.
  [[nodiscard]] const std::vector<Usage>& usage(std::size_t pool) const { return usage_[pool]; }
  // For each workload, the jobs that wait for an attempt to start.
  [[nodiscard]] const std::vector<Series>& backlog() const { return backlog_; }
  [[nodiscard]] std::int64_t longest_backlog() const { return longest_backlog_; }
  [[nodiscard]] Millis longest_backlog_at() const { return longest_backlog_at_; }
  // By a job's pods, rounded up to a power of two.
  [[nodiscard]] const std::map<unsigned, JobStatistics>& gang_sizes() const { return gang_sizes_; }
  // In order of their first preemption.
  [[nodiscard]] const std::vector<Preemptions>& preemptions() const { return preemptions_; }
  [[nodiscard]] const Timeline& timeline() const { return timeline_; }

 private:
  void count_node(const Machine& node, int sign, Millis now);
  void count_pod(const Machine& node, const Pod& pod, int sign, Millis now);
  void set_waiting(const Job& job, bool waits, Millis now);
  void count_ending(const event::JobEnded& ended, Millis now);
  void count_preemption(const event::PodLost& lost);

  const CompiledScenario* compiled_;
  Millis end_;
  std::vector<std::vector<Usage>> usage_;
  std::vector<Series> backlog_;
  IdVector<JobId, std::int8_t> waits_;
  std::int64_t waiting_ = 0;
  std::int64_t longest_backlog_ = 0;
  Millis longest_backlog_at_ = 0;
  std::map<unsigned, JobStatistics> gang_sizes_;
  std::vector<Preemptions> preemptions_;
  std::map<Rivals, std::size_t> rivalries_;
  Timeline timeline_;
};

}  // namespace muster::page
