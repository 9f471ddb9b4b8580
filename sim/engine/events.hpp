#pragma once

#include <string>
#include <variant>
#include <vector>

#include "scheduler/core/state/cluster.hpp"
#include "sim/jobs/job.hpp"

namespace muster {

// One node, from launch to loss.
struct Machine {
  const PoolPlan* plan = nullptr;
  // From 1 within its pool. A replacement has a new one.
  std::int64_t number = 0;
  // It was there at time 0.
  bool original = false;
  // Its place in the Fleet, which no other node has at the same time.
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
    // Of each one.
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

  // When it was found, which may be later than it formed.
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
  PodEnding cause;
};

// Kueue has suspended it, and it stands in line again.
struct JobRequeued {
  const Job& job;
  // Null if its pods were not ready in time.
  const Job* preemptor;
};
// Also for a job that the end of the run leaves unfinished.
struct JobEnded {
  const Job& job;
  bool late;
  // Why an unfinished or timed-out job was waiting, if it was.
  Refusal waiting;
  WorkDone work;
};

// Also for a run that has not got through when the simulation ends.
struct WorkflowEnded {
  // Into Scenario::workloads, as are the steps of the path.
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
  // It was there already, in a dump.
  bool existing;
  PodId id;
};

struct PodLost {
  const Job& job;
  const Pod& pod;
  const Machine& node;
  PodEnding cause;
  // As time at the job's full size. Of pods that a job loses together, the first bears it.
  Millis work_lost;
  // Null unless it was preempted for that job. Under Kueue it was for no pod in particular.
  const Job* preemptor_job;
  const Pod* preemptor;
};

// Its room is free again.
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
};

struct NodeNoticed {
  const Machine& node;
};

struct NodeLost {
  const Machine& node;
  bool was_ready;
  // False if its owner removed it.
  bool interrupted;
};

struct DeadlockFound {
  const Deadlock& deadlock;
};

}  // namespace event

using Event =
    std::variant<event::JobSubmitted, event::AttemptBegan, event::GroupAdmitted, event::JobStarted,
                 event::AttemptFailed, event::JobRequeued, event::JobEnded, event::WorkflowEnded,
                 event::PodBound, event::PodLost, event::PodReleased, event::NodeLaunched,
                 event::LaunchRefused, event::NodeReady, event::NodeNoticed, event::NodeLost,
                 event::DeadlockFound>;

class Observer {
 public:
  virtual ~Observer() = default;

  virtual void observe(Millis now, const Event& event) = 0;
  // A hint that an event of this pod and node is about to come, for fetching their records.
  virtual void expect(PodId /*pod*/, JobId /*job*/, const Machine& /*node*/) {}
  // Called whenever an instant has played out.
  virtual void inspect(Millis /*now*/, const Cluster& /*cluster*/) {}
};

}  // namespace muster
