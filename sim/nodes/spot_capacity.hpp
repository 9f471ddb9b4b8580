#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <vector>

#include "models/cloud/market_timeline.hpp"
#include "models/kube/node.hpp"

namespace muster {

using NodeSlotId = std::uint32_t;

// What a provider has of one instance type in one zone, and the nodes that run on it. It looks
// ahead along its timeline, so that the nodes which a step will take can be given notice.
class SpotCapacity {
 public:
  struct Doom {
    NodeSlotId slot;
    Millis time;
  };

  // For the market, instance type and zone of `pool`.
  SpotCapacity(const NodePool& pool, RandomStream root);

  // For each pool that draws on it, before time passes.
  void allow_notice(Millis notice);

  // Brings the steps within the longest notice into view.
  void look_ahead(Millis now);
  // Takes the next step if it is due.
  void step(Millis now);
  // Takes all that are due, unseen. For when it has had no tenants.
  void catch_up(Millis now);
  // When to call look_ahead and step again.
  [[nodiscard]] Millis next_change() const;

  [[nodiscard]] bool admits() const {
    return present_.open && std::ssize(tenants_) < present_.capacity;
  }
  [[nodiscard]] bool is_vacant() const { return tenants_.empty(); }
  // How many more nodes it will ever admit, at best.
  [[nodiscard]] int most_room() const;

  // `luck` decides which steps take the node.
  void join(NodeSlotId slot, RandomStream luck) { tenants_.emplace(slot, Tenant{luck}); }
  void set_end(NodeSlotId slot, Millis time) { tenants_.at(slot).ends = time; }
  void leave(NodeSlotId slot) { tenants_.erase(slot); }

  // The tenants that the steps in view take sooner than they were to go.
  [[nodiscard]] std::vector<Doom> choose_victims();

 private:
  struct Tenant {
    RandomStream luck;
    Millis ends = kNever;
  };

  MarketTimeline timeline_;
  bool reclaims_;
  Millis notice_ = 0;
  MarketStep present_;
  std::deque<MarketStep> in_view_;
  MarketStep next_;
  std::map<NodeSlotId, Tenant> tenants_;
};

}  // namespace muster
