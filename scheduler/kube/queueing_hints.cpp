#include "scheduler/kube/queueing_hints.hpp"

#include <algorithm>
#include <utility>

#include "scheduler/core/scheduler.hpp"

namespace muster::kube {

void QueueingHints::read_news(Millis now) {
  node_registered_ = cluster_->registration_revision() > revision_read_;
  room_freed_ =
      cluster_->freed_revision() > std::exchange(revision_read_, cluster_->room_revision());
  if (room_freed_)
    frees_in_instant_ = std::exchange(freed_at_, now) == now ? frees_in_instant_ + 1 : 1;
  node_added_ = std::exchange(node_count_, cluster_->nodes().count()) < cluster_->nodes().count();
  const ChangeLog::Position last = cluster_->nodes().last_change_of_kind();
  nodes_changed_ = std::exchange(nodes_read_, last) != last;
}

int QueueingHints::early_attempts() const {
  // In the recordings Karpenter lifts a node's taint some 40 ms after it registers, and in that
  // time kube-scheduler fails from one to four attempts.
  if (node_registered_ && node_added_) return 1 + static_cast<int>(cluster_->break_tie(4));
  // A job's second pod leaves while the pass that its first began is under way.
  if (!room_freed_ || frees_in_instant_ != 2) return 0;
  constexpr int kFewest = 4;
  const int attempts =
      kFewest + static_cast<int>(cluster_->break_tie(kMostAttemptsBetweenExits - kFewest + 1));
  return std::cmp_less(attempts, cluster_->pending_count()) ? attempts : 0;
}

bool QueueingHints::wakes(PodId pod) {
  const ClassId id = (*cluster_)[pod].cls;
  if (placer_->checks_inter_pod(id)) return true;
  if (!has_eligible_node(id)) return false;
  // A pod that leaves wakes all that lack room, whichever node it was on.
  if (room_freed_) return true;
  const PodClass& cls = cluster_->catalog()[id];
  // A new node wakes the pods that it could hold, although its taints still bar them.
  if (node_registered_ && (cls.request <= cluster_->last_registered()).all()) return true;
  const bool may_preempt = cls.may_preempt && cls.priority > cluster_->catalog().lowest_priority();
  return nodes_changed_ && (may_preempt || placer_->node_for(pod));
}

bool QueueingHints::has_eligible_node(ClassId id) {
  Answer& answer = answers_.grown_to(id);
  if (std::exchange(answer.as_of, nodes_read_) != nodes_read_) {
    answer.has_eligible_node = std::ranges::any_of(cluster_->nodes().slots(), [&](NodeId node) {
      return placer_->is_eligible(node, cluster_->catalog()[id]);
    });
  }
  return answer.has_eligible_node;
}

}  // namespace muster::kube
