#include "scheduler/kueue/device_quota.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "document/scalars.hpp"
#include "import/devices/device_doubts.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/objects/job_scopes.hpp"
#include "scheduler/kueue/config.hpp"
#include "scheduler/kueue/plugin.hpp"

namespace muster::kueue {
namespace {

JobScope waiting_jobs_with_devices(std::vector<std::string> classes) {
  const auto has_class = [classes = std::move(classes)](const PodTemplate& pod) {
    return std::ranges::any_of(pod.devices.demand.by_class, [&](const auto& each) {
      return classes.empty() || std::ranges::count(classes, each.first) > 0;
    });
  };
  return both(jobs_with_pod(has_class), jobs_awaiting(kName));
}

void add_need(std::vector<ResourceNeed>& needs, ResourceId resource, Quantity amount) {
  auto need = std::ranges::lower_bound(needs, resource, {}, &ResourceNeed::resource);
  if (need == needs.end() || need->resource != resource) need = needs.insert(need, {resource, 0});
  need->amount +=
      static_cast<std::int64_t>(std::min<Int128>(amount.rounded_up(), limits::kClusterAmount));
}

}  // namespace

void read_device_mappings(const Value& configuration, ObjectReading& reading) {
  KueueConfig& config = reading.scenario->settings.plugins.edit<KueueConfig>();
  config.device_resources.clear();
  for (const Value& mapping : configuration["resources"]["deviceClassMappings"].list()) {
    const std::string resource = as_name(mapping.require("name"));
    auto& classes = reading.scenario->admission.devices.quota_resources[resource];
    for (const Value& name : mapping.require("deviceClassNames").list()) {
      classes.insert(as_name(name));
      if (!config.device_resources.emplace(as_name(name), resource).second)
        name.refuse("which another mapping has too", "map each DeviceClass once");
    }
    reading.add_unmodelled(mapping["sources"], "the deviceClassMapping",
                           waiting_jobs_with_devices(as_names(mapping["deviceClassNames"])));
  }
  for (const Value& gate : configuration["featureGates"].map()) {
    if (is_among(gate.key, "KueueDRAIntegration KueueDRAIntegrationExtendedResource") &&
        !as_flag(gate))
      reading.add_unmodelled(gate.origin, "Kueue without " + gate.key,
                             waiting_jobs_with_devices({}));
  }
}

void note_unknown_device_mappings(Scenario& scenario) {
  const KueueConfig& config = config_in(scenario.settings);
  if (config.given || config.queues.empty()) return;
  const auto has_claims = [](const PodTemplate& pod) {
    return !pod.devices.claims.empty() && !pod.devices.demand.by_class.empty();
  };
  add_device_doubt("Kueue's quota for devices when its Configuration is not among the inputs",
                   both(jobs_with_pod(has_claims), jobs_awaiting(kName)), scenario);
}

std::optional<DeviceFault> count_devices(const PodTemplate& pod, const Catalog& catalog,
                                         std::vector<ResourceNeed>& needs) {
  const KueueConfig& config = config_in(catalog.settings());
  const ResourceTable& resources = catalog.resources();
  ResourceList by_class = pod.devices.demand.by_class;
  std::erase_if(needs, [&](const ResourceNeed& need) {
    const std::string& name = resources.name(need.resource);
    return is_claimed_device(name) || pod.devices.extended.contains(name);
  });
  // An extended resource keeps its own name if its class has no mapping.
  for (const auto& [resource, device_class] : pod.devices.extended) {
    if (config.device_resources.contains(device_class)) continue;
    const Quantity amount = amount_of(requests_of(pod), resource);
    add_need(needs, resources.find(resource), amount);
    if (amount_of(by_class, device_class) <= amount) by_class.erase(device_class);
  }
  std::optional<DeviceFault> fault;
  for (const auto& [device_class, count] : by_class) {
    const auto mapped = config.device_resources.find(device_class);
    if (mapped != config.device_resources.end()) {
      add_need(needs, resources.find(mapped->second), count);
    } else if (config.given) {
      fault = {"Kueue has no mapping for the DeviceClass " + in_quotes(device_class),
               "add it to resources.deviceClassMappings in Kueue's Configuration"};
    }
  }
  if (pod.devices.demand.why_uncountable.empty()) return fault;
  return DeviceFault{"Kueue cannot count its devices, as " + pod.devices.demand.why_uncountable,
                     "use a ResourceClaimTemplate with an exact count of devices that exist"};
}

}  // namespace muster::kueue
