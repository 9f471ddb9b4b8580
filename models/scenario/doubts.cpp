#include "models/scenario/doubts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/maps.hpp"
#include "base/text.hpp"
#include "models/cloud/label_choices.hpp"
#include "models/cloud/launch_barrier.hpp"
#include "models/cloud/windows.hpp"

namespace muster {
namespace {

constexpr std::string_view kDescribeType =
    "add a Node of that type to the inputs, or describe it in cloud.instanceTypes";

Doubt doubt_of_disk(const KarpenterPool& spec) {
  return {fmt::format("the disk of a node of {} is not known", in_quotes(spec.name)),
          "add that NodePool's node class to the inputs"};
}

Doubt doubt_of_new_devices() {
  return {"muster does not model whether an autoscaler adds nodes for claimed devices",
          "give such pods a pool with a count", true};
}

// Whether the NodePool would launch no node for such a pod, whatever types there are.
bool is_closed_to(const ResourceList& requests, const KarpenterPool& spec) {
  return !spec.unreadiness.empty() ||
         std::ranges::any_of(spec.stated_limits, [&](const auto& each) {
           const auto& [resource, limit] = each;
           const bool every_node_has_it =
               resource == "nodes" || resource == kCpuName || resource == kMemoryName;
           return (every_node_has_it && limit.is_zero()) || amount_of(requests, resource) > limit;
         });
}

// One NodePool's requirements together with those of a pod.
class JointRequirements {
 public:
  JointRequirements(const KarpenterPool& spec, const RequirementsByKey& of_pod)
      : spec_(&spec), by_key_(spec.requirements_by_key()) {
    by_key_[std::string(kNodePoolLabel)].push_back({.values = {spec.name}});
    for (const auto& [alias, requirements] : of_pod) {
      const std::string key(usual_label_key(alias));
      of_pod_.insert(key);
      // Karpenter gives a node no label of the user's that the NodePool does not mention.
      if (!by_key_.contains(key) && !spec.node_class.is_well_known(key))
        by_key_[key].push_back({.op = Requirement::Operator::kDoesNotExist});
      append_to(by_key_[key], requirements);
    }
  }

  // Whether a node of some type, known or not, could meet them.
  [[nodiscard]] bool are_possible() const {
    return std::ranges::all_of(by_key_, [&](const auto& entry) {
      const auto& [key, requirements] = entry;
      const NodeClass& node_class = spec_->node_class;
      if (key == kWindowsBuildLabel && !node_class.windows)
        return all_accept(requirements, nullptr);
      if (key == kWindowsBuildLabel && !node_class.windows_build.empty())
        return accepts(key, node_class.windows_build);
      const auto choices = spec_->knowledge.choices.find(key);
      const bool is_settled = key.starts_with("topology.") || key == kOsLabel || key == kArchLabel;
      if (!is_settled) return can_be_met(requirements);
      return choices != spec_->knowledge.choices.end() ? accepts_any(key, choices->second)
             : key.starts_with("topology.")            ? can_be_met(requirements)
                                                       : accepts_any(key, known_values(key));
    });
  }

