#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "sim/compile/cost_window.hpp"
#include "sim/engine/world.hpp"
#include "sim/metrics/outcome.hpp"

namespace muster {

// What the nodes cost, and what the money went on: in the whole run, and in its CostWindow.
//
// A pod pays the largest share that it asks of any of its node's resources. Where those shares sum
// to more than the node, they are scaled down. What no pod pays for is idle.
//
// The window also pays for deferred work: that which a job would have done by the horizon if
// nothing had held it up. Otherwise a cluster would look cheaper for falling behind.
class Bill {
 public:
  using WorkOf = std::function<WorkDone(JobId, Millis)>;

  Bill(const CompiledScenario& compiled, Millis horizon);

  void launched(const Machine& node, Millis now);
  void ready(const Machine& node, Millis now);
  void lost(const event::NodeLost& lost, Millis now);
  void bound(const event::PodBound& bound, Millis now);
  void released(const event::PodReleased& released, Millis now);
  void ended(const event::JobEnded& ended);
  void prefetch(PodId pod, JobId job, const Machine& node) {
    muster::prefetch(jobs_.grown_to(job));
    muster::prefetch(nodes_[node.slot]);
    muster::prefetch(pods_.grown_to(pod));
  }

  // When the window next begins or ends, or kNever.
  [[nodiscard]] Millis next_edge() const { return periods_[period_].span.to; }
  // Charges the pods on nodes up to that edge, and notes how far each job has come.
  void cross_edge(const World& world, const WorkOf& work_of);

  // Call once, when every pod has been released, and before the reports.
  void close(Millis end);
  void report(Metrics& metrics, Millis end) const;
  void report_workload(Metrics& metrics, std::size_t workload) const;

 private:
  // Indices into `periods_`.
  enum : std::uint8_t { kWarmup, kWindow, kAfterHorizon, kPeriods };

  struct Parts {
    double useful = 0;
    double lost = 0;
    double held = 0;

    [[nodiscard]] double total() const { return useful + lost + held; }
    void add(const Parts& more, double scale);
  };

  struct ClusterParts {
    Parts used;
    double booting = 0;
    double idle = 0;
  };

  struct NodeAccount {
    // Its plan is null while the seat is empty.
    Machine machine;
    bool ready = false;
    int pods = 0;
    double shares = 0;
    // What a share of 1 has cost since the node had no pods, as of `read_at`.
    double meter = 0;
    Millis read_at = 0;

    void read_meter(Millis now);
  };

  struct PodAccount {
    double share = 0;
    // As they stood when it was bound, or when the period began.
    double meter = 0;
    Millis job_ran = 0;
  };

  // Whether its work was useful is known only once the job has ended.
  struct JobAccount {
    int pods = 0;
    bool ended = false;
    // By period: what its pods cost while it was running.
    std::array<double, kPeriods> working{};
    double worker_time = 0;
    WorkDone work;
    double kept_at_horizon = 0;
    Millis ran_at_horizon = 0;
  };

  // For the pools of one name.
  struct PoolAccount {
    double total = 0;
    // These are before refunds.
    double metered = 0;
    double booting = 0;
    double refunded = 0;

    [[nodiscard]] double share_paid() const { return metered > 0 ? 1 - refunded / metered : 1; }
  };

  struct Commitment {
    int nodes = 0;
    Millis since = 0;
  };

  struct WorkloadAccount {
    Parts parts;
    // By index into CompiledScenario::pool_names.
    std::vector<double> by_pool;
  };

  struct Period {
    CostWindow span;
    std::vector<PoolAccount> pools;
    std::vector<WorkloadAccount> workloads;
  };

  // Adds `amount` to a sum of the pool's, spread evenly over that time.
  void spread(const PoolPlan& plan, double PoolAccount::* sum, Millis from, Millis to,
              double amount);
  void charge(const PoolPlan& plan, Millis from, Millis to, double amount);
  void count_nodes(const PoolPlan& plan, int change, Millis now);
  void end_node(NodeAccount& node, Millis now, Millis billed);
  void charge_pod(const Job& job, const Pod& pod, PodId id, const Machine& machine, Millis now);
  void settle(const Job& job);
  void waive_deferred_work_on_spare_nodes();
  [[nodiscard]] double deferred_cost(const Job& job, const JobAccount& account) const;

  // These four allow for refunds.
  [[nodiscard]] static double share_paid(std::span<const Period> periods, std::size_t workload);
  [[nodiscard]] static Parts parts_of(std::span<const Period> periods, std::size_t workload);
  [[nodiscard]] ClusterParts parts_of_all(std::span<const Period> periods) const;
  [[nodiscard]] double deferred_of(std::size_t workload) const;
  [[nodiscard]] std::span<const Period> window() const { return {&periods_[kWindow], 1}; }
  [[nodiscard]] static double total_of(std::span<const Period> periods);
  void report_parts(Metrics& metrics, std::span<const Period> periods) const;

  const CompiledScenario* compiled_;
  Millis horizon_;
  std::array<Period, kPeriods> periods_;
  std::size_t period_ = kWarmup;
  double within_horizon_ = 0;
  // For each workload, before refunds.
  std::vector<double> deferred_;
  std::vector<NodeAccount> nodes_;
  IdVector<PodId, PodAccount> pods_;
  IdVector<JobId, JobAccount> jobs_;
  // Follows CompiledScenario::pools.
  std::vector<Commitment> commitments_;
};

}  // namespace muster
