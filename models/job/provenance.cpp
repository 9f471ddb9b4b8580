#include "models/job/provenance.hpp"

#include <fmt/format.h>

#include <utility>

namespace muster {
namespace {

std::map<Fact, std::string> facts_of(const PodTemplate& pod) {
  using enum Fact::Kind;
  const NodeConstraints& constraints = pod.constraints;
  std::map<Fact, std::string> facts;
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

std::string Source::text() const {
  return origin.source ? fmt::format("{} ({})", setting, origin.text()) : setting;
}

void Provenance::credit(const PodTemplate& pod, const Source& source) { credit(pod, {}, source); }

void Provenance::credit(const PodTemplate& pod, const Provenance& layer, const Source& otherwise) {
  const Entries before = std::exchange(entries_, {});
  for (const auto& [fact, value] : facts_of(pod)) {
    Entry& entry = entries_[fact] = {value, otherwise};
    for (const Entries* known : {&layer.entries_, &before}) {
      const auto found = known->find(fact);
      if (found != known->end() && found->second.value == value) entry = found->second;
    }
  }
}

void Provenance::pinpoint(const Fact& fact, Source source) {
  if (const auto found = entries_.find(fact); found != entries_.end())
    found->second.source = std::move(source);
}

Source Provenance::source_of(const Fact& fact) const {
  const auto found = entries_.find(fact);
  return found == entries_.end() ? Source() : found->second.source;
}

}  // namespace muster
