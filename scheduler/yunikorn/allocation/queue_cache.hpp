#pragma once

#include <optional>
#include <vector>

#include "scheduler/core/refusal.hpp"
#include "scheduler/core/state/cluster.hpp"
#include "scheduler/yunikorn/details.hpp"

namespace muster::yunikorn {

// What each queue holds, placeholders included, against its limits. Queues are known by their
// position in YuniKornConfig::queues.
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
    int applications = 0;
  };

  QueueCache(const Cluster& cluster, SchedulerId id);

  // Brings one application's entry up to date. Returns whether anything was given back.
  bool update(GroupId group);
  void charge(std::size_t leaf, const PodClass& cls, int pods);

  [[nodiscard]] const Queue& operator[](std::size_t queue) const { return queues_[queue]; }
  [[nodiscard]] std::size_t size() const { return queues_.size(); }
  [[nodiscard]] std::size_t parent(std::size_t queue) const {
    return queues_[queue].config->parent;
  }
  [[nodiscard]] bool contains(std::size_t outer, std::size_t inner) const;

  struct Excess {
    std::size_t queue;
    ResourceId resource;
  };
  // The lowest queue, short of the root, that so many more pods would take past its maximum.
  [[nodiscard]] std::optional<Excess> excess(std::size_t leaf, const PodClass& cls,
                                             int pods = 1) const;
  // The root's maximum is the sum of the nodes.
  [[nodiscard]] bool root_has_room(const PodClass& cls) const;
  // The lowest queue, from the leaf upwards, that has reached its maxapplications.
  [[nodiscard]] std::optional<std::size_t> full_of_applications(std::size_t leaf) const;
  // The largest fraction that the queue uses of its guarantee, or else of the nearest maximum.
  [[nodiscard]] double share(std::size_t queue) const;

 private:
  struct Entry {
    std::size_t leaf = 0;
    ClassCounts class_counts;
    bool has_begun = false;
  };

  void count(const Entry& entry, int sign);

  const Cluster* cluster_;
  SchedulerId id_;
  std::vector<Queue> queues_;
  IdVector<GroupId, Entry> entries_;
  // A scratch buffer, which saves `update` a memory allocation.
  Amounts used_before_;
};

// Whether an application counts against maxapplications.
[[nodiscard]] inline bool has_begun(const Group& group) {
  return group.held > 0 || first_allocation_of(group) != kNever;
}

}  // namespace muster::yunikorn
