#include "models/kube/storage.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/maps.hpp"
#include "base/text.hpp"

namespace muster {
namespace {

using ClaimPhase = PersistentVolumeClaim::Phase;

// A label lists several zones with two underscores between them.
NodeSelectorTerm zone_labels_of(const PersistentVolume& volume) {
  NodeSelectorTerm term;
  for (const auto& [key, value] : volume.labels) {
    if (!is_volume_zone_label(key)) continue;
    Requirement zones{.key = key};
    for (const std::string_view zone : split(value, '_')) {
      if (!zone.empty()) zones.values.emplace_back(zone);
    }
    if (!zones.values.empty()) term.expressions.push_back(std::move(zones));
  }
  return term;
}

bool suits_claim(const PersistentVolume& volume, const VolumeClaim& claim) {
  return volume.size >= claim.size && volume.is_block == claim.is_block &&
         (volume.claim || !claim.selector.given || claim.selector.matches(volume.labels)) &&
         std::ranges::all_of(claim.access_modes, [&](const std::string& mode) {
           return std::ranges::count(volume.access_modes, mode) > 0;
         });
}

// The nodes that can mount any of the volumes. Local volumes have a term each, which become one.
std::vector<NodeSelectorTerm> reach_of_any(const std::vector<const PersistentVolume*>& volumes) {
  std::map<std::string, std::set<std::string>> values_by_key;
  std::set<NodeSelectorTerm> others;
  for (const PersistentVolume* volume : volumes) {
    if (volume->node_affinity.empty()) return {};
    for (const NodeSelectorTerm& term : volume->node_affinity) {
      if (term.fields.empty() && term.expressions.size() == 1 &&
          term.expressions.front().op == Requirement::Operator::kIn) {
        const Requirement& only = term.expressions.front();
        values_by_key[only.key].insert(only.values.begin(), only.values.end());
      } else {
        others.insert(term);
      }
    }
  }
  std::vector<NodeSelectorTerm> terms(others.begin(), others.end());
  for (const auto& [key, values] : values_by_key)
    terms.push_back({.expressions = {{.key = key, .values = {values.begin(), values.end()}}}});
  return terms;
}

// A name that Kubernetes would refuse has a part that some tool fills in, as {{workflow.name}} is.
bool has_placeholder(const std::string& name) {
  return name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-") != std::string::npos;
}

// Of several defaults, the API server takes the newest. Empty if there is none.
std::string default_class_of(const Storage& storage) {
  const std::pair<const std::string, StorageClass>* newest = nullptr;
  for (const auto& each : storage.classes) {
    if (each.second.is_default &&
        (newest == nullptr || each.second.created > newest->second.created))
      newest = &each;
  }
  return newest == nullptr ? "" : newest->first;
}

// Follows kube-scheduler's VolumeBinding and VolumeZone for one claim.
class ClaimBinder {
 public:
  ClaimBinder(const Storage& storage, const PersistentVolumeClaim& claim, std::string name_space)
      : storage_(&storage),
        claim_(&claim),
        spec_(&claim.spec),
        key_(std::move(name_space), claim.spec.name),
        class_name_(spec_->storage_class ? *spec_->storage_class : default_class_of(storage)) {}

