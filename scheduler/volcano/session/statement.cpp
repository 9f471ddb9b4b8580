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
  charge(charges_.emplace_back(Charge{pod, 1, choice}));
}

void Statement::evict(PodId victim, PodId preemptor) {
  trial_.evict(victim, preemptor);
  session_->tasks().note_evicted(victim);
  const NodeId node = session_->cluster()[victim].node;
  if (HyperNodes* hypernodes = session_->hypernodes()) hypernodes->note_eviction(node);
  charge(charges_.emplace_back(Charge{victim, -1, {node, true}}));
}

void Statement::charge(Charge entry) {
  const Cluster& cluster = session_->cluster();
  session_->queues().charge(cluster.spec_of(cluster[entry.pod].group).queue,
                            cluster.class_of(entry.pod), entry.sign);
  if (HyperNodes* hypernodes = session_->hypernodes())
    hypernodes->charge(entry.where.node, cluster.class_of(entry.pod), entry.sign);
}

std::vector<Statement::Placement> Statement::placements() const {
  std::vector<Placement> all;
  for (const Charge& entry : charges_) {
    if (entry.sign > 0) all.emplace_back(entry.pod, entry.where);
  }
  return all;
}

bool Statement::has_evictions() const {
  return std::ranges::any_of(charges_, [](const Charge& entry) { return entry.sign < 0; });
}

void Statement::undo_to(std::size_t size) {
  for (; charges_.size() > size; charges_.pop_back()) {
    const auto [pod, sign, where] = charges_.back();
    charge({pod, -sign, where});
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
