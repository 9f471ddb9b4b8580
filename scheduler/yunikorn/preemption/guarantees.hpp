#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "scheduler/yunikorn/allocation/queue_cache.hpp"

namespace muster::yunikorn {

// What is left of each queue's guarantee, as a preemptor in one leaf queue reckons it. Pods that
// were preempted count as gone. A trial can move pods, which the destructor undoes.
class Guarantees {
 public:
  Guarantees(QueueCache& cache, std::size_t own_leaf) : cache_(&cache), own_leaf_(own_leaf) {}
  Guarantees(const Guarantees&) = delete;
  Guarantees& operator=(const Guarantees&) = delete;
  ~Guarantees();

  // Whether the leaf or a queue above it has a guarantee. If not, its pods never preempt.
  [[nodiscard]] static bool apply_to(std::size_t leaf, const QueueCache& cache);

  // Whether the preemptor's guarantee has room for so many more pods of the class.
  [[nodiscard]] bool has_room_for(const PodClass& cls, int pods = 1) const;
  // Whether it has none, and no victim could make any. Victims do only in a guarantee that they
  // share with the preemptor.
  [[nodiscard]] bool rule_out(const PodClass& cls) const;
  // Whether the preemptor's guarantee names a resource that the pod asks for.
  [[nodiscard]] bool covers(const PodClass& cls) const;
  // Whether the leaf has no guarantee, or is above it in any resource.
  [[nodiscard]] bool is_exceeded(std::size_t leaf) const;
  // Whether the leaf has no guarantee, or is above it in a resource that the preemptor asks for.
  [[nodiscard]] bool can_spare(std::size_t leaf, const PodClass& preemptor) const;

  void charge(std::size_t leaf, const PodClass& cls, int pods);

 private:
  struct Charge {
    std::size_t leaf;
    const PodClass* cls;
    int pods;
  };

  // The nearest queue, from `queue` upwards, whose guarantee binds it, or else the root.
  [[nodiscard]] std::size_t nearest_guarantee(std::size_t queue) const;
  // Nothing if no guarantee that binds the leaf names the resource.
  [[nodiscard]] std::optional<std::int64_t> remaining(std::size_t leaf, ResourceId resource) const;

  QueueCache* cache_;
  std::size_t own_leaf_;
  std::vector<Charge> charges_;
};

}  // namespace muster::yunikorn
