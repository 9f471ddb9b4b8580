#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <variant>
#include <vector>

#include "base/quantity.hpp"

// Dynamic Resource Allocation. Each set of devices that claims select becomes a resource of the
// nodes as the inputs are read, so schedulers count devices as they count CPUs.
namespace muster {

// Identical devices of one node.
struct DeviceGroup {
  struct Version {
    std::string text;

    auto operator<=>(const Version&) const = default;
  };
  using Attribute = std::variant<bool, std::int64_t, std::string, Version>;

  std::string driver;
  // The keys of both are DOMAIN/NAME.
  std::map<std::string, Attribute, std::less<>> attributes;
  ResourceList capacity;
  // Whether it overlaps with other devices, as a MIG slice that is made on demand does.
  bool is_partitionable = false;
  // allowMultipleAllocations.
  bool is_consumable = false;
  bool is_tainted = false;
  int count = 1;

  auto operator<=>(const DeviceGroup&) const = default;
};

// An entry of a pod's resourceClaims.
struct DeviceClaim {
  // That of a ResourceClaim, or of a ResourceClaimTemplate.
  std::string name;
  bool is_template = false;
  // For a pod of a dump: the ResourceClaim that was made from the template.
  std::string generated;

  auto operator<=>(const DeviceClaim&) const = default;
};

// What claims ask of a node and of quotas. Where there is a doubt, they ask for no more than they
// really do, so that a pod which fits nowhere surely fits nowhere.
struct DeviceDemand {
  // What each pod takes from its node.
  ResourceList requests;
  // By claim: what all its pods take together, from the one node on which they must all run.
  std::map<std::string, ResourceList> shared;
  // By DeviceClass: the devices that quotas count for each pod.
  ResourceList by_class;
  // If no node will do: why not, as a clause, and kube-scheduler's words if it has any.
  std::string fault;
  std::string kube_refusal;
  // Why the devices cannot be counted before the pod has a node, as a clause. An admitter cares.
  std::string why_uncountable;
  // What is not modelled, each as the subject of a sentence.
  std::vector<std::string> doubts;
  // Whether a simulation that passed over those doubts would give wrong waits.
  bool spoils_run = false;
  // Whether the dump shows a claim allocated, which ties it to a node.
  bool is_allocated = false;

  void add(const DeviceDemand& other);
  void add_doubt(std::string what);
  auto operator<=>(const DeviceDemand&) const = default;
};

struct PodDevices {
  std::vector<DeviceClaim> claims;
  // Set by bind_device_claims.
  DeviceDemand demand;
  bool is_bound = false;
  // The DeviceClass behind each extended resource that the pod requests and a class backs.
  std::map<std::string, std::string> extended;
  // For a pod of a dump: whether a claim has yet to be made for it, which a quota may refuse.
  bool awaits_claim = false;

  [[nodiscard]] bool takes_any() const { return !demand.requests.empty(); }
  auto operator<=>(const PodDevices&) const = default;
};

// What the claims and templates that pods name come to in this cluster.
struct DeviceBindings {
  // A namespace, a name, and whether that is a template's.
  using Key = std::tuple<std::string, std::string, bool>;
  struct ExtendedResource {
    std::string device_class;
    // For one device.
    DeviceDemand demand;
  };

  std::map<Key, DeviceDemand> claims;
  std::map<std::string, ExtendedResource> extended;
  // The resources under which an admitter counts devices, each with its DeviceClasses.
  std::map<std::string, std::set<std::string>> quota_resources;
};

struct PodTemplate;

// Adds to the pod what its claims and extended resources ask for, unless that has been done.
void bind_device_claims(PodTemplate& pod, const std::string& name_space,
                        const DeviceBindings& bindings);
// Adds to the pod's demand, and to what the pod has that is not modelled.
void add_device_demand(PodTemplate& pod, const DeviceDemand& demand);

// The resource for all devices of a DeviceClass: "gpu.nvidia.com devices".
[[nodiscard]] std::string devices_of_class(std::string_view device_class);
// Whether the resource stands for devices that pods claim. No name in Kubernetes has a space.
[[nodiscard]] inline bool is_claimed_device(std::string_view resource) {
  return resource.find(' ') != std::string_view::npos;
}
// Whether it only narrows the choice among devices that another resource counts in full.
[[nodiscard]] inline bool is_device_subset(std::string_view resource) {
  return is_claimed_device(resource) && !resource.ends_with(" devices");
}
// For sums that programs take over the containers' requests, such as minResources.
[[nodiscard]] ResourceList without_claimed_devices(ResourceList list);
// Whether it counts claimed devices whose class has "gpu" in its name.
[[nodiscard]] bool is_claimed_gpu(std::string_view resource);

// What follows a class's name in a key of a ResourceQuota.
inline constexpr std::string_view kDeviceQuotaSuffix = ".deviceclass.resource.k8s.io/devices";

}  // namespace muster
