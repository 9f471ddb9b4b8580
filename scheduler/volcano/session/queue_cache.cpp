#include "scheduler/volcano/session/queue_cache.hpp"

#include <algorithm>
#include "scheduler/volcano/details.hpp"

namespace muster::volcano {

bool is_visible(const Cluster& cluster, GroupId group, SchedulerId scheduler) {
  return cluster[group].exists() && cluster.spec_of(group).scheduler == scheduler &&
         cluster.spec_of(group).queue != kNo<QueueId>;
}

QueueCache::QueueCache(const Cluster& cluster, SchedulerId scheduler)
    : cluster_(&cluster), scheduler_(scheduler), admitted_(cluster.catalog().resources().size()) {
  queue_sums_.resize(queues_in(cluster.catalog().settings()).size());
  for (QueueSums& queue_sums : queue_sums_) queue_sums.resources.resize(admitted_.size());
}

void QueueCache::update(GroupId id) {
  Entry& entry = entries_.grown_to(id);
  if (entry.spec != nullptr) accumulate<-1>(entry);
  entry.spec = nullptr;
  if (!is_visible(*cluster_, id, scheduler_)) return;
  const Group& group = (*cluster_)[id];
  entry = {&cluster_->spec_of(id), group.phase, group.held, group.class_counts};
  accumulate<1>(entry);
}

template <int kSign>
void QueueCache::accumulate(const Entry& entry) {
  const GroupSpec& spec = *entry.spec;
  const bool inqueue = entry.phase == GroupPhase::kInqueue;
  const bool running = entry.phase == GroupPhase::kRunning && entry.held >= spec.min_member;
  QueueSums& queue_sums = queue_sums_[spec.queue];
  queue_sums.jobs += kSign;
  for (ResourceId resource = 0; resource < std::ssize(admitted_); ++resource) {
    Int128 allocated = 0;
    Int128 pending = 0;
    for (const ClassCount& class_count : entry.class_counts) {
      const std::int64_t request = cluster_->catalog()[class_count.cls].request[resource];
      allocated += Int128{request} * class_count.held;
      pending += Int128{request} * class_count.pending;
    }
    const Int128 minimum = spec.min_resources ? (*spec.min_resources)[resource] : 0;
    Sums& sums = queue_sums.resources[resource];
    sums.allocated += kSign * allocated;
    sums.requested += kSign * (allocated + pending);
    if (inqueue) admitted_[resource] += kSign * minimum;
    if (allocated >= minimum) {
      sums.elastic += kSign * (allocated - minimum);
    } else if (inqueue || running) {
      sums.outstanding += kSign * (minimum - allocated);
      if (running) admitted_[resource] += kSign * (minimum - allocated);
    }
  }
}

}  // namespace muster::volcano
