#include "analysis/explain/causes/room.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/explain/causes/empty_nodes.hpp"
#include "base/text.hpp"

namespace muster {
namespace {

// Of the nodes that would take the pod if they were empty.
struct FreeRoom {
  int nodes = 0;
  Amounts total;
  // By resource, how many pods the nodes would take if only that resource counted.
  Amounts slots;
  std::int64_t pods = 0;
  // The inter-pod filter that rules out a node with room, if any does.
  Reason neighbours = Reason::kNone;
};

FreeRoom free_room_for(ClassId id, const Cluster& cluster, NodeChooser& chooser) {
  const PodClass& cls = cluster.catalog()[id];
  const NodeTable& nodes = cluster.nodes();
  const std::unique_ptr<InterPodIndex> inter_pod = chooser.inter_pod_index(id);
  const Amounts none = Amounts::Zero(cls.request.size());
  FreeRoom room{.total = none, .slots = none};
  Amounts idle = none;
  for (const NodeId node : nodes.slots()) {
    if (nodes.kind_of(node) == NodeTable::kVacant || !nodes.could_hold(node, cls) ||
        !chooser.eligibility(node, cls).allowed())
      continue;
    ++room.nodes;
    for (const auto& [resource, amount] : cls.needs) {
      idle[resource] = std::max<std::int64_t>(0, nodes.idle(node, resource));
      room.total[resource] += idle[resource];
      room.slots[resource] += idle[resource] / amount;
    }
    if (!nodes.has_room(node, cls)) continue;
    const Reason filter =
        inter_pod ? chooser.check_inter_pod(*inter_pod, node, cls) : Reason::kNone;
    if (filter != Reason::kNone) room.neighbours = filter;
    if (filter == Reason::kNone) room.pods += pods_that_fit(cls, idle);
  }
  return room;
}

}  // namespace

std::string counted_pods(const LeftPods& pods) {
  return counted(pods.count, pods.role->name == "pod" ? "pod" : pods.role->name + " pod");
}

std::optional<RootCause> lack_of_room(const LeftPods& pods, const Cluster& cluster,
                                      NodeChooser& chooser) {
  const PodClass& cls = cluster.catalog()[pods.cls];
  const ResourceTable& resources = cluster.catalog().resources();
  const FreeRoom room = free_room_for(pods.cls, cluster, chooser);
  if (room.pods >= pods.count) return std::nullopt;
  if (room.neighbours != Reason::kNone) {
    return RootCause{room.neighbours == Reason::kSharedClaim ? Cause::kDevice : Cause::kNeighbours,
                     fmt::format("it lacks {}, and {}", counted_pods(pods),
                                 describe({room.neighbours}, resources)),
                     std::string(code_of(room.neighbours))};
  }
  const auto share_free = [&](const ResourceNeed& need) {
    return static_cast<double>(room.total[need.resource]) / static_cast<double>(need.amount);
  };
  const bool is_short = share_free(std::ranges::min(cls.needs, {}, share_free)) < pods.count;
  const auto [resource, amount] = is_short ? std::ranges::min(cls.needs, {}, share_free)
                                           : std::ranges::min(cls.needs, {}, [&](const auto& need) {
                                               return room.slots[need.resource];
                                             });
  const auto text = [&, which = resource](Int128 some) {
    return amount_text(resources, which, some);
  };
  const std::string name = resource == kPods ? "of the nodes' pod slots" : resources.name(resource);
  const std::string need = fmt::format("it needs {} {} for {}", text(Int128{amount} * pods.count),
                                       name, counted_pods(pods));
  const std::string supply = fmt::format("{} is free on the {} that it may use",
                                         text(room.total[resource]), counted(room.nodes, "node"));
  const bool is_claimed = is_claimed_device(resources.name(resource));
  if (is_short)
    return RootCause{is_claimed ? Cause::kDevice : Cause::kInsufficient, need + ", and " + supply,
                     name};
  return RootCause{is_claimed ? Cause::kDevice : Cause::kFragmented,
                   fmt::format("{}; {}, but in pieces that hold {} of them", need, supply,
                               room.pods == 0 ? "none" : fmt::format("only {}", room.pods)),
                   name};
}

}  // namespace muster
