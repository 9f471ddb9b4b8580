#include "scheduler/volcano/session/statement.hpp"

namespace muster::volcano {

void Statement::place(PodId pod, Session::NodeChoice choice) {
  if (choice.now) {
    trial_.place(pod, choice.node);
    session_->note_placed(pod);
  } else {
    trial_.nominate(pod, choice.node);
  }
  charge(charges_.emplace_back(Charge{pod, 1}));
}

void Statement::evict(PodId victim, PodId preemptor) {
  trial_.evict(victim, preemptor);
  charge(charges_.emplace_back(Charge{victim, -1}));
}

void Statement::charge(Charge entry) {
  const Cluster& cluster = session_->cluster();
  session_->queues().charge(cluster.spec_of(cluster[entry.pod].group).queue,
                            cluster.class_of(entry.pod), entry.sign);
}

void Statement::undo_to(std::size_t size) {
  for (; charges_.size() > size; charges_.pop_back())
    charge({charges_.back().pod, -charges_.back().sign});
  trial_.undo_to(size);
}

void Statement::commit() {
  std::vector<Eviction>& evictions = session_->cycle().evictions;
  const std::size_t earlier = evictions.size();
  trial_.commit(session_->cycle());
  for (const auto& [victim, preemptor] : evictions | std::views::drop(earlier)) {
    session_->note_cleared(preemptor, session_->cluster()[victim].node);
  }
  hold();
}

void Statement::hold() {
  charges_.clear();
  session_->hold(std::move(trial_));
}

}  // namespace muster::volcano
