#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "models/script.hpp"
#include "sim/cloud/stock.hpp"
#include "sim/world.hpp"

namespace muster {

// Holds each pool at its size, as far as its market allows. A spot node gets its notice, is lost,
// and is replaced as soon as another is to be had.
//
// Each place in a pool is a seat with a random stream of its own, so a seat's nodes live equally
// long whatever the workloads do and however many other seats there are.
class Fleet {
 public:
  enum class State : std::uint8_t { kEmpty, kBooting, kReady, kRetired };

  struct Seat {
    // Into Blueprint::pools.
    std::size_t pool = 0;
    RandomStream lifetimes{0};
    RandomStream luck{0};
    Machine machine;
    // Without the cordon of a notice or an autoscaler.
    KindId kind{};
    State state = State::kEmpty;
    bool under_notice = false;
    // An autoscaler means to remove it.
    bool leaving = false;
    NodeId node = kNo<NodeId>;
    Millis ready_at = 0;
    Millis lost_at = kNever;
    // Its next launch or readiness.
    Agenda::Ticket change = kNo<Agenda::Ticket>;
    Agenda::Ticket notice = kNo<Agenda::Ticket>;
    Agenda::Ticket loss = kNo<Agenda::Ticket>;

    [[nodiscard]] bool has_node() const {
      return state == State::kBooting || state == State::kReady;
    }
    [[nodiscard]] bool is_going() const { return under_notice || leaving; }
  };

  explicit Fleet(World& world);

  // Brings up the starting nodes.
  void start();

  // Appointments.
  void launch(SeatId seat);
  void make_ready(SeatId seat);
  void give_notice(SeatId seat);
  void step_market(std::size_t source);
  // Call first on taking Due::kNodeLoss.
  void loss_is_due(SeatId seat) { seats_[seat].loss = kNo<Agenda::Ticket>; }

  // Ends the seat's node, which must have no pods left, and launches another after `outage`.
  void lose(SeatId seat, Millis outage);
  // Ends the seat's node as its owner would, and gives up the seat.
  void retire(SeatId seat);
  // The seat waits for a node if none is to be had.
  void add_seat(std::size_t pool) { launch(take_seat(pool)); }
  // Launches one more node. Nothing if the provider has none.
  std::optional<SeatId> grow(std::size_t pool);
  // Cordons the node for an autoscaler, or takes that back.
  void set_leaving(SeatId seat, bool leaving);
  // Lasts as long as the seat's present node.
  void edit(SeatId seat, const std::function<void(NodeKind&)>& change);

  [[nodiscard]] const std::vector<Seat>& seats() const { return seats_; }
  // kNo while it has no ready node.
  [[nodiscard]] NodeId node_in(SeatId seat) const { return seats_[seat].node; }
  // Those that are not given up, in order of creation.
  [[nodiscard]] std::vector<SeatId> seats_matching(const NodeMatch& match) const;
  // For each pool, the seats that are not given up.
  [[nodiscard]] const std::vector<int>& sizes() const { return sizes_; }
  // How many more of a pool's nodes its market will ever allow.
  [[nodiscard]] int most_room(std::size_t pool) const;
  // Grows whenever a node is launched or ends, or gets its notice.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

  // A copy of the cluster in which every node that is to come is ready, and none is under notice.
  [[nodiscard]] Cluster at_full_strength() const;

 private:
  // The pools of one name, which number their seats and nodes together.
  struct Family {
    std::int64_t seats = 0;
    std::int64_t launched = 0;
    std::set<SeatId> retired;
  };

  struct Source {
    Stock stock;
    std::set<SeatId> waiting;
    Agenda::Ticket step = kNo<Agenda::Ticket>;
  };

  void find_sources();
  [[nodiscard]] Source* source_of(std::size_t pool);
  [[nodiscard]] bool can_launch(std::size_t pool);
  void serve(Source& source);

  SeatId take_seat(std::size_t pool);
  void give_up(SeatId seat);
  void occupy(SeatId seat);
  void boot(SeatId seat);
  void doom(SeatId seat, Millis time);
  void end_node(SeatId seat, bool interrupted);
  void publish_kind(const Seat& seat);

  World* world_;
  std::vector<Family> families_;
  std::vector<Source> sources_;
  // These two follow Blueprint::pools.
  std::vector<std::optional<std::size_t>> source_index_;
  std::vector<int> sizes_;
  std::vector<Seat> seats_;
  std::uint64_t revision_ = 0;
};

}  // namespace muster
