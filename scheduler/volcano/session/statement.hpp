#pragma once

#include <boost/container/small_vector.hpp>

#include "scheduler/volcano/session/session.hpp"

namespace muster::volcano {

// Volcano's Statement: a Transaction that also updates the queues' allocations. It is undone unless
// it is committed or held.
class Statement {
 public:
  using Placement = std::pair<PodId, Session::NodeChoice>;

  explicit Statement(Session& session) : session_(&session), trial_(session.cluster()) {}
  Statement(const Statement&) = delete;
  Statement& operator=(const Statement&) = delete;
  ~Statement() { undo_to(0); }

  void place(PodId pod, Session::NodeChoice choice);
  void evict(PodId victim, PodId preemptor);

  [[nodiscard]] std::size_t size() const { return charges_.size(); }
  [[nodiscard]] bool has_evictions() const;
  [[nodiscard]] std::vector<Placement> placements() const;
  void undo_to(std::size_t size);

  // Binds and evicts for good. Pipelined pods stay so until the cycle closes.
  void commit();
  // Binds nothing, but keeps the room until the cycle closes.
  void hold();

 private:
  struct Charge {
    PodId pod;
    int sign;
    Session::NodeChoice where;
  };

  void charge(Charge entry);

  Session* session_;
  Transaction trial_;
  boost::container::small_vector<Charge, 16> charges_;
};

}  // namespace muster::volcano
