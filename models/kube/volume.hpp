#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/quantity.hpp"
#include "models/kube/selector.hpp"

// A pod's volume claims, and where they let it run.
namespace muster {

inline constexpr std::string_view kDefaultStorageClass =
    "storageclass.kubernetes.io/is-default-class";

// The spec of a PersistentVolumeClaim. A pod's reference to one that exists has only the name.
struct VolumeClaim {
  // Empty for a claim that is made for each pod, until the pod has a name.
  std::string name;
  // Nothing stands for the default StorageClass.
  std::optional<std::string> storage_class;
  Quantity size;
  std::vector<std::string> access_modes;
  LabelSelector selector;
  bool is_block = false;
  // spec.volumeName.
  std::string volume;
  // The name of the pod's `ephemeral` volume that the claim is made for, if any.
  std::string ephemeral_volume;
  // Whether a controller makes the claim from this spec if none has its name, as a StatefulSet's
  // does. That goes without saying for a claim with no name.
  bool is_template = false;

  auto operator<=>(const VolumeClaim&) const = default;
};

// kube-scheduler's checks of a pod's volumes, in the order in which it makes them.
enum class VolumeCheck : std::uint8_t {
  // These refuse the pod before any node is looked at.
  kClaimExists,
  kEphemeralClaimExists,
  kClaimNotLost,
  kClaimNotDeleted,
  kClaimBound,
  kVolumeExists,
  // These refuse a node.
  kClaimNotInUse,
  kNodeAffinity,
  kCanBind,
  kZoneLabels,
};

// The nodes that can mount a volume.
struct VolumeTopology {
  // Any one must match. With none, every node can.
  std::vector<NodeSelectorTerm> terms;
  // If no node can: why not, as a clause that names the claim.
  std::string fault;
  // The check that the other nodes fail.
  VolumeCheck check = VolumeCheck::kNodeAffinity;
  // Empty for a claim that is yet to be made for each pod. A `*` stands for the part in which the
  // claims of a job's pods differ.
  std::string claim;
  // The PersistentVolume, if the fault is that it does not exist.
  std::string missing_volume;

  // `cause` continues a sentence whose subject is the claim.
  [[nodiscard]] static VolumeTopology at_fault(VolumeCheck check, const std::string& claim,
                                               std::string_view cause);
  // The same for a claim of another name.
  [[nodiscard]] VolumeTopology for_claim(const std::string& name) const;

  // A storage driver labels each node with a zone of its own, which a pool's nodes lack. So their
  // usual zone label stands in for it, and a pool whose zone or region is not known is in any.
  [[nodiscard]] bool allows(const std::string& node_name, const Labels& labels) const;
  // The zones that the terms name.
  [[nodiscard]] std::vector<std::string> zones() const;
  // The terms.
  [[nodiscard]] std::string text() const;
  auto operator<=>(const VolumeTopology&) const = default;
};

// The claim as the subject of a sentence, even if it has no name yet.
[[nodiscard]] std::string claim_in_words(const std::string& name);

// Whether VolumeZone compares this label of a PersistentVolume with a node's.
[[nodiscard]] bool is_volume_zone_label(std::string_view key);

}  // namespace muster
