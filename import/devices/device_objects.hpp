#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/time.hpp"
#include "document/value.hpp"
#include "models/kube/devices.hpp"

// The objects of resource.k8s.io, in the shapes of v1, v1beta2 and v1beta1.
namespace muster {

inline constexpr std::string_view kDeviceApi = "resource.k8s.io";

struct DeviceClass {
  std::vector<std::string> selectors;
  std::string extended_resource;
  Millis created = 0;
};

struct DeviceRequest {
  std::string name;
  std::string device_class;
  std::vector<std::string> selectors;
  // Nothing for allocationMode All.
  std::optional<int> count = 1;
  // The field that is not modelled, such as firstAvailable. The request then asks for nothing.
  std::string unmodelled;
};

// A ResourceClaim, or the spec of a ResourceClaimTemplate.
struct ResourceClaim {
  std::vector<DeviceRequest> requests;
  bool has_constraints = false;
  bool is_being_deleted = false;
  // Whether a pod owns it, because it was made for that pod.
  bool is_generated = false;
  // The devices that it holds, as DRIVER/POOL/DEVICE. Nothing unless it is allocated.
  std::optional<std::vector<std::string>> allocation;
  // The names of the pods in status.reservedFor.
  std::vector<std::string> reserved_for;
};

struct ResourceSlice {
  // DRIVER/POOL.
  std::string pool;
  std::int64_t generation = 0;
  // How many slices the pool has in this generation. 0 if it does not say.
  int slices_in_pool = 0;
  // Empty for devices that several nodes can reach.
  std::string node;
  // Each with its name.
  std::vector<std::pair<std::string, DeviceGroup>> devices;
};

struct DeviceObjects {
  // A namespace and a name.
  using Key = std::pair<std::string, std::string>;

  std::map<std::string, DeviceClass> classes;
  std::vector<ResourceSlice> slices;
  std::map<Key, ResourceClaim> claims;
  std::map<Key, ResourceClaim> templates;
  // Whether some of them were read from a cluster, so that one which is absent does not exist.
  bool is_from_cluster = false;
  bool has_taint_rules = false;
};

// The entries of a pod's resourceClaims, with the claims that its `status` says were made for them.
[[nodiscard]] std::vector<DeviceClaim> device_claims_in(const Value& spec, const Value& status);

// From a map that has `attributes` and `capacity`.
[[nodiscard]] DeviceGroup device_in(const Value& fields, const std::string& driver);
[[nodiscard]] ResourceSlice slice_in(const Value& object);
// Leaves only the newest generation of each pool.
void drop_old_generations(std::vector<ResourceSlice>& slices);

}  // namespace muster
