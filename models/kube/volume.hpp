#pragma once

#include <compare>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/kube/selector.hpp"

// Where a pod's persistent volumes let it run.
namespace muster {

inline constexpr std::string_view kDefaultStorageClass =
    "storageclass.kubernetes.io/is-default-class";

// A pod's reference to a PersistentVolumeClaim.
struct VolumeClaim {
  // Empty for a claim that is made for each pod, as that of an ephemeral volume is.
  std::string name;
  // For a claim that is made for each pod. Nothing stands for the default StorageClass.
  std::optional<std::string> storage_class;

  auto operator<=>(const VolumeClaim&) const = default;
};

// The nodes that can mount a volume.
struct VolumeTopology {
  // Any one must match. With none, every node can.
  std::vector<NodeSelectorTerm> terms;
  // If no node can: why not, as a clause that names the claim.
  std::string fault;

  // A storage driver labels each node with a zone of its own, which a pool's nodes lack. So their
  // usual zone label stands in for it, and a node whose zone or region is not known is in any.
  [[nodiscard]] bool allows(const std::string& node_name, const Labels& labels) const;
  // The zones that the terms name.
  [[nodiscard]] std::vector<std::string> zones() const;
  [[nodiscard]] std::string text() const;
  auto operator<=>(const VolumeTopology&) const = default;
};

// The PersistentVolumeClaims, PersistentVolumes and StorageClasses among the inputs.
struct Storage {
  struct Claim {
    // Empty while the claim is not bound.
    std::string volume;
    std::optional<std::string> storage_class;
  };

  // By namespace and name.
  std::map<std::pair<std::string, std::string>, Claim> claims;
  // Each PersistentVolume's node affinity, and each StorageClass's allowedTopologies.
  std::map<std::string, VolumeTopology> volumes;
  std::map<std::string, VolumeTopology> classes;
  std::string default_class;

  // Nothing if the inputs do not say where the claim's volume is or can be.
  [[nodiscard]] std::optional<VolumeTopology> topology_of(const VolumeClaim& claim,
                                                          const std::string& name_space) const;
};

}  // namespace muster
