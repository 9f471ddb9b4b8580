#include "models/kube/volume.hpp"

#include <algorithm>
#include <ranges>

#include "base/text.hpp"
#include "models/cloud/provider.hpp"

namespace muster {
namespace {

// Such as topology.ebs.csi.aws.com/zone and topology.gke.io/zone.
bool is_topology_key(std::string_view key, std::string_view ending) {
  return key.ends_with(ending) &&
         (key.starts_with("topology.") || key.starts_with("failure-domain."));
}

bool reaches_pool(const Requirement& requirement, const Labels& labels) {
  if (labels.contains(requirement.key)) return requirement.matches(labels);
  if (!is_topology_key(requirement.key, "/zone"))
    return is_topology_key(requirement.key, "/region") || requirement.matches(labels);
  // Azure's driver gives a disk that is in no zone the empty one.
  const std::string no_zone;
  const auto zone = labels.find(kZoneLabel);
  return zone == labels.end() || requirement.accepts(&zone->second) ||
         (requirement.op == Requirement::Operator::kIn && requirement.accepts(&no_zone));
}

// Kubernetes' own zone and region labels once had other names.
std::string present_name_of(std::string_view key) {
  constexpr std::string_view kOld = "failure-domain.beta.";
  return key.starts_with(kOld) ? "topology." + std::string(key.substr(kOld.size()))
                               : std::string(key);
}

// A Node's labels are all known. An old label stands for the present one, to which the CSI
// migration of a volume translates it.
bool reaches_node(const Requirement& requirement, const Labels& labels) {
  auto found = labels.find(requirement.key);
  if (found == labels.end()) found = labels.find(present_name_of(requirement.key));
  return requirement.accepts(found == labels.end() ? nullptr : &found->second);
}

}  // namespace

VolumeTopology VolumeTopology::at_fault(VolumeCheck check, const std::string& claim,
                                        std::string_view cause) {
  return {
      .fault = claim_in_words(claim) + " " + std::string(cause), .check = check, .claim = claim};
}

VolumeTopology VolumeTopology::for_claim(const std::string& name) const {
  VolumeTopology other = *this;
  other.claim = name;
  if (!fault.empty()) other.fault.replace(0, claim_in_words(claim).size(), claim_in_words(name));
  return other;
}

bool VolumeTopology::allows(const std::string& node_name, const Labels& labels) const {
  // VolumeZone takes a node with no such label to be in a cluster of one zone.
  if (check == VolumeCheck::kZoneLabels &&
      std::ranges::none_of(labels | std::views::keys, is_volume_zone_label))
    return true;
  const auto reaches = node_name.empty() ? reaches_pool : reaches_node;
  const auto matches = [&](const NodeSelectorTerm& term) {
    return std::ranges::all_of(term.expressions,
                               [&](const auto& each) { return reaches(each, labels); }) &&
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

std::string claim_in_words(const std::string& name) {
  return name.empty() ? "the claim that is made for each pod" : "the claim " + in_quotes(name);
}

bool is_volume_zone_label(std::string_view key) {
  const std::string present = present_name_of(key);
  return present == kZoneLabel || present == "topology.kubernetes.io/region";
}

}  // namespace muster
