#pragma once

#include <optional>
#include <string>
#include <vector>

#include "import/objects/kinds.hpp"
#include "scheduler/core/state/catalog.hpp"

// Kueue's quota for the devices that pods claim.
namespace muster::kueue {

// Reads `resources.deviceClassMappings` of Kueue's Configuration.
void read_device_mappings(const Value& configuration, ObjectReading& reading);
// Withholds the verdicts that depend on mappings which the inputs do not show.
void note_unknown_device_mappings(Scenario& scenario);

// Why Kueue finds a Workload inadmissible.
struct DeviceFault {
  std::string text;
  std::string remedy;
};

// Replaces the devices among a pod's `needs` by the resources that their classes are mapped to.
[[nodiscard]] std::optional<DeviceFault> count_devices(const PodTemplate& pod,
                                                       const Catalog& catalog,
                                                       std::vector<ResourceNeed>& needs);

}  // namespace muster::kueue
