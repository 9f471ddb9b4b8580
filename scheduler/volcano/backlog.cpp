#include "scheduler/volcano/backlog.hpp"

#include <tuple>

namespace muster::volcano {

bool Backlog::Signature::operator<(const Signature& other) const {
  if (spec != other.spec || only != other.only) {
    return std::tie(spec, only) < std::tie(other.spec, other.only);
  }
  return tallies < other.tallies;
}

Backlog::Backlog(const Cluster& cluster) : cluster_(&cluster) {
  queues_.resize(cluster.catalog().settings().queues.size());
}

void Backlog::add(GroupId id, bool alone) {
  const Group& group = (*cluster_)[id];
  const QueueId queue = cluster_->spec_of(id).queue;
  const auto line =
      queues_[queue].try_emplace({group.spec, group.tallies, alone ? id : kNo<GroupId>}).first;
  const auto member = line->second.insert(line->second.end(), {age_of(group), id});
  filings_.grown_to(id) = Filing{queue, line, member};
  ++size_;
}

void Backlog::remove(GroupId group) {
  std::optional<Filing>& filing = filings_.grown_to(group);
  if (!filing) return;
  filing->line->second.erase(filing->member);
  if (filing->line->second.empty()) queues_[filing->queue].erase(filing->line);
  filing.reset();
  --size_;
}

}  // namespace muster::volcano
