#pragma once

#include <map>
#include <string>
#include <vector>

#include "scheduler/kueue/topology/topology_cache.hpp"

namespace muster::kueue {

// Kueue's node controller. A node has failed a workload that is assigned to it if the node is gone,
// or if it takes none of its pods any more and every pod of its namespace there has been deleted.
// Kueue watches only topologies whose lowest level is the hostname.
class FailedNodes {
 public:
  // From the failure to the search for another node.
  static constexpr Millis kBackOff = kSecond;

  struct Failure {
    GroupId group;
    // With more than one, Kueue evicts the workload without a search.
    std::vector<PinId> nodes;
  };

  explicit FailedNodes(const Cluster& cluster) : cluster_(&cluster) {}

  [[nodiscard]] bool has_news() const {
    return cluster_->nodes().last_change_of_kind() != nodes_seen_ ||
           (!watches_.empty() && cluster_->revision() != revision_seen_);
  }
  void catch_up(Millis now);
  [[nodiscard]] Millis next_search() const;
  // Forgets and returns the failures that are due, with the highest priority and oldest first.
  [[nodiscard]] std::vector<Failure> take_due(Millis now);

 private:
  // A workload that has nodes which would not take its pods now.
  struct Watch {
    std::uint64_t sequence = 0;
    std::string name_space;
    std::vector<PinId> suspects;
    std::vector<PinId> failed;
    Millis due = kNever;
  };

  void look_for_suspects();
  void watch(GroupId id);
  [[nodiscard]] bool has_pods_on(PinId node, const std::string& name_space) const;

  const Cluster* cluster_;
  ChangeLog::Position nodes_seen_ = ChangeLog::kStart;
  std::uint64_t revision_seen_ = 0;
  std::map<GroupId, Watch> watches_;
};

}  // namespace muster::kueue
