#pragma once

#include <array>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "scheduler/core/state/cluster.hpp"
#include "sim/jobs/job.hpp"

namespace muster {

// One node, from launch to loss.
struct Machine {
  const PoolPlan* plan = nullptr;
  // Counts from 1 within the pool. A replacement node has a new number.
  std::int64_t number = 0;
  // Whether the node existed at time 0.
  bool original = false;
  // The node's slot in the Fleet, which no other node has at the same time.
  std::uint32_t slot = 0;
  Millis launched = 0;

  [[nodiscard]] std::string name() const {
    const NodePool& pool = *plan->pool;
    return pool.kind.name.empty() ? pool.name + "-" + std::to_string(number) : pool.kind.name;
  }
};

// Jobs that hold resources and can only wait for each other.
struct Deadlock {
  struct Pods {
    std::string role;
    int count = 0;
    // The requests of one pod.
    ResourceList requests;
    // Empty for pods that wait.
    std::vector<std::string> nodes;
  };

  struct Member {
    std::string job;
    std::size_t workload = 0;
    std::vector<Pods> holds;
    std::vector<Pods> waits_for;
    Refusal why;
  };

  // When the deadlock was found, which may be after it formed.
  Millis time = 0;
  std::vector<Member> members;
};

// What happens in a run. References are valid only while an observer is being called.
namespace event {

struct JobSubmitted {
  const Job& job;
};

struct AttemptBegan {
  const Job& job;
};

struct GroupAdmitted {
  const Job& job;
};

// The attempt's first progress.
struct JobStarted {
  const Job& job;
};

struct AttemptFailed {
  const Job& job;
  // The name of a PodEnding, or "timeout".
  std::string_view cause;
};

// An admitter has suspended the job and put it back in its queue.
struct JobRequeued {
  const Job& job;
  // Null unless the job was preempted.
  const Job* preemptor;
  PodEnding cause;
};

// Also published for a job that the end of the run leaves unfinished.
struct JobEnded {
  const Job& job;
  bool late;
  // Why an unfinished or timed-out job was waiting, if it was.
  Refusal waiting;
  WorkDone work;
};

// Also published for a workflow run that is unfinished when the simulation ends.
struct WorkflowEnded {
  // An index into Scenario::workloads, as are the steps of the critical path.
  std::size_t first_task;
  std::int64_t number;
  Millis submitted;
  // The chain of tasks, each released by the one before, that ended last. Empty unless all
  // succeeded.
  const std::vector<std::size_t>& critical_path;
};

struct PodBound {
  const Job& job;
  const Pod& pod;
  const Machine& node;
  // Whether a dump showed the pod already bound.
  bool existing;
  PodId id;
};

// A pod was taken from its job: see the losses among PodEnding.
struct PodLost {
  const Job& job;
  const Pod& pod;
  const Machine& node;
  PodEnding cause;
  // Given as time at the job's full size. If a job loses several pods together, the first pod's
  // event has all of it.
  Millis work_lost;
  // Both are null unless the pod was preempted. An admitter preempts for a whole job, so
  // `preemptor` is then null.
  const Job* preemptor_job;
  const Pod* preemptor;
};

// The pod's resources on its node are free again.
struct PodReleased {
  const Job& job;
  const Pod& pod;
  const Machine& node;
  PodEnding ending;
  int attempt;
  PodId id;
};

struct NodeLaunched {
  const Machine& node;
};

// An autoscaler asked for a node, and the provider had none.
struct LaunchRefused {
  const PoolPlan& pool;
};

struct NodeReady {
  const Machine& node;
  // Whether it is back from a repair, and not new.
  bool repaired = false;
};

struct NodeNoticed {
  const Machine& node;
};

// A fault, which the cluster has yet to detect. NodeLost follows when it does.
struct NodeFailed {
  const Machine& node;
  // The label's value that the failed nodes share. Empty if the node failed by itself.
  std::string_view domain;
};

struct NodeLost {
  const Machine& node;
  bool was_ready;
  // False if the node failed, or the cluster's owner or autoscaler chose to remove it.
  bool interrupted;
  // Whether the provider ended it. Karpenter may terminate an interrupted node first.
  bool reclaimed;
  bool failed = false;
  // Whether the failed node is kept and paid for, until a NodeReady or another NodeLost.
  bool under_repair = false;
};

struct DeadlockFound {
  const Deadlock& deadlock;
};

}  // namespace event

using Event =
    std::variant<event::JobSubmitted, event::AttemptBegan, event::GroupAdmitted, event::JobStarted,
                 event::AttemptFailed, event::JobRequeued, event::JobEnded, event::WorkflowEnded,
                 event::PodBound, event::PodLost, event::PodReleased, event::NodeLaunched,
                 event::LaunchRefused, event::NodeReady, event::NodeNoticed, event::NodeFailed,
                 event::NodeLost, event::DeadlockFound>;

// How one queue stands to its quota.
struct QueueLevels {
  enum Level : std::uint8_t { kQuota, kUsed, kBorrowed, kLent };
  static constexpr std::array<std::string_view, 4> kNames = {"quota", "used", "borrowed", "lent"};

  // A row for each resource, in the scheduler's units, and a column for each Level.
  Eigen::ArrayX4d amounts;
  // Whether one of its jobs waits that its unused quota would hold.
  bool waits_under_quota = false;
};

class Observer {
 public:
  virtual ~Observer() = default;

  virtual void observe(Millis now, const Event& event) = 0;
  // A hint that an event about this pod and node is coming, so that their records can be
  // prefetched.
  virtual void expect(PodId /*pod*/, JobId /*job*/, const Machine& /*node*/) {}
  // Called after all the events and cycles of an instant.
  virtual void inspect(Millis /*now*/, const Cluster& /*cluster*/) {}
  // Called when an instant may have changed the levels of one of the fairness_queues().
  virtual void inspect_queue(Millis /*now*/, std::size_t /*queue*/, const QueueLevels& /*levels*/) {
  }
};

}  // namespace muster
