#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "scheduler/core/placement/node_chooser.hpp"
#include "scheduler/core/state/transaction.hpp"
#include "scheduler/volcano/actions/job_walk.hpp"
#include "scheduler/volcano/session/queues.hpp"
#include "scheduler/volcano/session/task_states.hpp"
#include "scheduler/volcano/session/volcano_policy.hpp"
#include "scheduler/volcano/topology/hypernodes.hpp"

namespace muster::volcano {

// Volcano's session: the state that the actions of one cycle share.
class Session {
 public:
  struct NodeChoice {
    NodeId node;
    // False if the pod must be pipelined, because terminating pods still hold the room.
    bool now;
  };

  // Where a pod may go, and what the plugin network-topology-aware prefers there.
  struct NodeSearch {
    DomainId within = DomainTree::kRoot;
    // For a pod without a networkTopology, which is packed into full HyperNodes.
    bool packs = true;
    // For a pod with one: the pods of its subgroup, and the HyperNode that they have so far.
    std::span<const PodId> peers;
    DomainId near = kNo<DomainId>;
  };

  Session(Cluster& cluster, SchedulerId scheduler);

  void open(const QueueCache& cache, Cycle& cycle);
  // Undoes the placements and nominations that were held but not committed.
  void close();

  [[nodiscard]] SchedulerId scheduler() const { return scheduler_; }
  [[nodiscard]] Cluster& cluster() { return *cluster_; }
  [[nodiscard]] const Cluster& cluster() const { return *cluster_; }
  [[nodiscard]] Cycle& cycle() { return *cycle_; }
  [[nodiscard]] const PluginTiers& rules() const { return rules_; }
  [[nodiscard]] TaskStates& tasks() { return tasks_; }
  [[nodiscard]] Queues& queues() { return queues_; }
  [[nodiscard]] const Queues& queues() const { return queues_; }
  [[nodiscard]] const VolcanoPolicy& policy() const { return policy_; }
  [[nodiscard]] NodeChooser& chooser() { return chooser_; }

  // Null without the plugin network-topology-aware.
  [[nodiscard]] HyperNodes* hypernodes() { return hypernodes_.get(); }

  // The best node where a pod fits now.
  [[nodiscard]] std::optional<NodeId> best_node(ClassId cls, PinId pin, const NodeSearch& search);
  // The same or, failing that, the best where it fits later.
  [[nodiscard]] std::optional<NodeChoice> choose_node(ClassId cls, PinId pin,
                                                      const NodeSearch& search);
  // Like the overload above, but prefers the pod's nominated node.
  [[nodiscard]] std::optional<NodeChoice> choose_node(PodId pod, const NodeSearch& search);
  void add_topology_scores(const PodClass& cls, const NodeSearch& search,
                           std::vector<RatedNode>& nodes) const;
  // Whether the port, spread and affinity filters pass. `inter_pod` may be null.
  [[nodiscard]] bool passes_inter_pod(InterPodIndex* inter_pod, NodeId node,
                                      const PodClass& cls) const {
    return inter_pod == nullptr || chooser_.check_inter_pod(*inter_pod, node, cls) == Reason::kNone;
  }

  // Whether allocate may keep what it has placed: the group, or `subgroup` if that is not null, is
  // ready or pipelined.
  [[nodiscard]] bool may_keep(GroupId group, const SubGroup* subgroup = nullptr) const {
    return rules_.is_ready(group, subgroup) || rules_.is_pipelined(group, subgroup, cycle_->now);
  }
  // Whether one of the group's pods is pipelined onto room that terminating pods still hold.
  [[nodiscard]] bool awaits_terminating_pods(GroupId group);
  // Preempt and reclaim pipeline a pod onto free room too, and allocate binds no pod that is
  // pipelined. So if they run before allocate, a job is pipelined in every cycle although it waits
  // for no terminating pod.
  [[nodiscard]] Refusal why_pipelined(GroupId group) {
    return {awaits_terminating_pods(group) ? Reason::kVacating : Reason::kActionOrder};
  }
  // Whether allocate has run in this cycle.
  [[nodiscard]] bool has_allocated() const { return allocated_in_ == cycles_; }
  void note_allocated() { allocated_in_ = cycles_; }

  void refuse(GroupId group, Refusal why);
  // Gives a group that was skipped the refusal of the equivalent group that was tried.
  void refuse_like_its_peers(GroupId group);
  // The outcome for a job that got nothing, and would get nothing with less room.
  [[nodiscard]] JobOutcome refused() const {
    return cluster_->catalog().binding_can_help() ? JobOutcome::kRefusedForNow
                                                  : JobOutcome::kRefused;
  }

  // Keeps the transaction's room from other jobs until the cycle closes.
  void hold(Transaction trial);

  [[nodiscard]] const std::vector<QueueId>& queues_in_order();

  // Tries the jobs of `backlog` with `serve`, a whole queue at a time, in queue order.
  template <typename Serve>
  void walk_queue_by_queue(const Backlog& backlog, Serve serve) {
    if (backlog.empty()) return;
    for (const QueueId queue : queues_in_order()) {
      for (walk_.start(backlog.buckets(queue)); !walk_.done();)
        walk_.advance(serve(walk_.current()));
    }
  }

 private:
  struct DatedRefusal {
    Refusal why;
    std::uint64_t cycle = 0;
  };

  [[nodiscard]] bool is_within(const NodeSearch& search, NodeId node) const {
    return search.within == DomainTree::kRoot || hypernodes_->holds(search.within, node);
  }
  // False where the plugin gives every node the same score.
  [[nodiscard]] bool has_topology_scores(const NodeSearch& search) const;
  // kNo if the pod has no nomination, or its node has gone.
  [[nodiscard]] NodeId nominated_node(PodId pod) const;
  [[nodiscard]] DatedRefusal& refusal_of_peers(const Group& group) {
    return refusals_.grown_to(group.spec)[group.phase == GroupPhase::kPending ? 1 : 0];
  }

  Cluster* cluster_;
  SchedulerId scheduler_;
  Cycle* cycle_ = nullptr;
  PluginTiers rules_;
  TaskStates tasks_;
  VolcanoPolicy policy_;
  NodeChooser chooser_;
  Queues queues_;
  std::unique_ptr<HyperNodes> hypernodes_;
  bool scores_by_topology_;
  JobWalk walk_;
  std::uint64_t cycles_ = 0;
  std::uint64_t allocated_in_ = 0;
  std::vector<QueueId> order_;
  std::vector<Transaction> held_;
  // The latest refusal for each spec: index 0 for groups that are past enqueue, and 1 for Pending
  // groups.
  IdVector<GroupSpecId, std::array<DatedRefusal, 2>> refusals_;
};

}  // namespace muster::volcano