  // A list of types settles which types there are, and a list of families which families.
  [[nodiscard]] std::optional<Doubt> doubt() const {
    if (!accepts_any(kCapacityTypeLabel, {"on-demand", "spot"})) {
      if (!accepts(kCapacityTypeLabel, "reserved")) return std::nullopt;
      return Doubt{"muster does not model Karpenter's reserved capacity",
                   "describe the reservation as a pool with a count"};
    }
    if (auto label = unknown_label()) return label;
    const std::string prefix(spec_->node_class.trait_prefix());
    for (const std::string& key : {std::string(kInstanceTypeLabel), prefix + "name"}) {
      if (lists_values(key)) return unknown_type(key);
    }
    if (spec_->knowledge.lacks_types) {
      return Doubt{fmt::format("muster knows only the common instance types that {} can launch",
                               in_quotes(spec_->name)),
                   "describe a type that fits in cloud.instanceTypes, or list all your types in "
                   "cloud.catalog"};
    }
    if (lists_values(prefix + "family")) return unknown_type(prefix + "family");
    for (const auto& [key, requirements] : by_key_) {
      if (!spec_->describes_type(key) || spec_->knowledge.unknown_labels.contains(key) ||
          all_accept(requirements, nullptr))
        continue;
      // A list of sizes may well hold one that no type has, but a list of names does not.
      const bool is_name = key.ends_with("category") || key.ends_with("name");
      if (accepts_any(key, known_values(key)) && !(is_name && lists_unknown_value(key))) continue;
      return Doubt{
          "muster does not know every instance type with " + NodeSelectorTerm{requirements}.text(),
          std::string(kDescribeType)};
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] bool accepts(std::string_view key, const std::string& value) const {
    const auto found = by_key_.find(key);
    return found == by_key_.end() || all_accept(found->second, &value);
  }

  [[nodiscard]] bool accepts_any(std::string_view key, const std::set<std::string>& values) const {
    return std::ranges::any_of(values, [&](const auto& value) { return accepts(key, value); });
  }

  [[nodiscard]] std::set<std::string> known_values(std::string_view key) const {
    const auto found = spec_->knowledge.of_types.find(key);
    return found == spec_->knowledge.of_types.end() ? std::set<std::string>() : found->second;
  }

  [[nodiscard]] bool lists_values(const std::string& key) const {
    return by_key_.contains(key) &&
           std::ranges::count(by_key_.at(key), Requirement::Operator::kIn, &Requirement::op) > 0;
  }

  [[nodiscard]] bool lists_unknown_value(const std::string& key) const {
    const std::set<std::string> known = known_values(key);
    return std::ranges::any_of(by_key_.at(key), [&](const Requirement& each) {
      return std::ranges::any_of(each.values, [&](const std::string& value) {
        return accepts(key, value) && !known.contains(value);
      });
    });
  }

  [[nodiscard]] std::optional<Doubt> unknown_label() const {
    for (const std::string& key : of_pod_) {
      const bool is_unplaced = key.starts_with("topology.") &&
                               spec_->node_class.is_well_known(key) &&
                               !spec_->knowledge.choices.contains(key);
      if (all_accept(by_key_.at(key), nullptr) ||
          !(is_unplaced || spec_->knowledge.unknown_labels.contains(key)))
        continue;
      return Doubt{fmt::format("muster does not know which nodes of {} have the label {}",
                               in_quotes(spec_->name), key),
                   "check its spelling, or state it among that NodePool's labels"};
    }
    return std::nullopt;
  }

  // `key` is that of the type's name or of its family.
  [[nodiscard]] std::optional<Doubt> unknown_type(const std::string& key) const {
    const bool is_family = key.ends_with("family");
    const std::string prefix(spec_->node_class.trait_prefix());
    const std::set<std::string> known = known_values(key);
    for (const Requirement& requirement : by_key_.at(key)) {
      for (const std::string& value : requirement.values) {
        if (known.contains(value) || !accepts(key, value)) continue;
        Labels traits = traits_in_name(is_family ? value + "." : value);
        if (is_family) traits.erase("size");
        const auto agrees = [&](const auto& trait) {
          return accepts(prefix + trait.first, trait.second);
        };
        if (!std::ranges::all_of(traits, agrees)) continue;
        return Doubt{
            fmt::format("{} can launch the instance {} {}, whose size or price muster does "
                        "not know",
                        in_quotes(spec_->name), is_family ? "family" : "type", in_quotes(value)),
            std::string(kDescribeType)};
      }
    }
    return std::nullopt;
  }

  const KarpenterPool* spec_;
  RequirementsByKey by_key_;
  // The keys that the pod looks at.
  std::set<std::string> of_pod_;
};

}  // namespace

std::optional<Doubt> doubt_of_refusal(const PodTemplate& pod, const Scenario& scenario) {
  if (scenario.autoscaling.kind != Autoscaling::Kind::kKarpenter) return std::nullopt;
  for (const KarpenterPool& spec : scenario.autoscaling.karpenter.pools) {
    if (spec.min_nodes || any_repels(spec.taints, pod.constraints.tolerations) ||
        is_closed_to(requests_of(pod), spec))
      continue;
    for (const RequirementsByKey& alternative : alternatives_of(pod.constraints)) {
      const JointRequirements joint(spec, alternative);
      if (!joint.are_possible()) continue;
      if (pod.devices.takes_any() && pod.devices.demand.fault.empty())
        return doubt_of_new_devices();
      if (auto doubt = joint.doubt()) return doubt;
      if (spec.knowledge.assumes_disk && amount_of(requests_of(pod), kDiskName) > kAssumedDisk)
        return doubt_of_disk(spec);
    }
  }
  return std::nullopt;
}

std::optional<Doubt> doubt_of_fit(const PodTemplate& pod, const NodePool& offering,
                                  const Scenario& scenario) {
  if (pod.devices.takes_any() && scenario.autoscaling.scales(offering))
    return doubt_of_new_devices();
  if (!offering.karpenter_pool) return std::nullopt;
  const KarpenterPool& spec = scenario.autoscaling.karpenter.pools[*offering.karpenter_pool];
  const auto& unverified = spec.knowledge.unverified_types;
  if (const auto found = unverified.find(offering.label(kInstanceTypeLabel));
      found != unverified.end()) {
    return Doubt{fmt::format("muster does not know which types meet the requirement of {} on {}",
                             in_quotes(spec.name), found->second),
                 "list the NodePool's types in place of that requirement"};
  }
  for (const auto& [key, values] : spec.knowledge.assumed) {
    const std::string value = offering.label(key);
    if (!values.contains(value)) continue;
    Labels elsewhere = offering.kind.labels;
    for (auto& [each_key, each] : elsewhere) {
      if (usual_label_key(each_key) == key) each = "(another)";
    }
    if (pod.constraints.selects("", elsewhere)) continue;
    return Doubt{fmt::format("nothing in the inputs shows that {} can launch a node in {}",
                             in_quotes(spec.name), in_quotes(value)),
                 "add its node class with its status to the inputs, or list cloud.zones"};
  }
  if (spec.knowledge.assumes_disk && amount_of(requests_of(pod), kDiskName) > kLeastUsualDisk)
    return doubt_of_disk(spec);
  return std::nullopt;
}

Doubt doubt_of_limits(const NodePool& offering, const Scenario& scenario) {
  const KarpenterPool& spec =
      scenario.autoscaling.karpenter.pools[offering.karpenter_pool.value_or(0)];
  return {fmt::format("the Nodes of {} have used up its {}, and muster does not know when "
                      "Karpenter will remove some",
                      in_quotes(spec.name), limits_reached(spec, offering)),
          "raise that limit, or wait for those Nodes to go"};
}

Doubt doubt_of_memory(const NodePool& offering) {
  return {fmt::format("it fits a real {}, but Karpenter expects less memory of a type until it has "
                      "seen such a node",
                      offering.label(kInstanceTypeLabel)),
          "add a Node of that type to the inputs, or lower the request"};
}

}  // namespace muster
