#pragma once

#include <optional>
#include <vector>

#include "scheduler/core/placement/node_chooser.hpp"
#include "scheduler/yunikorn/allocation/queue_cache.hpp"
#include "scheduler/yunikorn/allocation/reservations.hpp"

namespace muster::yunikorn {

// YuniKorn preempts only to bring a queue up to its guarantee, from queues that are above theirs.
class QueuePreemptor {
 public:
  struct Plan {
    NodeId node;
    std::vector<PodId> victims;
  };

  QueuePreemptor(const Cluster& cluster, SchedulerId id, QueueCache& cache, NodeChooser& chooser,
                 const Reservations& reservations)
      : cluster_(&cluster),
        id_(id),
        cache_(&cache),
        chooser_(&chooser),
        reservations_(&reservations) {}

  // Whether the leaf would stay within a guarantee with one more pod of `cls`.
  [[nodiscard]] bool is_within_guarantee(std::size_t leaf, const PodClass& cls) const;
  // It leaves the QueueCache as it found it. Requires: is_within_guarantee holds for the pod.
  [[nodiscard]] std::optional<Plan> find_victims(PodId pod, std::size_t leaf);

 private:
  // The nearest queue from the leaf upwards that guarantees anything that the pod asks for.
  [[nodiscard]] std::optional<std::size_t> guaranteed_queue_of(std::size_t leaf,
                                                               const PodClass& cls) const;
  // Fills in `ceilings_`, and returns whether any leaf has one.
  bool find_victim_queues(std::size_t guaranteed_queue);
  void add_victim_queues(std::size_t queue, std::int64_t priority, std::size_t guaranteed_queue);
  [[nodiscard]] bool is_above_guarantee(std::size_t leaf) const;
  // The pod's leaf queue, or nothing if the pod may not be a victim.
  [[nodiscard]] std::optional<std::size_t> victim_queue_of(PodId pod) const;
  [[nodiscard]] bool is_originator(PodId pod) const;
  // Picks victims until the preemptor has room on `node` and in its queues. Empty if the candidates
  // do not suffice.
  [[nodiscard]] std::vector<PodId> take_from(std::vector<PodId> candidates, NodeId node);

  const Cluster* cluster_;
  SchedulerId id_;
  QueueCache* cache_;
  NodeChooser* chooser_;
  const Reservations* reservations_;
  // Each search goes on from the node where the last ended.
  std::size_t next_node_ = 0;

  // The preemptor's class and leaf queue, during a search.
  const PodClass* cls_ = nullptr;
  std::size_t leaf_ = 0;
  // For each leaf that may give victims, the highest priority that a victim may have.
  std::vector<std::optional<std::int64_t>> ceilings_;
};

}  // namespace muster::yunikorn
