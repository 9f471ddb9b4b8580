#pragma once

#include <map>
#include <optional>
#include <vector>

#include "scheduler/diagnosis.hpp"
#include "scheduler/node_index.hpp"
#include "scheduler/transaction.hpp"
#include "scheduler/volcano/job_walk.hpp"
#include "scheduler/volcano/queues.hpp"
#include "scheduler/volcano/volcano_policy.hpp"

namespace muster::volcano {

// What the actions of one cycle work with.
class Session {
 public:
  struct Spot {
    NodeId node;
    // False if the room is still being vacated.
    bool now;
  };

  Session(Cluster& cluster, SchedulerId scheduler);

  void open(const Ledger& ledger, Turn& turn);
  // Gives back whatever was only held.
  void close();

  [[nodiscard]] Cluster& cluster() { return *cluster_; }
  [[nodiscard]] Turn& turn() { return *turn_; }
  [[nodiscard]] Queues& queues() { return queues_; }

  // The best node where a pod fits now or, failing that, later.
  [[nodiscard]] std::optional<Spot> find_spot(ClassId cls);
  [[nodiscard]] std::optional<NodeId> find_node_now(ClassId cls) { return index_.best_node(cls); }
  [[nodiscard]] Refusal why_no_node(ClassId cls) { return diagnosis_.why_no_node(cls); }

  void refuse(GroupId group, Refusal why);
  // For a group that waits behind a like one, and so was not tried: gives it that one's reason.
  void refuse_like_its_peers(GroupId group);
  // Keeps the trial's room from other jobs until the cycle closes.
  void hold(Transaction trial);

  // Tries the jobs of `backlog` with `serve`, a whole queue at a time, in queue order.
  template <typename Serve>
  void walk_queue_by_queue(const Backlog& backlog, Serve serve) {
    if (backlog.empty()) return;
    for (const QueueId queue : queues_in_order()) {
      for (walk_.start(backlog.lines(queue)); !walk_.done();) walk_.advance(serve(walk_.current()));
    }
  }

 private:
  [[nodiscard]] const std::vector<QueueId>& queues_in_order();

  Cluster* cluster_;
  Turn* turn_ = nullptr;
  VolcanoPolicy policy_;
  EligibilityTable eligibility_;
  NodeIndex index_;
  Diagnosis diagnosis_;
  Queues queues_;
  JobWalk walk_;
  std::vector<QueueId> order_;
  std::vector<Transaction> held_;
  // In this cycle, by spec and by whether the group was at the gate.
  std::map<std::pair<GroupSpecId, bool>, Refusal> refusals_;
};

}  // namespace muster::volcano
