#include "models/job/provenance.hpp"

#include <fmt/format.h>

#include <utility>

namespace muster {
namespace {

std::map<PlacementField, std::string> facts_of(const PodTemplate& pod) {
  using enum PlacementField::Kind;
  const NodeConstraints& constraints = pod.constraints;
  std::map<PlacementField, std::string> facts;
  for (const auto& [resource, amount] : requests_of(pod))
    facts[{kRequest, resource}] = amount.text();
  for (const Toleration& each : constraints.tolerations) facts[{kToleration, each.text()}];
  for (const auto& [key, value] : constraints.node_selector) facts[{kNodeSelector, key}] = value;
  for (const NodeSelectorTerm& term : constraints.affinity.required)
    facts[{kAffinity, term.text()}];
  for (const auto& [weight, term] : constraints.affinity.preferred)
    facts[{kAffinity, fmt::format("preferably {} (weight {})", term.text(), weight)}];
  if (!pod.scheduler_name.empty()) facts[{kScheduler}] = pod.scheduler_name;
  if (!pod.priority_class_name.empty()) facts[{kPriorityClass}] = pod.priority_class_name;
  return facts;
}

}  // namespace

std::string SettingSource::text() const {
  return origin.source ? fmt::format("{} ({})", setting, origin.text()) : setting;
}

void Provenance::credit(const PodTemplate& pod, const SettingSource& source) {
  credit(pod, {}, source);
}

void Provenance::credit(const PodTemplate& pod, const Provenance& layer,
                        const SettingSource& otherwise) {
  const Entries before = std::exchange(entries_, {});
  for (const auto& [fact, value] : facts_of(pod)) {
    Entry& entry = entries_[fact] = {value, otherwise};
    for (const Entries* known : {&layer.entries_, &before}) {
      const auto found = known->find(fact);
      if (found != known->end() && found->second.value == value) entry = found->second;
    }
  }
}

void Provenance::pinpoint(const PlacementField& fact, SettingSource source) {
  if (const auto found = entries_.find(fact); found != entries_.end())
    found->second.source = std::move(source);
}

SettingSource Provenance::source_of(const PlacementField& fact) const {
  const auto found = entries_.find(fact);
  return found == entries_.end() ? SettingSource() : found->second.source;
}

}  // namespace muster
