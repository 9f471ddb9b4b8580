#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "scheduler/core/state/node_table.hpp"

namespace muster {

enum class DomainId : std::uint32_t {};

// A rack, a block or the like. Tiers rise from 1 towards the root.
struct Domain {
  std::string name;
  int tier = 0;
  DomainId parent = kNo<DomainId>;
  // In order of name.
  std::vector<DomainId> children;
  // All the nodes beneath it, in order of NodeId.
  std::vector<NodeId> nodes;
  // Its place among all the domains, in the order of their paths.
  std::uint32_t rank = 0;
};

// The nodes of a cluster, arranged in nested domains. It is a value, and describes the nodes as
// they were when it was made.
class DomainTree {
 public:
  struct Step {
    std::string name;
    int tier = 0;
  };
  // The domains that hold a node, from the widest down. Nothing if the node is not in the tree.
  using Path = std::optional<std::vector<Step>>;

  // Holds every node of the tree. Its tier is above all others, and its name is empty.
  static constexpr DomainId kRoot{0};

  DomainTree(const NodeTable& nodes, const std::function<Path(NodeId)>& path_of);

  // A tier for each of `labels`, of which the first is the widest. The tree has the nodes that have
  // all of those labels and pass `includes`. A pool's node has no hostname label, and is its own
  // domain of that level, as is a named node that lacks the label.
  [[nodiscard]] static DomainTree by_labels(const NodeTable& nodes,
                                            std::span<const std::string> labels,
                                            const std::function<bool(const NodeKind&)>& includes);

  [[nodiscard]] const Domain& operator[](DomainId id) const { return domains_[id]; }
  // A parent comes before its children.
  [[nodiscard]] auto ids() const { return domains_.ids(); }
  [[nodiscard]] std::size_t size() const { return domains_.size(); }
  // The narrowest domain that holds the node, or kNo if the node is not in the tree.
  [[nodiscard]] DomainId lowest_of(NodeId node) const {
    return index_of(node) < lowest_.size() ? lowest_[index_of(node)] : kNo<DomainId>;
  }
  // The widest domain of at most that tier which holds `id`. It is kNo if `id` is above the tier.
  [[nodiscard]] DomainId widest_up_to(int tier, DomainId id) const;
  // The domains of at most that tier whose parents are above it, in the order of their paths.
  [[nodiscard]] std::vector<DomainId> widest_up_to(int tier) const;
  // Whether no node has come, gone or changed its kind since the tree was made.
  [[nodiscard]] bool is_current(const NodeTable& nodes) const {
    return as_of_ == nodes.last_change_of_kind();
  }

 private:
  IdVector<DomainId, Domain> domains_;
  std::vector<DomainId> lowest_;
  ChangeLog::Position as_of_;
};

}  // namespace muster
