#pragma once

#include <cstdint>
#include <vector>

#include "sim/outcome.hpp"

namespace muster {

// What the nodes cost, and what the money went on.
//
// A pod pays the largest share that it asks of any of its node's resources. Where those shares sum
// to more than the node, they are scaled down. What no pod pays for is idle.
class Bill {
 public:
  Bill(const Blueprint& blueprint, Millis horizon);

  void launched(const Machine& node, Millis now);
  void ready(const Machine& node, Millis now);
  void lost(const event::NodeLost& lost, Millis now);
  void bound(const event::PodBound& bound, Millis now);
  void released(const event::PodReleased& released, Millis now);
  void ended(const Job& job);
  void prefetch(PodId pod, JobId job, const Machine& node) {
    muster::prefetch(jobs_.grown_to(job));
    muster::prefetch(nodes_[node.seat]);
    muster::prefetch(pods_.grown_to(pod));
  }

  // Call once, when every pod has been released, and before the reports.
  void close(Millis end);
  void report(Metrics& metrics) const;
  void report_workload(Metrics& metrics, std::size_t workload) const;

 private:
  struct Parts {
    double useful = 0;
    double lost = 0;
    double held = 0;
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
    // As they stood when it was bound.
    double meter = 0;
    Millis job_ran = 0;
  };

  // Whether its work was useful is known only once the job has ended.
  struct JobAccount {
    int pods = 0;
    double working = 0;
    double worker_time = 0;
    bool ended = false;
  };

  // For the pools of one name.
  struct PoolAccount {
    double total = 0;
    double within_horizon = 0;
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
    // By index into Blueprint::pool_names.
    std::vector<double> by_pool;
  };

  void charge(const PoolPlan& plan, Millis from, Millis to, double amount);
  void count_nodes(const PoolPlan& plan, int change, Millis now);
  void end_node(NodeAccount& node, Millis now, Millis billed);
  void settle(const Job& job);
  // After refunds.
  [[nodiscard]] Parts parts_of(const WorkloadAccount& workload) const;

  const Blueprint* blueprint_;
  Millis horizon_;
  std::vector<NodeAccount> nodes_;
  IdVector<PodId, PodAccount> pods_;
  IdVector<JobId, JobAccount> jobs_;
  std::vector<PoolAccount> pools_;
  // Follows Blueprint::pools.
  std::vector<Commitment> commitments_;
  std::vector<WorkloadAccount> workloads_;
};

}  // namespace muster
