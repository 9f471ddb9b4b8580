#include "scheduler/volcano/session/statement.hpp"

#include <algorithm>

namespace muster::volcano {

void Statement::place(PodId pod, Session::NodeChoice choice) {
  if (choice.now) {
    trial_.place(pod, choice.node);
    session_->tasks().note_placed(pod);
  } else {
    trial_.nominate(pod, choice.node);
  }
  charge(charges_.emplace_back(Charge{pod, 1}));
}

void Statement::evict(PodId victim, PodId preemptor) {
  trial_.evict(victim, preemptor);
  session_->tasks().note_evicted(victim);
  charge(charges_.emplace_back(Charge{victim, -1}));
}

void Statement::charge(Charge entry) {
  const Cluster& cluster = session_->cluster();
  session_->queues().charge(cluster.spec_of(cluster[entry.pod].group).queue,
                            cluster.class_of(entry.pod), entry.sign);
}

bool Statement::has_evictions() const {
  return std::ranges::any_of(charges_, [](const Charge& entry) { return entry.sign < 0; });
}

void Statement::undo_to(std::size_t size) {
  for (; charges_.size() > size; charges_.pop_back()) {
    const auto [pod, sign] = charges_.back();
    charge({pod, -sign});
    if (sign < 0) session_->tasks().note_spared(pod);
    session_->tasks().note_step(pod, kNo<NodeId>);
  }
  trial_.undo_to(size);
}

void Statement::commit() {
  for (const Charge& entry : charges_) session_->tasks().note_step(entry.pod, kNo<NodeId>);
  trial_.commit(session_->cycle());
  hold();
}

void Statement::hold() {
  charges_.clear();
  session_->hold(std::move(trial_));
}

}  // namespace muster::volcano
