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
  filed_.resize(filings_.size());
  filed_[index_of(id)] = true;
  ++size_;
}

void Backlog::remove(GroupId group) {
  if (index_of(group) >= filed_.size() || !filed_[index_of(group)]) return;
  const Filing& filing = filings_[group];
  filing.line->second.erase(filing.member);
  if (filing.line->second.empty()) queues_[filing.queue].erase(filing.line);
  filed_[index_of(group)] = false;
  --size_;
}

}  // namespace muster::volcano
