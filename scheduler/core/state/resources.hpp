#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "base/quantity.hpp"
#include "scheduler/core/state/devices.hpp"

namespace muster {

using ResourceId = int;

inline constexpr ResourceId kCpu = 0;
inline constexpr ResourceId kMemory = 1;
inline constexpr ResourceId kPods = 2;
inline constexpr ResourceId kNoResource = -1;

// One figure for each resource: millicores for CPU, and whole units for the rest.
using Amounts = Eigen::Array<std::int64_t, Eigen::Dynamic, 1>;

// Numbers the resources of a scenario.
class ResourceTable {
 public:
  explicit ResourceTable(const std::set<std::string>& names);

  [[nodiscard]] int size() const { return static_cast<int>(names_.size()); }
  [[nodiscard]] const std::string& name(ResourceId resource) const { return names_[resource]; }
  // kNoResource if the scenario never mentions it.
  [[nodiscard]] ResourceId find(std::string_view name) const;
  [[nodiscard]] ResourceId gpu_share() const { return find(kGpuShareName); }

  // Resources that the table lacks are dropped, and an amount past the cluster limit is capped.
  [[nodiscard]] Amounts dense(const ResourceList& list) const;
  [[nodiscard]] static Quantity quantity(ResourceId resource, Int128 amount);

 private:
  std::vector<std::string> names_;
};

}  // namespace muster
