#include "sim/metrics/device_aliases.hpp"

#include <algorithm>

namespace muster {

std::map<std::string, std::string> device_aliases_in(const Scenario& scenario) {
  const DeviceBindings& bindings = scenario.admission.devices;
  std::map<std::string, std::string> aliases;
  for (const auto& [name, backing] : bindings.extended) {
    for (const auto& [resource, amount] : backing.demand.requests) {
      if (!is_device_subset(resource)) aliases[name] = resource;
    }
  }
  for (const auto& entry : bindings.quota_resources) {
    const auto has_it = [&](const NodePool& pool) {
      return pool.allocatable.contains(entry.first);
    };
    if (std::ranges::any_of(scenario.pools, has_it)) continue;
    aliases.try_emplace(entry.first,
                        entry.second.size() == 1 ? devices_of_class(*entry.second.begin()) : "");
  }
  return aliases;
}

// Quotas are counted under the admitter's own name, so the results on fairness stay as they are.
void report_device_aliases(Metrics& metrics, const Scenario& scenario) {
  const auto is_by_resource = [](const std::string& name) {
    return name == "resourceHours" || name == "utilisation" || name == "strandedHours" ||
           name == "strandedCost";
  };
  for (const auto& [alias, resource] : device_aliases_in(scenario)) {
    for (Metric& metric : metrics) {
      std::vector<std::string> path = metric.path;
      const auto parent = std::ranges::find_if(path, is_by_resource);
      if (path.end() - parent < 2 || parent[1] != alias) continue;
      parent[1] = resource;
      const auto whole = std::ranges::find(metrics, path, &Metric::path);
      metric.value = whole == metrics.end() ? std::nullopt : whole->value;
    }
  }
}

}  // namespace muster
