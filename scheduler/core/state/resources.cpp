#include "scheduler/core/state/resources.hpp"

#include <algorithm>

#include "base/limits.hpp"

namespace muster {

ResourceTable::ResourceTable(const std::set<std::string>& names)
    : names_{std::string(kCpuName), std::string(kMemoryName), std::string(kPodsName)} {
  for (const std::string& name : names) {
    if (find(name) == kNoResource) names_.push_back(name);
  }
}

ResourceId ResourceTable::find(std::string_view name) const {
  const auto found = std::ranges::find(names_, name);
  return found == names_.end() ? kNoResource : static_cast<ResourceId>(found - names_.begin());
}

Amounts ResourceTable::dense(const ResourceList& list) const {
  Amounts amounts(size());
  for (ResourceId resource = 0; resource < size(); ++resource) {
    const Quantity amount = amount_of(list, name(resource));
    const Int128 units = resource == kCpu ? amount.in_thousandths() : amount.rounded_up();
    amounts[resource] = static_cast<std::int64_t>(std::min<Int128>(units, limits::kClusterAmount));
  }
  return amounts;
}

Quantity ResourceTable::quantity(ResourceId resource, Int128 amount) {
  return resource == kCpu ? Quantity::thousandths(amount) : Quantity::whole(amount);
}

}  // namespace muster
