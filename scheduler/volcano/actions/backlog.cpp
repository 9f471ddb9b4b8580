#include "scheduler/volcano/actions/backlog.hpp"

#include <tuple>
#include "scheduler/volcano/details.hpp"

namespace muster::volcano {

bool Backlog::Signature::operator<(const Signature& other) const {
  if (spec != other.spec || only != other.only) {
    return std::tie(spec, only) < std::tie(other.spec, other.only);
  }
  return class_counts < other.class_counts;
}

Backlog::Backlog(const Cluster& cluster) : cluster_(&cluster) {
  queues_.resize(queues_in(cluster.catalog().settings()).size());
}

void Backlog::add(GroupId id, bool alone) {
  const Group& group = (*cluster_)[id];
  const QueueId queue = cluster_->spec_of(id).queue;
  Signature signature{group.spec, group.class_counts, alone ? id : kNo<GroupId>};
  const Member member{age_of(group), id};
  auto line = queues_[queue].lower_bound(signature);
  if (line != queues_[queue].end() && !(signature < line->first)) {
    filings_.grown_to(id) = {queue, line, line->second.insert(line->second.end(), member)};
  } else {
    line = open_line(queues_[queue], line, std::move(signature), member);
    filings_.grown_to(id) = {queue, line, line->second.begin()};
  }
  if (filed_.size() < filings_.size()) filed_.resize(filings_.size());
  filed_[index_of(id)] = true;
  ++size_;
}

Backlog::Lines::iterator Backlog::open_line(Lines& lines, Lines::iterator hint, Signature signature,
                                            Member first) {
  if (spare_lines_.empty()) return lines.emplace_hint(hint, std::move(signature), Line{first});
  Lines::node_type line = std::move(spare_lines_.back());
  spare_lines_.pop_back();
  line.key() = std::move(signature);
  Line::node_type member = line.mapped().extract(line.mapped().begin());
  member.value() = first;
  line.mapped().insert(std::move(member));
  return lines.insert(hint, std::move(line));
}

void Backlog::remove(GroupId group) {
  if (index_of(group) >= filed_.size() || !filed_[index_of(group)]) return;
  const Filing& filing = filings_[group];
  if (filing.line->second.size() == 1) {
    spare_lines_.push_back(queues_[filing.queue].extract(filing.line));
  } else {
    filing.line->second.erase(filing.member);
  }
  filed_[index_of(group)] = false;
  --size_;
}

}  // namespace muster::volcano
