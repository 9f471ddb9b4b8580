#pragma once

#include <optional>
#include <vector>

#include "scheduler/core/placement/node_chooser.hpp"
#include "scheduler/yunikorn/allocation/queue_cache.hpp"
#include "scheduler/yunikorn/allocation/reservations.hpp"

namespace muster::yunikorn {

// YuniKorn preempts only to bring a queue up to its guarantee, from queues that are above theirs.
class Guarantees {
 public:
  struct Plan {
    NodeId node;
    std::vector<PodId> victims;
  };

  Guarantees(const Cluster& cluster, SchedulerId id, QueueCache& cache, NodeChooser& chooser,
             const Reservations& reservations)
      : cluster_(&cluster),
        id_(id),
        cache_(&cache),
        chooser_(&chooser),
        reservations_(&reservations) {}

  // Whether one more such pod would stay within a guarantee.
  [[nodiscard]] bool cover(std::size_t leaf, const PodClass& cls) const;
  // Requires: cover() holds for the pod. Leaves the books as they were.
  [[nodiscard]] std::optional<Plan> find_victims(PodId pod, std::size_t leaf);

 private:
  // The nearest queue from the leaf upwards that guarantees anything that the pod asks for.
  [[nodiscard]] std::optional<std::size_t> guarantor_of(std::size_t leaf,
                                                        const PodClass& cls) const;
  // Fills in `ceilings_`, and returns whether any leaf has one.
  bool find_donors(std::size_t guarantor);
  void add_donors(std::size_t queue, std::int64_t priority, std::size_t guarantor);
  [[nodiscard]] bool is_above_guarantee(std::size_t leaf) const;
  // Nothing for a pod that may not be a victim.
  [[nodiscard]] std::optional<std::size_t> donor_of(PodId pod) const;
  [[nodiscard]] bool began_its_application(PodId pod) const;
  // Takes candidates until the pod has room on `node` and in its queues. Empty if they do not
  // suffice.
  [[nodiscard]] std::vector<PodId> take_from(std::vector<PodId> candidates, NodeId node);

  const Cluster* cluster_;
  SchedulerId id_;
  QueueCache* cache_;
  NodeChooser* chooser_;
  const Reservations* reservations_;
  // Each search goes on from the node where the last ended.
  std::size_t next_node_ = 0;

  // Of the present search.
  const PodClass* cls_ = nullptr;
  std::size_t leaf_ = 0;
  // For each leaf that may give victims, their highest priority.
  std::vector<std::optional<std::int64_t>> ceilings_;
};

}  // namespace muster::yunikorn
