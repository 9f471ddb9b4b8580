#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "scheduler/core/refusal.hpp"
#include "scheduler/core/state/cluster.hpp"
#include "scheduler/yunikorn/details.hpp"

namespace muster::yunikorn {

// What each queue holds, against its limits. A pod counts from when it is given a node until it is
// gone, even if it is terminating or its job has ended. Queues are known by their position in
// YuniKornConfig::queues.
class QueueCache {
 public:
  static constexpr std::size_t kRoot = 0;
  // Marks a resource that has no `max` or no `guaranteed` amount.
  static constexpr std::int64_t kUnset = -1;

  struct Queue {
    const YuniKornConfig::Queue* config;
    std::vector<std::size_t> children;
    Amounts max;
    Amounts guaranteed;
    Amounts used;
    // The part of `used` that YuniKorn has preempted.
    Amounts preempting;
    int applications = 0;
  };

  // A pod that is on a node.
  struct Allocation {
    PodRef pod;
    const PodClass* cls;
    std::size_t leaf;
    // The Group::sequence of its application.
    std::uint64_t application;
    bool is_originator;
    bool is_preempted;
  };

  explicit QueueCache(const Cluster& cluster);
  // The queues with every application that the cluster has.
  [[nodiscard]] static QueueCache of(const Cluster& cluster, SchedulerId id);

  // Counts the pods that an application has on nodes when the scheduler first sees it.
  void adopt(GroupId group, const ApplicationState& state);
  // Counts a pod that has been given a node.
  void add(PodId pod, const ApplicationState& state);
  // Says whether the application counts against maxapplications even with no pod on a node.
  void set_active(GroupId group, bool is_active);
  // Drops the pods that have gone.
  void catch_up();
  // Whether an application has stopped counting against maxapplications since the last call.
  [[nodiscard]] bool take_application_ended() { return std::exchange(application_ended_, false); }

  void mark_preempted(PodId pod);
  // Changes only `used`. It is for trials, which must undo it.
  void charge(std::size_t leaf, const PodClass& cls, int pods);

  [[nodiscard]] std::span<const Allocation> allocations_on(NodeId node) const {
    return index_of(node) < allocations_.size() ? allocations_[node]
                                                : std::span<const Allocation>();
  }
  [[nodiscard]] const Queue& operator[](std::size_t queue) const { return queues_[queue]; }
  [[nodiscard]] std::size_t size() const { return queues_.size(); }
  [[nodiscard]] std::size_t parent(std::size_t queue) const {
    return queues_[queue].config->parent;
  }

  struct Excess {
    std::size_t queue;
    ResourceId resource;
  };
  // The lowest queue, short of the root, that so many more pods would take past its maximum.
  [[nodiscard]] std::optional<Excess> excess(std::size_t leaf, const PodClass& cls,
                                             int pods = 1) const;
  // Whether the pod fits below every maximum. The root's is the sum of the nodes.
  [[nodiscard]] bool has_headroom(std::size_t leaf, const PodClass& cls) const;
  // The lowest queue, from the leaf upwards, that has reached its maxapplications.
  [[nodiscard]] std::optional<std::size_t> full_of_applications(std::size_t leaf) const;
  // The largest fraction that the queue uses of its guarantee, or else of the nearest maximum.
  [[nodiscard]] double share(std::size_t queue) const;

 private:
  struct ActiveApplication {
    std::uint64_t application;
    std::size_t leaf;
  };

  void add_to(Amounts Queue::* sum, std::size_t leaf, const PodClass& cls, int pods);
  void drop_gone_pods(NodeId node);
  // An application counts against maxapplications while it has a reference.
  void count_reference(std::uint64_t application, std::size_t leaf, int change);

  const Cluster* cluster_;
  std::vector<Queue> queues_;
  IdVector<NodeId, std::vector<Allocation>> allocations_;
  ChangeLog::Position seen_ = ChangeLog::kStart;
  // By Group::sequence: one for each allocation, and one if the application is active.
  std::unordered_map<std::uint64_t, int> references_;
  IdVector<GroupId, std::optional<ActiveApplication>> active_;
  bool application_ended_ = false;
};

// Whether an application counts against maxapplications even with no pod on a node. One that has
// run gives up its place as soon as it has no ask, and takes it back unchecked with the next.
[[nodiscard]] inline bool is_active(const ApplicationState& state, bool has_asks) {
  return state.has_begun && (has_asks || !state.is_running);
}

}  // namespace muster::yunikorn
