#include "scheduler/volcano/ledger.hpp"

#include <algorithm>

namespace muster::volcano {

bool is_visible(const Cluster& cluster, GroupId group, SchedulerId scheduler) {
  return cluster[group].exists() && cluster.spec_of(group).scheduler == scheduler &&
         cluster.spec_of(group).queue != kNo<QueueId>;
}

Ledger::Ledger(const Cluster& cluster, SchedulerId scheduler)
    : cluster_(&cluster), scheduler_(scheduler), admitted_(cluster.catalog().resources().size()) {
  accounts_.resize(cluster.catalog().settings().queues.size());
  for (Account& account : accounts_) account.resources.resize(admitted_.size());
}

void Ledger::update(GroupId id) {
  Entry& entry = entries_.grown_to(id);
  if (entry.spec != nullptr) post(entry, -1);
  entry.spec = nullptr;
  if (!is_visible(*cluster_, id, scheduler_)) return;
  const Group& group = (*cluster_)[id];
  entry = {&cluster_->spec_of(id), group.phase, group.held, group.tallies};
  post(entry, 1);
}

void Ledger::post(const Entry& entry, int sign) {
  const GroupSpec& spec = *entry.spec;
  const bool inqueue = entry.phase == GroupPhase::kInqueue;
  const bool running = entry.phase == GroupPhase::kRunning && entry.held >= spec.min_member;
  Account& account = accounts_[spec.queue];
  account.jobs += sign;
  for (ResourceId resource = 0; resource < std::ssize(admitted_); ++resource) {
    Int128 allocated = 0;
    Int128 pending = 0;
    for (const Tally& tally : entry.tallies) {
      const Int128 request = cluster_->catalog()[tally.cls].request[resource];
      allocated += request * tally.held;
      pending += request * tally.pending;
    }
    const Int128 minimum = spec.min_resources ? (*spec.min_resources)[resource] : 0;
    const Int128 outstanding = inqueue || running ? std::max<Int128>(minimum - allocated, 0) : 0;
    Sums& sums = account.resources[resource];
    sums.allocated += sign * allocated;
    sums.requested += sign * (allocated + pending);
    sums.outstanding += sign * outstanding;
    sums.elastic += sign * std::max<Int128>(allocated - minimum, 0);
    admitted_[resource] += sign * (inqueue ? minimum : outstanding);
  }
}

}  // namespace muster::volcano
