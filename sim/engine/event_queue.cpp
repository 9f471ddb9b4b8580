#include "sim/engine/event_queue.hpp"

#include <algorithm>
#include <utility>

namespace muster {

EventQueue::Id EventQueue::schedule(Millis time, EventKind what, std::uint32_t subject) {
  const RecordId id = records_.acquire();
  records_[id] = {.concerns_jobs = concerns_jobs(what), .generation = records_[id].generation};
  const std::uint64_t rank = what == EventKind::kArrival ? subject : ++scheduled_;
  Heap& heap = time <= last_taken_ + kMinute ? soon_ : later_;
  heap.push_back({time, (static_cast<std::uint64_t>(what) << kBitsOfRank) | rank, id, subject});
  std::push_heap(heap.begin(), heap.end());
  for_jobs_ += concerns_jobs(what) ? 1 : 0;
  return id_of(id);
}

void EventQueue::cancel(Id& id) {
  const Id event = std::exchange(id, kNo<Id>);
  if (!is_pending(event)) return;
  Record& record = records_[record_of(event)];
  record.cancelled = true;
  for_jobs_ -= record.concerns_jobs ? 1 : 0;
  if (++cancelled_ * 2 <= records_.in_use()) return;

  // Far-off timeouts would otherwise pile up, one for every job that ever ran.
  for (Heap* heap : {&soon_, &later_}) {
    std::erase_if(*heap, [&](const Entry& entry) {
      if (records_[entry.id].cancelled) records_.release(entry.id);
      return records_[entry.id].cancelled;
    });
    std::make_heap(heap->begin(), heap->end());
  }
  cancelled_ = 0;
}

Millis EventQueue::next_time() {
  for (;; --cancelled_) {
    Heap& heap = first_heap();
    if (heap.empty()) return kNever;
    if (!records_[heap.front().id].cancelled) return heap.front().time;
    drop_first(heap);
  }
}

std::optional<ScheduledEvent> EventQueue::take_at(Millis time) {
  if (next_time() != time || time == kNever) return std::nullopt;
  Heap& heap = first_heap();
  const ScheduledEvent event = heap.front().event();
  last_taken_ = time;
  ++records_[heap.front().id].generation;
  for_jobs_ -= concerns_jobs(event.what) ? 1 : 0;
  drop_first(heap);
  return event;
}

void EventQueue::drop_first(Heap& heap) {
  records_.release(heap.front().id);
  std::pop_heap(heap.begin(), heap.end());
  heap.pop_back();
}

}  // namespace muster
