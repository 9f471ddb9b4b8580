#include "models/kube/volume.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "models/cloud/provider.hpp"

namespace muster {
namespace {

// Such as topology.ebs.csi.aws.com/zone and topology.gke.io/zone.
bool is_topology_key(std::string_view key, std::string_view ending) {
  return key.ends_with(ending) &&
         (key.starts_with("topology.") || key.starts_with("failure-domain."));
}

bool reaches_node(const Requirement& requirement, const Labels& labels) {
  if (labels.contains(requirement.key)) return requirement.matches(labels);
  if (!is_topology_key(requirement.key, "/zone"))
    return is_topology_key(requirement.key, "/region") || requirement.matches(labels);
  // Azure's driver gives a disk that is in no zone the empty one.
  const std::string no_zone;
  const auto zone = labels.find(kZoneLabel);
  return zone == labels.end() || requirement.accepts(&zone->second) ||
         (requirement.op == Requirement::Operator::kIn && requirement.accepts(&no_zone));
}

}  // namespace

bool VolumeTopology::allows(const std::string& node_name, const Labels& labels) const {
  const auto matches = [&](const NodeSelectorTerm& term) {
    return std::ranges::all_of(term.expressions,
                               [&](const auto& each) { return reaches_node(each, labels); }) &&
           std::ranges::all_of(term.fields,
                               [&](const auto& each) { return each.accepts(&node_name); });
  };
  return fault.empty() && (terms.empty() || std::ranges::any_of(terms, matches));
}

std::vector<std::string> VolumeTopology::zones() const {
  std::vector<std::string> names;
  for (const NodeSelectorTerm& term : terms) {
    for (const Requirement& each : term.expressions) {
      if (each.op == Requirement::Operator::kIn && is_topology_key(each.key, "/zone"))
        names.insert(names.end(), each.values.begin(), each.values.end());
    }
  }
  std::erase(names, "");
  return names;
}

std::string VolumeTopology::text() const {
  std::vector<std::string> parts;
  parts.reserve(terms.size());
  for (const NodeSelectorTerm& term : terms) parts.push_back(term.text());
  return joined(parts, " or ");
}

std::optional<VolumeTopology> Storage::topology_of(const VolumeClaim& claim,
                                                   const std::string& name_space) const {
  Claim stored{.storage_class = claim.storage_class};
  if (!claim.name.empty()) {
    const auto found = claims.find({name_space, claim.name});
    if (found == claims.end()) return std::nullopt;
    stored = found->second;
  }
  if (const auto volume = volumes.find(stored.volume); volume != volumes.end())
    return volume->second;
  const auto storage_class = classes.find(stored.storage_class.value_or(default_class));
  // A named claim outlives its pod, and nothing says in which zone it will be.
  if (storage_class == classes.end() ||
      (!claim.name.empty() && storage_class->second.terms.empty()))
    return std::nullopt;
  return storage_class->second;
}

}  // namespace muster
