#pragma once

#include <span>
#include <vector>

#include "scheduler/refusal.hpp"
#include "scheduler/volcano/ledger.hpp"
#include "scheduler/volcano/proportion.hpp"

namespace muster::volcano {

// The queues during one cycle: what each deserves and holds, and the two gates of enqueue.
class Queues {
 public:
  explicit Queues(const Cluster& cluster);

  // Starts a cycle from the sums in `ledger`.
  void open(const Ledger& ledger);

  // Those that have jobs.
  [[nodiscard]] std::span<const QueueId> active() const { return active_; }
  // Higher priority, then the smaller part of its deserved share in use, then the older.
  [[nodiscard]] bool precedes(QueueId first, QueueId second) const;
  [[nodiscard]] bool is_overused(QueueId queue) const;

  // Why a group may not leave Pending. This is a test on sums: it knows nothing of nodes.
  [[nodiscard]] Refusal check_admission(const GroupSpec& group) const;
  void admit(const GroupSpec& group);

  // Why the queue may not take one more pod.
  [[nodiscard]] Refusal check_room(QueueId queue, const PodClass& cls) const;
  // With a sign of -1, takes the pod off again.
  void charge(QueueId queue, const PodClass& cls, int sign);

 private:
  struct State {
    const Queue* queue = nullptr;
    Floats capability;
    Claim claim;
    Floats allocated;
    // What the queue gate counts as taken.
    Floats committed;
  };

  [[nodiscard]] double share(QueueId queue) const;
  [[nodiscard]] Floats floats(const ResourceList& list) const;

  const Cluster* cluster_;
  // From the scheduler's units to Volcano's.
  Floats unit_;
  Floats guaranteed_;
  Floats total_;
  // What the overcommit gate allows, and counts as taken.
  Floats cluster_limit_;
  Floats cluster_committed_;
  IdVector<QueueId, State> states_;
  std::vector<QueueId> active_;
  std::vector<Claim*> claims_;
};

}  // namespace muster::volcano
