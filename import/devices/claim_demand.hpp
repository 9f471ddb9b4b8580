#pragma once

#include <string>
#include <vector>

#include "import/devices/device_sets.hpp"

namespace muster {

// What a claim that has yet to be allocated asks for.
struct ClaimDemand {
  DeviceDemand demand;
  // The devices that each of its requests may take.
  std::vector<DeviceSets::Set> choices;
};

// Works out what claims ask of nodes. `title` names a claim: `the claim template "one-gpu"`.
class ClaimJudge {
 public:
  // `gaps` are the resources that a snapshot could not list.
  ClaimJudge(const DeviceObjects& objects, DeviceSets& sets, const std::vector<std::string>& gaps);

  // Requires: DeviceSets::count_classes has had the claim's classes.
  [[nodiscard]] ClaimDemand demand_of(const ResourceClaim& claim, const std::string& title);
  // For a claim or template that is not among the inputs.
  [[nodiscard]] DeviceDemand demand_of_absent(const DeviceClaim& claim) const;

 private:
  void add_request(const DeviceRequest& request, const std::string& title, ClaimDemand& sum);
  [[nodiscard]] bool lacks(std::string_view resource) const;

  const DeviceObjects* objects_;
  DeviceSets* sets_;
  const std::vector<std::string>* gaps_;
};

[[nodiscard]] std::string title_of(const DeviceClaim& claim);
// By DeviceClass, the devices that a ResourceQuota counts for the claim.
[[nodiscard]] ResourceList devices_by_class(const ResourceClaim& claim);

}  // namespace muster
