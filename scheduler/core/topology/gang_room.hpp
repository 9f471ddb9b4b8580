#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "scheduler/core/topology/domain_tree.hpp"

namespace muster {

// A gang's pods go in slices of `size`, each within one domain of the tier.
struct SliceLayer {
  int tier = 1;
  int size = 1;
};

// How much of one shape of gang each domain has room for. Unlike a DomainRoom it counts whole
// slices and the room beside a leader, and a lowest domain's room need not be that of its nodes.
// A change costs the domains above it. Requires: all lowest domains of the tree are of tier 1.
class GangRoom {
 public:
  struct Counts {
    int pods = 0;
    // Of the widest layer. It is 0 below that layer's tier.
    int slices = 0;
    // What is left once the leader is where it costs least. For a gang that has no leader, these
    // equal the two above.
    int pods_with_leader = 0;
    int slices_with_leader = 0;
    bool holds_leader = false;

    bool operator==(const Counts&) const = default;
  };

  // A domain's place among those of its tier. The one with the least room is first.
  struct Entry {
    bool holds_leader = false;
    int slices = 0;
    int pods = 0;
    std::uint32_t rank = 0;
    DomainId domain{};

    auto operator<=>(const Entry&) const = default;
  };

  // `layers` are from the widest down, and may be empty. `tree` must outlive it. All start at 0.
  GangRoom(const DomainTree& tree, std::vector<SliceLayer> layers, bool has_leader);

  // Gives a lowest domain its room, of which the slices are worked out here.
  void set(DomainId lowest, Counts room);
  // Carries the changes up the tree. The functions below are as of the last call.
  void add_up();

  [[nodiscard]] const Counts& operator[](DomainId domain) const { return states_[domain].counts; }
  // It is kept from the first call on.
  [[nodiscard]] const std::set<Entry>& by_room(int tier);

  [[nodiscard]] const DomainTree& tree() const { return *tree_; }
  [[nodiscard]] const SliceLayer& widest_layer() const { return layers_.front(); }
  // The multiple in which a domain of the tier takes pods, once they are within a widest slice.
  [[nodiscard]] int inner_size(int tier) const;
  [[nodiscard]] bool has_leader() const { return has_leader_; }

 private:
  struct State {
    Counts counts;
    // Sums over the children.
    int pods_below = 0;
    int slices_below = 0;
    bool is_stale = false;
  };

  [[nodiscard]] Counts sum_of_children(DomainId domain) const;
  void change(DomainId id, Counts counts);
  [[nodiscard]] Entry entry_of(DomainId domain) const;

  const DomainTree* tree_;
  std::vector<SliceLayer> layers_;
  bool has_leader_;
  // Keeps every sum within an int.
  int most_pods_;
  IdVector<DomainId, State> states_;
  // By tier.
  std::vector<std::vector<DomainId>> stale_;
  std::map<int, std::set<Entry>> by_room_;
};

}  // namespace muster
