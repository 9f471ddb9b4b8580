#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "sim/compile/cost_window.hpp"
#include "sim/engine/world.hpp"
#include "sim/metrics/commitment_ledger.hpp"
#include "sim/metrics/outcome.hpp"

namespace muster {

// What the nodes cost and what the money was spent on, for the whole run and for the CostWindow.
//
// A pod's share of a node's price is the largest share that it requests of any resource. If the
// shares on a node sum to more than 1, they are scaled down. What no pod pays for counts as idle.
//
// The window also pays for deferred work, which a job would have done by the horizon if nothing had
// delayed it. Otherwise a cluster would look cheaper for falling behind.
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

  // The next time at which the window begins or ends, or kNever.
  [[nodiscard]] Millis next_window_boundary() const { return periods_[period_].span.to; }
  // Charges the bound pods up to that time. At the window's end, also records each job's progress.
  void cross_window_boundary(const RunState& world, const WorkOf& work_of);

  // Call once, when every pod has been released, and before the reports.
  void close(Millis end);
  void report(Metrics& metrics, Millis end) const;
  void report_workload(Metrics& metrics, std::size_t workload) const;

 private:
  // Indices into `periods_`.
  enum : std::uint8_t { kWarmup, kWindow, kAfterHorizon, kPeriods };

  // What pods cost, split into work that was kept, work that was lost, and time spent waiting or
  // on checkpoints.
  struct PodCosts {
    double useful = 0;
    double lost = 0;
    double held = 0;

    [[nodiscard]] double total() const { return useful + lost + held; }
    void add(const PodCosts& more, double scale);
  };

  struct ClusterCosts {
    PodCosts used;
    double booting = 0;
    double idle = 0;
  };

  struct NodeAccount {
    // `machine.plan` is null while the slot is empty.
    Machine machine;
    bool ready = false;
    int pods = 0;
    double shares = 0;
    // The cumulative cost of a share of 1, from when the node last had no pods until `read_at`.
    double meter = 0;
    Millis read_at = 0;

    void read_meter(Millis now);
  };

  struct PodAccount {
    double share = 0;
    // The node's meter and the job's running time when the pod was last charged, or else bound.
    double meter = 0;
    Millis job_ran = 0;
  };

  // A job's cost is kept here until it ends, because only then is it known whether the work was
  // useful.
  struct JobAccount {
    int pods = 0;
    bool ended = false;
    // For each period, what the job's pods cost while the job was running.
    std::array<double, kPeriods> working{};
    double worker_time = 0;
    WorkDone work;
    double kept_at_horizon = 0;
    Millis ran_at_horizon = 0;
  };

  // The costs of all the pools that share a name.
  struct PoolAccount {
    double total = 0;
    // `metered` and `booting` are before refunds, among which are the commitments' discounts.
    double metered = 0;
    double booting = 0;
    double refunded = 0;

    [[nodiscard]] double share_paid() const { return metered > 0 ? 1 - refunded / metered : 1; }
  };

  // How many nodes a pool has had since `since`, from which its unused committed nodes follow.
  struct NodeCount {
    int nodes = 0;
    Millis since = 0;
  };

  struct WorkloadAccount {
    PodCosts parts;
    // By index into CompiledScenario::pool_names.
    std::vector<double> by_pool;
  };

  struct Period {
    CostWindow span;
    std::vector<PoolAccount> pools;
    std::vector<WorkloadAccount> workloads;
    CommitmentUse commitments;
  };

  // Adds `amount` to one of the pool's sums, spread evenly over the time from `from` to `to`.
  void spread(const PoolPlan& plan, double PoolAccount::* sum, Millis from, Millis to,
              double amount);
  void charge(const PoolPlan& plan, Millis from, Millis to, double amount);
  void count_nodes(const PoolPlan& plan, int change, Millis now);
  void end_node(NodeAccount& node, Millis now, Millis billed);
  void charge_pod(const Job& job, const Pod& pod, PodId id, const Machine& machine, Millis now);
  void settle(const Job& job);
  void apply_commitments(Millis end);
  void waive_deferred_work_on_spare_nodes();
  [[nodiscard]] double deferred_cost(const Job& job, const JobAccount& account) const;

  // The next four functions take refunds into account.
  [[nodiscard]] static double share_paid(std::span<const Period> periods, std::size_t workload);
  [[nodiscard]] static PodCosts parts_of(std::span<const Period> periods, std::size_t workload);
  [[nodiscard]] ClusterCosts parts_of_all(std::span<const Period> periods) const;
  [[nodiscard]] double deferred_of(std::size_t workload) const;
  [[nodiscard]] std::span<const Period> window() const { return {&periods_[kWindow], 1}; }
  [[nodiscard]] static double total_of(std::span<const Period> periods);
  void report_parts(Metrics& metrics, std::span<const Period> periods) const;

  const CompiledScenario* compiled_;
  Millis horizon_;
  std::array<Period, kPeriods> periods_;
  std::size_t period_ = kWarmup;
  double within_horizon_ = 0;
  // The cost of each workload's deferred work, before refunds.
  std::vector<double> deferred_;
  std::vector<NodeAccount> nodes_;
  IdVector<PodId, PodAccount> pods_;
  IdVector<JobId, JobAccount> jobs_;
  // Indexed like CompiledScenario::pools.
  std::vector<NodeCount> node_counts_;
  CommitmentLedger ledger_;
};

}  // namespace muster
