#pragma once

#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include "scheduler/core/placement/node_chooser.hpp"
#include "scheduler/yunikorn/allocation/queue_cache.hpp"
#include "scheduler/yunikorn/allocation/reservations.hpp"
#include "scheduler/yunikorn/preemption/victim_queues.hpp"

namespace muster::yunikorn {

struct Preemption {
  // Why there are no victims, where a user would expect some.
  enum class Fault : std::uint8_t {
    kNone,
    // The only victim is smaller than the pod, although it would make room.
    kSmallerVictim,
    // The next victim on a node is larger than what is left of the preemptor's guarantee.
    kLargerVictim,
  };

  NodeId node = kNo<NodeId>;
  // Empty if the attempt fails.
  std::vector<PodId> victims;
  // How many pods must go to make room on the node, which can be more than `victims` has.
  std::size_t needed = 0;
  Fault fault = Fault::kNone;
};

// YuniKorn's search for victims, for one kind of ask. It preempts only to bring a queue up to its
// guarantee, from queues that are above theirs. The search holds until a node or a reservation
// changes, and leaves the QueueCache as it found it.
class VictimSearch {
 public:
  // Requires: Guarantees::apply_to the ask's leaf.
  VictimSearch(const Cluster& cluster, QueueCache& cache, NodeChooser& chooser,
               const Reservations& reservations, AskKind ask, PinId pin, Millis now);

  // For an ask that has reserved `own_node`, which may be kNo.
  [[nodiscard]] Preemption plan(NodeId own_node);
  // When a reservation that keeps the ask off a node can first be cancelled, or kNever.
  [[nodiscard]] Millis next_cancellation() const { return next_cancellation_; }

 private:
  using Victims = std::vector<const QueueCache::Allocation*>;

  // A node with the victims that make room there. The least is the best.
  struct Candidate {
    // A node that has room and no possible victim comes last.
    enum class Tier : std::uint8_t { kOrdinary, kTakesOriginator, kHasNoVictims };

    Tier tier;
    Victims victims;
    NodeId node;

    [[nodiscard]] auto key() const { return std::tuple(tier, victims.size(), node); }
  };

  [[nodiscard]] bool is_within_guarantee_without_victims();
  void find_best_candidate(Millis now);
  [[nodiscard]] bool is_open(NodeId node, Millis now);
  [[nodiscard]] std::optional<Candidate> candidate_on(NodeId node);
  [[nodiscard]] Victims useful_first(const Victims& offered, NodeId node);
  [[nodiscard]] std::optional<Victims> enough_of(const Victims& ordered, NodeId node);
  // Appends the victims that would fill the rest of the guarantee. Returns whether it is kept.
  [[nodiscard]] bool add_victims_for_guarantee(Victims& victims);
  [[nodiscard]] Preemption plan_on(const Candidate& candidate);
  // Appends the node's pods that may be victims.
  void add_offered(NodeId node, Victims& offered) const;
  [[nodiscard]] Amounts shortfall_on(NodeId node) const;

  const Cluster* cluster_;
  QueueCache* cache_;
  NodeChooser* chooser_;
  const Reservations* reservations_;
  AskKind ask_;
  PinId pin_;
  const PodClass* cls_;
  bool has_headroom_;
  bool is_within_guarantee_;
  // Nothing if the ask cannot preempt at all.
  std::optional<VictimQueues> queues_;
  // The best of the nodes that any ask may use, and the result on it once that is known.
  std::optional<Candidate> best_;
  std::optional<Preemption> best_plan_;
  bool met_larger_victim_ = false;
  Millis next_cancellation_ = kNever;
};

}  // namespace muster::yunikorn
