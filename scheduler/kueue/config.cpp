#include "scheduler/kueue/config.hpp"

#include <algorithm>

#include "base/maps.hpp"

namespace muster::kueue {

bool KueueConfig::Flavor::is_tolerated(const std::vector<Taint>& taints,
                                       const NodeConstraints& pod) const {
  return std::ranges::all_of(taints, [&](const Taint& taint) {
    return taint.effect == TaintEffect::kPreferNoSchedule || tolerated(taint, pod.tolerations) ||
           tolerated(taint, tolerations);
  });
}

bool KueueConfig::Flavor::suits(const NodeConstraints& pod) const {
  if (!is_tolerated(node_taints, pod)) return false;
  for (const auto& [key, value] : pod.node_selector) {
    const auto own = node_labels.find(key);
    if (own != node_labels.end() && own->second != value) return false;
  }
  const auto allows = [&](const NodeSelectorTerm& term) {
    return std::ranges::all_of(term.expressions, [&](const Requirement& each) {
      return !node_labels.contains(each.key) || each.matches(node_labels);
    });
  };
  return pod.affinity.required.empty() || std::ranges::any_of(pod.affinity.required, allows);
}

void KueueConfig::Flavor::inject_into(NodeConstraints& pod) const {
  merge_into(pod.node_selector, node_labels);
  append_to(pod.tolerations, tolerations);
}

const KueueConfig::Flavor* KueueConfig::flavor(std::string_view name) const {
  const auto found = std::ranges::find(flavors, name, &Flavor::name);
  return found == flavors.end() ? nullptr : &*found;
}

const KueueConfig::ClusterQueue* KueueConfig::queue(std::string_view name) const {
  const auto found = std::ranges::find_if(
      queues, [&](const ClusterQueue& each) { return each.member.name == name; });
  return found == queues.end() ? nullptr : &*found;
}

std::optional<KueueConfig::LocalQueue> KueueConfig::local_queue(const std::string& name_space,
                                                                const std::string& name) const {
  const auto found = local_queues.find(name_space + "/" + name);
  if (found != local_queues.end()) return found->second;
  if (!local_queues.empty()) return std::nullopt;
  if (queues.size() == 1) return {{queues.front().member.name}};
  return queue(name) != nullptr ? std::optional(LocalQueue{name}) : std::nullopt;
}

bool KueueConfig::ignores(const std::string& resource) const {
  return std::ranges::any_of(excluded_prefixes,
                             [&](const std::string& each) { return resource.starts_with(each); });
}

}  // namespace muster::kueue
