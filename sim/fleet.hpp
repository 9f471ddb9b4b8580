#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "models/script.hpp"
#include "sim/world.hpp"

namespace muster {

// Holds each pool at its size. A spot node gets its notice, is lost, and is replaced at once.
//
// Each place in a pool is a seat with a random stream of its own, so a seat's nodes live equally
// long whatever the workloads do and however many other seats there are.
class Fleet {
 public:
  using SeatId = std::uint32_t;

  explicit Fleet(World& world);

  // Brings up the starting nodes.
  void start();

  // Appointments.
  void launch(SeatId seat);
  void make_ready(SeatId seat);
  void give_notice(SeatId seat);
  // Call first on taking Due::kNodeLoss.
  void loss_is_due(SeatId seat) { seats_[seat].change = kNo<Agenda::Ticket>; }

  // Ends the seat's node, which must have no pods left, and launches another after `outage`.
  void lose(SeatId seat, Millis outage);
  // Ends the seat's node as its owner would, and gives up the seat.
  void retire(SeatId seat);
  void add_seat(std::size_t pool);
  // Lasts as long as the seat's present node.
  void edit(SeatId seat, const std::function<void(NodeKind&)>& change);

  // kNo while it has no ready node.
  [[nodiscard]] NodeId node_in(SeatId seat) const { return seats_[seat].node; }
  // Those that are not given up, in order of creation.
  [[nodiscard]] std::vector<SeatId> seats_matching(const NodeMatch& match) const;

  // A copy of the cluster in which every node that is to come is ready, and none is under notice.
  [[nodiscard]] Cluster at_full_strength() const;

 private:
  enum class State : std::uint8_t { kEmpty, kBooting, kReady, kRetired };

  struct Pool {
    KindId kind;
    std::int64_t seats = 0;
    std::int64_t launched = 0;
  };

  struct Seat {
    std::size_t pool;
    RandomStream lifetimes;
    Machine machine;
    // Without the cordon of a notice.
    KindId kind;
    State state = State::kEmpty;
    bool under_notice = false;
    NodeId node = kNo<NodeId>;
    Agenda::Ticket notice = kNo<Agenda::Ticket>;
    // Its next launch, readiness or loss.
    Agenda::Ticket change = kNo<Agenda::Ticket>;
  };

  SeatId new_seat(std::size_t pool);
  void end_node(Seat& seat, bool interrupted);
  void publish_kind(const Seat& seat);

  World* world_;
  std::vector<Pool> pools_;
  std::vector<Seat> seats_;
};

}  // namespace muster
