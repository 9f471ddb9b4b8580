#include "scheduler/kube/pod_queue.hpp"

#include <algorithm>

namespace muster::kube {

void PodQueue::add(PodRef pod) {
  if (!cluster_->is(pod, PodPhase::kPending)) return;
  const Pod& state = (*cluster_)[pod.id];
  std::optional<LineId>& line = line_of_.grown_to(state.cls);
  if (state.nominated != kNo<NodeId>) {
    open_line(pod, kNo<ClassId>);
  } else if (line) {
    lines_[*line].pods.push_back(pod);
  } else {
    line = open_line(pod, state.cls);
  }
}

std::optional<PodId> PodQueue::front() {
  while (!awake_.empty()) {
    const Head& head = awake_.front();
    const PodRef pod = lines_[head.line].pods.front();
    if (pod.sequence == head.sequence && cluster_->is(pod, PodPhase::kPending)) return pod.id;
    enter(leave_heap());
  }
  return std::nullopt;
}

void PodQueue::put_front_to_sleep() { asleep_.push_back(leave_heap()); }

void PodQueue::single_out_front() {
  if (lines_[awake_.front().line].cls == kNo<ClassId>) return;
  const LineId line = leave_heap();
  const PodRef pod = lines_[line].pods.front();
  lines_[line].pods.pop_front();
  enter(line);
  open_line(pod, kNo<ClassId>);
}

void PodQueue::wake_all() {
  for (const LineId line : asleep_) enter(line);
  asleep_.clear();
}

PodQueue::LineId PodQueue::open_line(PodRef pod, ClassId cls) {
  const LineId id = lines_.acquire();
  Line& line = lines_[id];
  line.pods.push_back(pod);
  line.priority = cluster_->class_of(pod.id).priority;
  line.cls = cls;
  enter(id);
  return id;
}

void PodQueue::enter(LineId id) {
  Line& line = lines_[id];
  while (!line.pods.empty() && !cluster_->is(line.pods.front(), PodPhase::kPending)) {
    line.pods.pop_front();
  }
  if (line.pods.empty()) {
    if (line.cls != kNo<ClassId>) line_of_[line.cls].reset();
    lines_.release(id);
    return;
  }
  awake_.push_back({line.priority, line.pods.front().sequence, id});
  std::push_heap(awake_.begin(), awake_.end());
}

PodQueue::LineId PodQueue::leave_heap() {
  std::pop_heap(awake_.begin(), awake_.end());
  const LineId line = awake_.back().line;
  awake_.pop_back();
  return line;
}

}  // namespace muster::kube
