#include "scheduler/kueue/topology/failed_nodes.hpp"

#include <algorithm>

#include "scheduler/kueue/admission/quota_cache.hpp"

namespace muster::kueue {

void FailedNodes::catch_up(Millis now) {
  if (!has_news()) return;
  if (cluster_->nodes().last_change_of_kind() != nodes_seen_) look_for_suspects();
  revision_seen_ = cluster_->revision();
  std::erase_if(watches_, [&](const auto& entry) {
    const Group& group = (*cluster_)[entry.first];
    return !group.exists() || group.sequence != entry.second.sequence || group.domains.empty() ||
           entry.second.suspects.empty();
  });
  for (auto& [id, own] : watches_) {
    own.failed.clear();
    for (const PinId node : own.suspects) {
      if (!has_pods_on(node, own.name_space)) own.failed.push_back(node);
    }
    own.due = own.failed.empty() ? kNever
                                 : std::min(own.due, own.failed.size() == 1 ? now + kBackOff : now);
  }
}

void FailedNodes::look_for_suspects() {
  const NodeTable& nodes = cluster_->nodes();
  const ChangeLog::Position since = std::exchange(nodes_seen_, nodes.last_change_of_kind()) + 1;
  const bool knows_which = nodes.changes().reaches(since) && since > 1;
  std::vector<char> changed(nodes.slot_count(), knows_which ? 0 : 1);
  if (knows_which)
    nodes.changes_of_kind_since(since, [&](NodeId node) { changed[index_of(node)] = 1; });
  const auto is_touched = [&](const AssignedDomain& domain) {
    const std::span<const NodeId> own = cluster_->pins().nodes(domain.pin);
    return own.empty() || changed[index_of(own.front())] != 0;
  };
  for (const GroupId id : cluster_->groups().ids()) {
    if ((*cluster_)[id].exists() && std::ranges::any_of((*cluster_)[id].domains, is_touched))
      watch(id);
  }
}

void FailedNodes::watch(GroupId id) {
  const Group& group = (*cluster_)[id];
  const KueueConfig& config = config_in(cluster_->catalog().settings());
  Watch& own = watches_[id];
  if (own.sequence != group.sequence) own = {group.sequence};
  own.suspects.clear();
  for (const auto& [index, set, domain] : domain_usage_of(group, cluster_->spec_of(id), config)) {
    const KueueConfig::Flavor& flavor = config.flavors[index];
    own.name_space = set->name_space;
    const auto takes_pods = [&, &pod = set->shape.constraints](NodeId node) {
      const NodeKind& kind = cluster_->nodes().kinds()[cluster_->nodes().kind_of(node)];
      return is_usable(kind) && flavor.is_tolerated(kind.taints, pod);
    };
    if (flavor.ends_with_hosts() && set->is_requested &&
        std::ranges::count(own.suspects, domain.pin) == 0 &&
        std::ranges::none_of(cluster_->pins().nodes(domain.pin), takes_pods))
      own.suspects.push_back(domain.pin);
  }
}

// Kueue 0.19.2 means to look for the workload's own pods, but its query finds the namespace's.
bool FailedNodes::has_pods_on(PinId node, const std::string& name_space) const {
  return std::ranges::any_of(cluster_->pins().nodes(node), [&](NodeId each) {
    return std::ranges::any_of(cluster_->pods_on(each), [&](PodId pod) {
      return (*cluster_)[pod].held() && cluster_->class_of(pod).pod->name_space == name_space;
    });
  });
}

Millis FailedNodes::next_search() const {
  Millis next = kNever;
  for (const auto& [id, own] : watches_) next = std::min(next, own.due);
  return next;
}

std::vector<FailedNodes::Failure> FailedNodes::take_due(Millis now) {
  std::vector<Failure> due;
  for (auto& [id, own] : watches_) {
    if (own.due == kNever || own.due > now) continue;
    own.due = kNever;
    std::erase_if(own.suspects, [&failed = own.failed](PinId node) {
      return std::ranges::count(failed, node) > 0;
    });
    due.push_back({id, std::exchange(own.failed, {})});
  }
  std::ranges::sort(due, {}, [&](const Failure& each) {
    const Group& group = (*cluster_)[each.group];
    return std::tuple(-std::int64_t{cluster_->spec_of(each.group).priority}, queued_at(group),
                      group.age.arrival);
  });
  return due;
}

}  // namespace muster::kueue
