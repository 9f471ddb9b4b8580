#pragma once

#include <cstdint>
#include <vector>

#include "sim/world.hpp"

namespace muster {

// Holds each pool at its size. A spot node gets its notice, is lost, and is replaced at once.
//
// Each place in a pool is a seat with a random stream of its own, so a seat's nodes live equally
// long whatever the workloads do and however many other seats there are.
class Fleet {
 public:
  explicit Fleet(World& world);

  // Brings up the starting nodes.
  void start();

  // Appointments, whose subject is a seat.
  void make_ready(std::uint32_t seat);
  void give_notice(std::uint32_t seat);
  // Requires: the node has no pods left.
  void replace(std::uint32_t seat);

  [[nodiscard]] NodeId node_in(std::uint32_t seat) const { return seats_[seat].node; }

  // A copy of the cluster in which every pool is at its size and no node is under notice.
  [[nodiscard]] Cluster at_full_strength() const;

 private:
  struct Pool {
    KindId kind;
    KindId cordoned;
    std::int64_t launched = 0;
  };

  struct Seat {
    std::size_t pool;
    RandomStream lifetimes;
    Machine machine;
    // kNo while its node boots.
    NodeId node = kNo<NodeId>;
  };

  World* world_;
  std::vector<Pool> pools_;
  std::vector<Seat> seats_;
};

}  // namespace muster
