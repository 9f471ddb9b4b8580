#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/time.hpp"
#include "models/kube/pod.hpp"

// The cluster's storage objects, and how kube-scheduler binds a pod's claims to them.
namespace muster {

inline constexpr std::string_view kSelectedNode = "volume.kubernetes.io/selected-node";
// The annotations that preceded storageClassName and kDefaultStorageClass, and still work.
inline constexpr std::string_view kBetaStorageClass = "volume.beta.kubernetes.io/storage-class";
inline constexpr std::string_view kBetaDefaultStorageClass =
    "storageclass.beta.kubernetes.io/is-default-class";

// A namespace and a name.
using ClaimKey = std::pair<std::string, std::string>;

struct PersistentVolumeClaim {
  // A manifest has no phase, and is judged by what would become of it.
  enum class Phase : std::uint8_t { kManifest, kPending, kBound, kLost };

  VolumeClaim spec;
  Phase phase = Phase::kManifest;
  bool is_being_deleted = false;
  // The node for which a volume is being provisioned, and whether the cluster has lost it.
  std::string selected_node;
  bool is_selected_node_gone = false;
};

struct PersistentVolume {
  std::vector<NodeSelectorTerm> node_affinity;
  Labels labels;
  std::string storage_class;
  Quantity size;
  std::vector<std::string> access_modes;
  bool is_block = false;
  // Empty unless it is a CSI volume.
  std::string driver;
  // spec.claimRef.
  std::optional<ClaimKey> claim;
  // Whether a claim could be bound to it now.
  bool is_available = true;
};

struct StorageClass {
  enum class Mode : std::uint8_t { kImmediate, kWaitForFirstConsumer, kRedacted };

  std::vector<NodeSelectorTerm> allowed_topologies;
  std::string provisioner;
  Mode mode = Mode::kImmediate;
  bool is_default = false;
  Millis created = kNever;

  [[nodiscard]] bool provisions() const { return provisioner != "kubernetes.io/no-provisioner"; }
};

// What becomes of one of a pod's claims.
struct ClaimBinding {
  // A node must be in all of them.
  std::vector<VolumeTopology> topologies;
  // The CSI driver that attaches the volume, if that is known.
  std::string driver;
  // Whether that driver has yet to provision the volume.
  bool awaits_provisioning = false;
  // If the claim can only take a volume that exists: those that match it.
  std::vector<const PersistentVolume*> candidates;
};

struct Storage {
  std::map<ClaimKey, PersistentVolumeClaim> claims;
  std::map<std::string, PersistentVolume> volumes;
  std::map<std::string, StorageClass> classes;
  // The names of the available volumes, by StorageClass.
  std::map<std::string, std::vector<std::string>> available;
  // From the CSINodes: the most volumes that can be attached, by driver and node.
  std::map<std::string, std::map<std::string, int>> attach_limits;
  // The CSIDrivers for which kube-scheduler looks at a node's free storage.
  std::set<std::string> drivers_with_capacity;

  // An absent object is a fault only if others of its kind were read from a cluster.
  bool lists_volumes = false;
  bool lists_classes = false;
  std::set<std::string> namespaces_with_claims;
  // Whether a snapshot says that it could not list the claims of every namespace.
  bool lacks_some_claims = false;

  [[nodiscard]] bool lists_claims_of(const std::string& name_space) const;
  // Nothing if the inputs say too little about the claim.
  [[nodiscard]] std::optional<ClaimBinding> binding_of(const VolumeClaim& claim,
                                                       const std::string& name_space) const;
};

// Turns each of the pod's volume claims that `storage` knows into constraints.
void bind_volume_claims(PodTemplate& pod, const Storage& storage);

}  // namespace muster