  [[nodiscard]] std::optional<ClaimBinding> bind() const {
    if (claim_->phase == ClaimPhase::kLost)
      return without_volume(VolumeCheck::kClaimNotLost, "has lost its PersistentVolume");
    if (claim_->is_being_deleted) return fault(VolumeCheck::kClaimNotDeleted, "is being deleted");
    if (!spec_->volume.empty()) return bind_to_named_volume();
    const auto found = storage_->classes.find(class_name_);
    if (found == storage_->classes.end()) return bind_without_class();
    switch (found->second.mode) {
      case StorageClass::Mode::kImmediate:
        return bind_at_once(found->second);
      case StorageClass::Mode::kWaitForFirstConsumer:
        return claim_->selected_node.empty() ? bind_with_pod(found->second)
                                             : bind_on_selected_node(found->second);
      case StorageClass::Mode::kRedacted:
        break;
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] bool is_manifest() const { return claim_->phase == ClaimPhase::kManifest; }
  // A claim from a cluster shows that the volumes and classes beside it are that cluster's.
  [[nodiscard]] bool knows_volumes() const {
    return storage_->lists_volumes || (!is_manifest() && !storage_->volumes.empty());
  }
  [[nodiscard]] bool knows_classes() const {
    return storage_->lists_classes || (!is_manifest() && !storage_->classes.empty());
  }

  [[nodiscard]] ClaimBinding fault(VolumeCheck check, std::string_view cause) const {
    return {{VolumeTopology::at_fault(check, spec_->name, cause)}};
  }

  [[nodiscard]] ClaimBinding without_volume(VolumeCheck check, std::string_view verb) const {
    ClaimBinding binding =
        fault(check, fmt::format("{} {}, which does not exist", verb, in_quotes(spec_->volume)));
    binding.topologies.front().missing_volume = spec_->volume;
    return binding;
  }

  [[nodiscard]] ClaimBinding within(VolumeCheck check, std::vector<NodeSelectorTerm> terms) const {
    if (terms.empty()) return {};
    return {{{.terms = std::move(terms), .check = check, .claim = spec_->name}}};
  }

  [[nodiscard]] ClaimBinding bound_to(const PersistentVolume& volume) const {
    ClaimBinding binding = within(VolumeCheck::kNodeAffinity, volume.node_affinity);
    if (const NodeSelectorTerm zones = zone_labels_of(volume); !zones.expressions.empty())
      append_to(binding.topologies, within(VolumeCheck::kZoneLabels, {zones}).topologies);
    binding.driver = volume.driver;
    return binding;
  }

  [[nodiscard]] ClaimBinding provisioned(const StorageClass& by,
                                         std::vector<NodeSelectorTerm> terms) const {
    ClaimBinding binding = within(VolumeCheck::kCanBind, std::move(terms));
    binding.driver = by.provisioner;
    binding.awaits_provisioning = by.mode == StorageClass::Mode::kWaitForFirstConsumer;
    return binding;
  }

  // A volume that is reserved for the claim is the only one that it gets.
  [[nodiscard]] std::vector<const PersistentVolume*> matching_volumes() const {
    std::vector<const PersistentVolume*> matches;
    const auto names = storage_->available.find(class_name_);
    if (names == storage_->available.end()) return matches;
    for (const std::string& name : names->second) {
      const PersistentVolume& volume = storage_->volumes.at(name);
      if ((volume.claim && *volume.claim != key_) || !suits_claim(volume, *spec_)) continue;
      if (volume.claim) return {&volume};
      matches.push_back(&volume);
    }
    return matches;
  }

  // The volume controller gives a new claim the smallest volume that matches.
  [[nodiscard]] std::optional<ClaimBinding> bind_to_smallest_match() const {
    if (!is_manifest()) return std::nullopt;
    std::vector<const PersistentVolume*> matches = matching_volumes();
    if (matches.empty()) return std::nullopt;
    ClaimBinding binding = bound_to(*std::ranges::min(matches, {}, &PersistentVolume::size));
    binding.candidates = std::move(matches);
    return binding;
  }

  [[nodiscard]] std::string no_volume_matches() const {
    std::vector<std::string> wanted = spec_->access_modes;
    if (!spec_->size.is_zero()) wanted.insert(wanted.begin(), spec_->size.text());
    if (spec_->is_block) wanted.emplace_back("volumeMode Block");
    for (const Requirement& each : spec_->selector.requirements) wanted.push_back(each.text());
    return wanted.empty() ? "no PersistentVolume is available for it"
                          : "no available PersistentVolume offers " + joined(wanted, ", ");
  }

  [[nodiscard]] ClaimBinding without_provisioner(VolumeCheck check) const {
    return fault(check, fmt::format("is not bound: its StorageClass {} makes no volumes, and {}",
                                    in_quotes(class_name_), no_volume_matches()));
  }

  [[nodiscard]] std::optional<ClaimBinding> bind_to_named_volume() const {
    const auto found = storage_->volumes.find(spec_->volume);
    const bool is_bound = claim_->phase == ClaimPhase::kBound;
    const std::string_view asks = "is not bound: it asks for the PersistentVolume";
    if (found == storage_->volumes.end() && storage_->lists_volumes) {
      return is_bound
                 ? without_volume(VolumeCheck::kVolumeExists, "is bound to the PersistentVolume")
                 : without_volume(VolumeCheck::kClaimBound, asks);
    }
    const std::string asked = fmt::format("{} {}", asks, in_quotes(spec_->volume));
    const std::optional<ClaimKey> holder =
        found == storage_->volumes.end() ? std::nullopt : found->second.claim;
    if (!is_bound && holder && *holder != key_) {
      return fault(VolumeCheck::kClaimBound,
                   fmt::format("{}, which belongs to the claim {}", asked,
                               in_quotes(holder->first + "/" + holder->second)));
    }
    if (claim_->phase == ClaimPhase::kPending)
      return fault(VolumeCheck::kClaimBound, asked + ", and the claim's events say what is amiss");
    if (found == storage_->volumes.end()) return std::nullopt;
    return bound_to(found->second);
  }

  // Such a claim binds at once, and only to a volume that exists.
  [[nodiscard]] std::optional<ClaimBinding> bind_without_class() const {
    if (auto binding = bind_to_smallest_match()) return binding;
    if (spec_->storage_class == "") {
      if (is_manifest() && !knows_volumes()) return std::nullopt;
      return fault(VolumeCheck::kClaimBound,
                   "is not bound: its storageClassName is empty, so no volume is made for it");
    }
    if (!knows_classes()) return std::nullopt;
    const std::string others =
        fmt::format("(the cluster has {})", joined(keys_of(storage_->classes), ", "));
    return fault(VolumeCheck::kClaimBound,
                 class_name_.empty()
                     ? "is not bound: it names no StorageClass, and none is the default " + others
                     : fmt::format("is not bound: its StorageClass {} does not exist {}",
                                   in_quotes(class_name_), others));
  }

  [[nodiscard]] std::optional<ClaimBinding> bind_at_once(const StorageClass& own) const {
    if (auto binding = bind_to_smallest_match()) return binding;
    if (!own.provisions()) {
      if (is_manifest() && !knows_volumes()) return std::nullopt;
      return without_provisioner(VolumeCheck::kClaimBound);
    }
    if (is_manifest()) return provisioned(own, own.allowed_topologies);
    return fault(VolumeCheck::kClaimBound,
                 fmt::format("is not bound: the provisioner of its StorageClass {} has made no "
                             "volume for it, and the claim's events say why",
                             in_quotes(class_name_)));
  }

  [[nodiscard]] std::optional<ClaimBinding> bind_with_pod(const StorageClass& own) const {
    std::vector<const PersistentVolume*> matches = matching_volumes();
    std::vector<NodeSelectorTerm> terms = reach_of_any(matches);
    if (own.provisions()) {
      if (own.allowed_topologies.empty() || (!matches.empty() && terms.empty()))
        return provisioned(own, {});
      append_to(terms, own.allowed_topologies);
      return provisioned(own, std::move(terms));
    }
    if (matches.empty()) {
      if (!knows_volumes()) return std::nullopt;
      return without_provisioner(VolumeCheck::kCanBind);
    }
    ClaimBinding binding = within(VolumeCheck::kCanBind, std::move(terms));
    binding.driver = matches.front()->driver;
    binding.candidates = std::move(matches);
    return binding;
  }

  [[nodiscard]] ClaimBinding bind_on_selected_node(const StorageClass& own) const {
    if (claim_->is_selected_node_gone || !own.provisions()) {
      return fault(
          VolumeCheck::kCanBind,
          fmt::format("waits for a volume on the node {}, which {}; its annotation {} "
                      "keeps it there",
                      in_quotes(claim_->selected_node),
                      own.provisions() ? "does not exist" : "nothing provisions", kSelectedNode));
    }
    std::vector<NodeSelectorTerm> terms = own.allowed_topologies;
    if (terms.empty()) terms.emplace_back();
    for (NodeSelectorTerm& term : terms)
      term.fields = {{.key = "metadata.name", .values = {claim_->selected_node}}};
    return provisioned(own, std::move(terms));
  }

  const Storage* storage_;
  const PersistentVolumeClaim* claim_;
  const VolumeClaim* spec_;
  ClaimKey key_;
  std::string class_name_;
};

}  // namespace

// The claims of one namespace may be all that was asked for. Those of two come from a list of all.
bool Storage::lists_claims_of(const std::string& name_space) const {
  return namespaces_with_claims.contains(name_space) ||
         (namespaces_with_claims.size() > 1 && !lacks_some_claims);
}

std::optional<ClaimBinding> Storage::binding_of(const VolumeClaim& claim,
                                                const std::string& name_space) const {
  if (const auto found = claims.find({name_space, claim.name}); found != claims.end())
    return ClaimBinder(*this, found->second, name_space).bind();
  if (claim.name.empty() || claim.is_template) {
    const PersistentVolumeClaim made{claim};
    return ClaimBinder(*this, made, name_space).bind();
  }
  if (!lists_claims_of(name_space) || has_placeholder(claim.name)) return std::nullopt;
  return ClaimBinding{
      {claim.ephemeral_volume.empty()
           ? VolumeTopology::at_fault(VolumeCheck::kClaimExists, claim.name,
                                      "does not exist in the namespace " + in_quotes(name_space))
           : VolumeTopology::at_fault(VolumeCheck::kEphemeralClaimExists, claim.name,
                                      "has not been made for the pod's ephemeral volume, and the "
                                      "pod's events say why")}};
}

void bind_volume_claims(PodTemplate& pod, const Storage& storage) {
  std::erase_if(pod.volume_claims, [&](const VolumeClaim& claim) {
    const std::optional<ClaimBinding> binding = storage.binding_of(claim, pod.name_space);
    if (binding) append_to(pod.constraints.volumes, binding->topologies);
    return binding.has_value();
  });
}

}  // namespace muster
