#include "analysis/explain/causes/empty_nodes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "models/kube/pool_name.hpp"
#include "scheduler/core/placement/eligibility.hpp"

namespace muster {
namespace {

constexpr std::size_t kMostLabelValuesShown = 6;

bool is_selected(const EmptyNodes::Entry& entry, const PodClass& cls) {
  return cls.pod->constraints.selects(entry.kind.name, entry.kind.labels);
}

bool is_large_enough(const EmptyNodes::Entry& entry, const PodClass& cls) {
  return std::ranges::all_of(cls.needs, [&](const ResourceNeed& need) {
    return need.amount <= entry.room[need.resource];
  });
}

bool is_open_to(const EmptyNodes::Entry& entry, const PodClass& cls) {
  return eligibility(cls.pod->constraints, entry.kind).allowed();
}

}  // namespace

std::int64_t pods_that_fit(const PodClass& cls, const Amounts& room) {
  std::int64_t pods = std::numeric_limits<int>::max();
  for (const auto& [resource, amount] : cls.needs) pods = std::min(pods, room[resource] / amount);
  return std::max<std::int64_t>(0, pods);
}

EmptyNodes::EmptyNodes(const ExplainedCluster& explained) : compiled_(&explained.compiled()) {
  const RunState& world = explained.world();
  const Cluster cluster = explained.with_all_nodes_ready();
  const NodeTable& nodes = cluster.nodes();
  const NodeTable& present = world.cluster.nodes();
  for (const NodeId node : nodes.slots()) {
    if (nodes.kind_of(node) == NodeTable::kVacant) continue;
    Amounts room = Amounts::Zero(compiled_->resources().size());
    for (ResourceId resource = 0; resource < room.size(); ++resource)
      room[resource] = nodes.idle(node, resource);
    for (const PodId pod : cluster.pods_on(node)) {
      if (!world.jobs[cluster[pod].owner.job].is_daemon()) room += cluster.class_of(pod).request;
    }
    const bool is_there =
        index_of(node) < present.slot_count() && present.kind_of(node) != NodeTable::kVacant;
    entries_.push_back(
        {nodes.kinds()[nodes.kind_of(node)], std::move(room),
         is_there ? listed_name(*world.machines[node].plan->pool) : "a node to come"});
  }
  for (const PoolPlan& plan : compiled_->pools()) {
    if (compiled_->scenario().autoscaling.scales(*plan.pool))
      entries_.push_back(
          {plan.pool->kind, plan.expected_room, plan.pool->name, plan.pool->most_nodes()});
  }
}

bool EmptyNodes::hold(ClassId id) {
  const auto [known, is_new] = holds_.try_emplace(id);
  const PodClass& cls = compiled_->catalog()[id];
  if (is_new) {
    known->second = std::ranges::any_of(entries_, [&](const Entry& entry) {
      return is_large_enough(entry, cls) && is_open_to(entry, cls);
    });
  }
  return known->second;
}

std::optional<RootCause> EmptyNodes::misfit_of(const ExplainContext& subject) {
  for (const auto& [role, pods] : subject.unplaced_pods()) {
    const std::vector<ClassId> classes = subject.classes_of(*role);
    if (std::ranges::none_of(classes, [&](ClassId id) { return hold(id); }))
      return why_none_holds(compiled_->catalog()[classes.front()], *role->role);
  }
  return std::nullopt;
}

const EmptyNodes::Entry* EmptyNodes::nearest_to(const PodClass& cls) const {
  const Entry* nearest = nullptr;
  std::pair<bool, std::size_t> least;
  for (const Entry& entry : entries_) {
    if (!is_large_enough(entry, cls) || !is_selected(entry, cls)) continue;
    const std::vector<Taint> taints =
        repelling_taints(entry.kind.taints, cls.pod->constraints.tolerations);
    // A node that is only cordoned or not ready is the one that the pod was meant for.
    const auto deliberate = std::ranges::count_if(
        taints, [](const Taint& taint) { return !is_condition_taint(taint.key); });
    const bool is_out_of_reach =
        cls.pod->constraints.volume_out_of_reach(entry.kind.name, entry.kind.labels) != nullptr;
    const std::pair<bool, std::size_t> distance(deliberate > 0,
                                                2 * deliberate + (is_out_of_reach ? 1 : 0));
    if (nearest != nullptr && distance >= least) continue;
    nearest = &entry;
    least = distance;
  }
  return nearest;
}

std::int64_t EmptyNodes::most_room(const PodClass& cls, ResourceId resource) const {
  std::int64_t most = -1;
  for (const Entry& entry : entries_) {
    if (entry.room[resource] > most && is_open_to(entry, cls)) most = entry.room[resource];
  }
  return most;
}

std::int64_t EmptyNodes::capacity_for(const PodClass& cls) const {
  std::int64_t pods = 0;
  for (const Entry& entry : entries_) {
    if (is_large_enough(entry, cls) && is_open_to(entry, cls))
      pods += pods_that_fit(cls, entry.room) * std::min(entry.count, limits::kNodes);
  }
  return pods;
}

std::vector<std::string> EmptyNodes::values_of(const std::string& key) const {
  std::set<std::string> values;
  for (const Entry& entry : entries_) {
    if (const auto found = entry.kind.labels.find(key); found != entry.kind.labels.end())
      values.insert(found->second);
  }
  return {values.begin(), values.end()};
}

RootCause EmptyNodes::why_none_holds(const PodClass& cls, const Role& role) const {
  const NodeConstraints& constraints = cls.pod->constraints;
  const std::string whose = pods_of_role(role.name);
  for (const VolumeTopology& volume : constraints.volumes) {
    if (!volume.fault.empty()) return {Cause::kVolume, volume.fault, volume.fault};
  }
  if (const std::string& fault = cls.pod->devices.demand.fault; !fault.empty())
    return {Cause::kDevice, fault, fault};
  if (entries_.empty()) return {Cause::kInsufficient, "the cluster has no node"};
  if (std::ranges::none_of(entries_, [&](const Entry& entry) { return is_selected(entry, cls); }))
    return why_none_is_selected(cls, role);
  const Entry* nearest = nearest_to(cls);
  if (nearest == nullptr) return why_all_are_too_small(cls, role);
  if (const auto* volume =
          constraints.volume_out_of_reach(nearest->kind.name, nearest->kind.labels)) {
    return {Cause::kVolume,
            fmt::format("a volume of {} can be mounted only where {}, and no node there would take "
                        "the pod",
                        whose, volume->text()),
            volume->text()};
  }
  std::vector<std::string> taints;
  for (const Taint& taint :
       repelling_taints(nearest->kind.taints, cls.pod->constraints.tolerations))
    taints.push_back(taint.text());
  const bool has_pool = nearest->pool != kNodeObjectsPool;
  const std::string example =
      has_pool ? "the nodes of " + nearest->pool : "the node " + nearest->kind.name;
  if (nearest->kind.cordoned) {
    return {Cause::kTaint,
            fmt::format("the nodes that would hold {} are cordoned, such as {}", whose, example),
            nearest->pool};
  }
  std::string text = fmt::format("{} do not tolerate {}, which {}", whose, joined(taints, " and "),
                                 has_pool ? example + " have" : example + " has");
  if (most_room(cls, kPods) >= 0) text += ", and " + why_all_are_too_small(cls, role).text;
  return {Cause::kTaint, std::move(text), joined(taints, " ")};
}

RootCause EmptyNodes::why_none_is_selected(const PodClass& cls, const Role& role) const {
  const NodeConstraints& constraints = cls.pod->constraints;
  const std::string whose = pods_of_role(role.name);
  const bool can_grow = compiled_->scenario().autoscaling.kind != Autoscaling::Kind::kNone;
  const char* no_node = can_grow ? "no node, present or new," : "no node";
  std::vector<std::string> parts;
  for (const auto& [key, value] : constraints.node_selector) {
    parts.push_back(fmt::format("{}={}", key, value));
    std::vector<std::string> values = values_of(key);
    if (std::ranges::binary_search(values, value)) continue;
    const std::string instead = values.empty() ? "none has that key"
                                : values.size() > kMostLabelValuesShown
                                    ? ""
                                    : "its values are " + joined(values, ", ");
    return {Cause::kSelector,
            fmt::format("{} select {}, and {} has that label{}", whose, parts.back(), no_node,
                        instead.empty() ? "" : " (" + instead + ")"),
            parts.back()};
  }
  std::vector<std::string> terms;
  terms.reserve(constraints.affinity.required.size());
  for (const NodeSelectorTerm& term : constraints.affinity.required) terms.push_back(term.text());
  if (!terms.empty()) parts.push_back(joined(terms, " or "));
  return {Cause::kSelector,
          fmt::format("{} require {}, and {} meets {}", whose, joined(parts, " and "), no_node,
                      parts.size() > 1 ? "all of that" : "that"),
          joined(parts, " ")};
}

// Goes by the nodes that the pod may use, or else by those that it selects.
RootCause EmptyNodes::why_all_are_too_small(const PodClass& cls, const Role& role) const {
  const ResourceTable& resources = compiled_->resources();
  const bool has_open = most_room(cls, kPods) >= 0;
  Amounts most = Amounts::Zero(cls.request.size());
  for (const Entry& entry : entries_) {
    if (has_open ? is_open_to(entry, cls) : is_selected(entry, cls)) most = most.max(entry.room);
  }
  const auto coverage = [&](const ResourceNeed& need) {
    return static_cast<double>(most[need.resource]) / static_cast<double>(need.amount);
  };
  const auto [resource, amount] = std::ranges::min(cls.needs, {}, coverage);
  const std::string whose = pods_of_role(role.name);
  if (amount <= most[resource]) {
    return {Cause::kTooLarge, fmt::format("no one node that {} may use has all of {}", whose,
                                          describe(requests_of(*cls.pod)))};
  }
  const std::string& name = resources.name(resource);
  if (is_claimed_device(name)) {
    return {Cause::kDevice,
            fmt::format("{} each claim {} {}, and no node that they may use has {}", whose, amount,
                        name,
                        most[resource] <= 0 ? "any" : fmt::format("more than {}", most[resource])),
            name};
  }
  const std::string limit =
      most[resource] <= 0
          ? "no node that they may use has any"
          : fmt::format("the largest node that they may use has {} beside its DaemonSets",
                        amount_text(resources, resource, most[resource]));
  return {Cause::kTooLarge,
          fmt::format("{} each need {} {}, and {}", whose, amount_text(resources, resource, amount),
                      name, limit),
          name};
}

}  // namespace muster
