#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "scheduler/core/placement/eligibility.hpp"
#include "scheduler/core/state/cluster.hpp"
#include "scheduler/core/topology/domain_room.hpp"
#include "scheduler/volcano/config.hpp"
#include "scheduler/volcano/topology/hypernode_list.hpp"

namespace muster::volcano {

// Names a HyperNode for as long as a run lasts, whereas a DomainId changes when nodes come and go.
enum class HyperNodeId : std::uint32_t {};

// The HyperNodes during one cycle, and the sums that the plugin network-topology-aware keeps for
// each. Wherever a DomainId may be kNo, that stands for no HyperNode.
class HyperNodes {
 public:
  struct Tier {
    int tier = 0;
    std::vector<DomainId> domains;
  };

  explicit HyperNodes(const Cluster& cluster);
  HyperNodes(const HyperNodes&) = delete;
  HyperNodes& operator=(const HyperNodes&) = delete;

  // Starts a cycle.
  void open();
  // Counts a pod that is placed or pipelined in this cycle, or one that is evicted with a sign of
  // -1.
  void charge(NodeId node, const PodClass& cls, int sign);
  void note_eviction(NodeId node);

  [[nodiscard]] const DomainTree& tree() const { return tree_; }
  // Those that have nodes, from the lowest to that of the whole cluster.
  [[nodiscard]] std::span<const Tier> tiers() const { return tiers_; }
  [[nodiscard]] int lowest_tier() const { return lowest_tier_; }
  [[nodiscard]] int top_tier() const { return top_tier_; }
  [[nodiscard]] int tier_of(DomainId domain) const {
    return domain == DomainTree::kRoot ? top_tier_ : tree_[domain].tier;
  }
  // The HyperNode of the lowest tier that holds the node, if there is one.
  [[nodiscard]] DomainId leaf_of(NodeId node) const;
  // The narrowest HyperNode that holds both.
  [[nodiscard]] DomainId common_to(DomainId one, DomainId other) const;
  [[nodiscard]] bool holds(DomainId domain, NodeId node) const {
    return common_to(domain, tree_.lowest_of(node)) == domain;
  }

  [[nodiscard]] HyperNodeId lasting_id(DomainId domain) const {
    return domain == kNo<DomainId> ? kNo<HyperNodeId> : lasting_ids_[domain];
  }
  [[nodiscard]] DomainId domain_of(HyperNodeId id) const {
    return id == kNo<HyperNodeId> ? kNo<DomainId> : domains_[id];
  }

  // Whether that much was free or being freed, in sum, when the cycle opened.
  [[nodiscard]] bool had_free(DomainId domain, const Amounts& amounts) const;
  // From 0 to 1, how full the HyperNode would be with `request` more. It is 0 if that overfills it.
  [[nodiscard]] double packing(DomainId domain, const Amounts& request) const;

  // The pods of the class that each HyperNode has room for now. It is valid until the next cycle.
  [[nodiscard]] const DomainRoom& room_for(ClassId cls);
  // Whether a pod is leaving it, so that more could be pipelined than room_for says.
  [[nodiscard]] bool is_gaining_room(DomainId domain) const {
    return changes_[domain].is_gaining_room;
  }

 private:
  using Table = Eigen::Array<std::int64_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  struct Change {
    bool is_listed = false;
    bool is_gaining_room = false;
  };

  void index_tree();
  // Calls `change` for each HyperNode that holds the node, and lists it to be reset.
  template <typename Visit>
  void change_above(NodeId node, Visit change);

  const Cluster* cluster_;
  const HyperNodeList* list_;
  Membership membership_;
  EligibilityTable eligibility_;
  std::vector<std::pair<ResourceId, int>> weights_;
  DomainTree tree_;
  std::vector<Tier> tiers_;
  int lowest_tier_ = 1;
  int top_tier_ = 1;
  // By tier and name.
  std::map<std::pair<int, std::string>, HyperNodeId> ids_by_name_;
  IdVector<DomainId, HyperNodeId> lasting_ids_;
  IdVector<HyperNodeId, DomainId> domains_;
  // By resource, what was requested when the cycle opened.
  std::vector<DomainRoom> requested_;
  // These have a row for each HyperNode.
  Table allocatable_;
  Table releasing_;
  Table charged_;
  IdVector<DomainId, Change> changes_;
  std::vector<DomainId> changed_;
  std::map<ClassId, DomainRoom> rooms_;
};

}  // namespace muster::volcano
