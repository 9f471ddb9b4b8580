#include "scheduler/volcano/session/nominations.hpp"

#include <algorithm>
#include <any>
#include <utility>

namespace muster::volcano {
namespace {

// By Pod::sequence. Pods that have since been bound or removed stay until the next change.
using GroupNominations = std::map<std::uint64_t, std::pair<PodId, Nomination>>;

const GroupNominations* nominations_in(const Group& group) {
  return std::any_cast<GroupNominations>(&group.details);
}

bool is_for_pending_pod(const Cluster& cluster, const GroupNominations::value_type& entry) {
  return cluster.is({entry.second.first, entry.first}, PodPhase::kPending);
}

}  // namespace

std::optional<Nomination> nomination_of(const Cluster& cluster, PodId pod) {
  const GroupNominations* all = nominations_in(cluster[cluster[pod].group]);
  if (all == nullptr) return std::nullopt;
  const auto found = all->find(cluster[pod].sequence);
  return found == all->end() ? std::nullopt : std::optional(found->second.second);
}

bool has_nominations(const Cluster& cluster, GroupId group) {
  const GroupNominations* all = nominations_in(cluster[group]);
  return all != nullptr && std::ranges::any_of(*all, [&](const auto& entry) {
           return is_for_pending_pod(cluster, entry);
         });
}

void write_nominations(Cluster& cluster, const std::map<PodId, NodeId>& nodes) {
  std::map<GroupId, GroupNominations> changed;
  for (const auto& [pod, node] : nodes) {
    const Nomination nomination{node, node == kNo<NodeId> ? 0 : cluster.nodes().sequence_of(node)};
    if (nomination_of(cluster, pod) != nomination)
      changed[cluster[pod].group][cluster[pod].sequence] = {pod, nomination};
  }
  for (auto& [group, all] : changed) {
    if (const GroupNominations* earlier = nominations_in(cluster[group]))
      all.insert(earlier->begin(), earlier->end());
    std::erase_if(all, [&](const auto& entry) { return !is_for_pending_pod(cluster, entry); });
    cluster.set_details(group, std::move(all));
  }
}

}  // namespace muster::volcano
