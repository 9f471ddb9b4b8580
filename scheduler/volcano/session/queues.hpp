#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "scheduler/core/refusal.hpp"
#include "scheduler/volcano/config.hpp"
#include "scheduler/volcano/session/proportion.hpp"
#include "scheduler/volcano/session/queue_cache.hpp"
#include "scheduler/volcano/session/rules.hpp"

namespace muster::volcano {

// The queues during one cycle: what each deserves and holds under the proportion or the capacity
// plugin, and the gates of enqueue.
class Queues {
 public:
  // The two sides of one test on one resource.
  struct Sum {
    double taken;
    double limit;
    // The queue whose limit it is. In a hierarchy that can be an ancestor.
    const Queue* queue = nullptr;
  };

  // A pod in a queue.
  struct Claim {
    QueueId queue;
    const PodClass* cls;
  };
  // What each queue has given up so far.
  using Losses = std::map<QueueId, Floats>;

  explicit Queues(const Cluster& cluster);

  // Starts a cycle from the sums in `cache`.
  void open(const QueueCache& cache);

  // The queues that have jobs.
  [[nodiscard]] std::span<const QueueId> active() const { return active_; }
  // Higher priority, then the smaller part of its deserved share in use, then the older. In a
  // hierarchy the shares are those of the two queues just below the common ancestor.
  [[nodiscard]] bool precedes(QueueId first, QueueId second) const;
  // The order of victims' queues, for a preemptor in the queue `own`.
  [[nodiscard]] bool yields_before(QueueId first, QueueId second, QueueId own) const;
  // A queue that has both children and jobs, or null. Capacity refuses every job while there is
  // one.
  [[nodiscard]] const Queue* parent_with_jobs() const { return parent_with_jobs_; }
  [[nodiscard]] bool is_overused(QueueId queue) const;

  // The tests of enqueue that a group must pass: kQueueGate for the queue plugin, and kClusterGate
  // for overcommit. `overdue` says whether the group is past its sla-waiting-time.
  [[nodiscard]] std::span<const Reason> gates(bool overdue) const {
    return gates_[overdue ? 1 : 0];
  }
  // Why a group may not leave Pending. This is a test on sums: it knows nothing of nodes.
  [[nodiscard]] Refusal check_admission(const GroupSpec& group, bool overdue) const;
  void admit(const GroupSpec& group);

  // Why the queue may not take that many more pods.
  [[nodiscard]] Refusal check_room(QueueId queue, const PodClass& cls, int pods = 1) const;
  // Says whether kQueueShare or kQueueGate came of the queue's capability or of the cluster's size.
  [[nodiscard]] Refusal cause_of(Refusal why, QueueId queue) const;
  // Adds a pod to the queue's allocation, or removes it with a sign of -1.
  void charge(QueueId queue, const PodClass& cls, int sign);

  // If `more` would fail `test`, which is a gate or kQueueShare, returns the sums behind that in
  // ResourceTable's units. Of several queues that it fails, they are those of the highest.
  [[nodiscard]] std::optional<Sum> excess(Reason test, QueueId queue, ResourceId resource,
                                          double more) const;

  // Whether the queue may take room from others for one more pod.
  [[nodiscard]] bool may_reclaim(QueueId queue, const PodClass& cls) const;
  // Whether the victim's queue should give it up too. If so, adds it to `losses`.
  [[nodiscard]] bool give_up(Claim victim, Claim preemptor, Losses& losses) const;

 private:
  struct State {
    const Queue* queue = nullptr;
    Floats capability;
    Floats stated_share;
    QueueAttr attr;
    Floats allocated;
    // What the queue gate counts as taken.
    Floats committed;
    // From its highest ancestor down to itself. Root is first in a hierarchy.
    std::vector<QueueId> path;
    bool has_children = false;
    // Capacity does not update a parent's share during a cycle.
    double share_at_open = 0;
  };

  void add_queue(const Queue& queue);
  void open_queue(State& state, const QueueCache::QueueSums& queue_sums);
  void build_tree();
  void open_tree();
  [[nodiscard]] double share(QueueId queue) const;
  [[nodiscard]] Refusal check_state(QueueId queue) const;
  // How many ancestors two queues have in common.
  [[nodiscard]] std::size_t common_ancestors(QueueId first, QueueId second) const;
  // The ancestors that ancestorReclaimLevel brings into reclaim, from the parent up.
  [[nodiscard]] std::vector<QueueId> near_ancestors(QueueId queue) const;
  [[nodiscard]] bool deserves_any(QueueId queue, const PodClass& cls) const;
  [[nodiscard]] bool is_above_share(QueueId queue, const Floats& held, const PodClass& cls) const;
  [[nodiscard]] Floats floats(const ResourceList& list) const;

  const Cluster* cluster_;
  const VolcanoConfig* config_;
  bool by_capacity_;
  // Whether the queue plugin, if there is one, has QueueOrderFn, AllocatableFn, OverusedFn and
  // PreemptiveFn enabled.
  bool orders_;
  bool limits_;
  bool drops_overused_;
  bool checks_preemptive_;
  std::array<std::vector<Reason>, 2> gates_;
  // The factors from ResourceTable's units to Volcano's.
  Floats unit_;
  Floats guaranteed_;
  Floats total_;
  // What the overcommit gate allows, and counts as taken.
  Floats cluster_limit_;
  Floats cluster_committed_;
  IdVector<QueueId, State> states_;
  std::vector<QueueId> active_;
  std::vector<QueueAttr*> attrs_;
  // These are set only in a hierarchy.
  QueueId root_ = kNo<QueueId>;
  bool root_is_unlimited_ = false;
  const Queue* parent_with_jobs_ = nullptr;
};

}  // namespace muster::volcano
