#include "scheduler/core/state/pins.hpp"

#include <algorithm>

namespace muster {
namespace {

bool is_in_domain(NodeId node, const DomainLabels& domain, const NodeTable& nodes) {
  const Labels& labels = nodes.kinds()[nodes.kind_of(node)].labels;
  return std::ranges::all_of(domain, [&](const auto& label) {
    const auto own = labels.find(label.first);
    return own != labels.end() && own->second == label.second;
  });
}

}  // namespace

PinId Pins::of_node(NodeId node) {
  PinId& pin = of_node_.grown_to(node);
  if (pin == kNowhere) pin = pins_.add({.nodes = {node}});
  return pin;
}

PinId Pins::of_labels(const DomainLabels& labels, const NodeTable& nodes) {
  const auto [entry, is_new] = of_labels_.try_emplace(labels);
  if (!is_new) return entry->second;
  Pin pin{labels};
  for (const NodeId node : nodes.slots()) {
    if (is_in_domain(node, labels, nodes)) pin.nodes.push_back(node);
  }
  return entry->second = pins_.add(std::move(pin));
}

void Pins::note_change_of(NodeId node, const NodeTable& nodes) {
  if (nodes.kind_of(node) == NodeTable::kVacant && index_of(node) < of_node_.size())
    pins_[std::exchange(of_node_[node], kNowhere)].nodes.clear();
  for (const auto& [labels, pin] : of_labels_) {
    auto& members = pins_[pin].nodes;
    const auto at = std::ranges::lower_bound(members, node);
    const bool was_in = at != members.end() && *at == node;
    if (was_in == is_in_domain(node, labels, nodes)) continue;
    if (was_in) {
      members.erase(at);
    } else {
      members.insert(at, node);
    }
  }
}

void Pins::count(NodeId node, const PodClass& cls, int sign) {
  const std::size_t first = index_of(node) * resources_;
  if (first >= requested_.size()) requested_.resize(first + resources_);
  for (const auto& [resource, amount] : cls.needs) requested_[first + resource] += sign * amount;
}

}  // namespace muster
