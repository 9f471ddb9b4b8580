#include "frameworks/flyte/resources.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace muster {
namespace {

constexpr std::string_view kFlyteGpu = "gpu";

Quantity platform_amount(const ResourceList& list, const std::string& resource,
                         const FlytePlatform& platform) {
  return amount_of(list, resource == platform.gpu_resource ? kFlyteGpu : resource);
}

std::array<std::string, 4> managed_resources(const FlytePlatform& platform) {
  return {std::string(kCpuName), std::string(kMemoryName), std::string(kDiskName),
          platform.gpu_resource};
}

Quantity default_request(const std::string& resource, const FlytePlatform& platform) {
  const Quantity given = amount_of(platform.task_defaults, resource);
  if (resource == kCpuName) return given.is_zero() ? platform.default_cpus : given;
  if (resource == kMemoryName) return given.is_zero() ? platform.default_memory : given;
  return {};
}

}  // namespace

void override_resources(Container& container, const FlyteResources& resources,
                        const FlytePlatform& platform) {
  for (const auto& [from, to] : {std::pair(&resources.requests, &container.requests),
                                 {&resources.limits, &container.limits}}) {
    for (const auto& [name, amount] : *from) {
      if (!amount.is_zero()) (*to)[name == kFlyteGpu ? platform.gpu_resource : name] = amount;
    }
  }
}

void complete_resources(Container& container, const FlytePlatform& platform) {
  for (const std::string& resource : managed_resources(platform)) {
    Quantity request = amount_of(container.requests, resource);
    const Quantity limit = amount_of(container.limits, resource);
    if (request.is_zero()) request = limit.is_zero() ? default_request(resource, platform) : limit;
    if (request.is_zero()) continue;
    container.requests[resource] = request;
    container.limits[resource] = limit.is_zero() ? request : limit;
  }
  clamp_resources(container, platform);
}

void clamp_resources(Container& container, const FlytePlatform& platform) {
  for (const std::string& resource : managed_resources(platform)) {
    Quantity most = platform_amount(platform.task_limits, resource, platform);
    for (ResourceList* list : {&container.limits, &container.requests}) {
      const auto found = list->find(resource);
      if (found == list->end() || found->second.is_zero()) continue;
      most = found->second = most.is_zero() ? found->second : std::min(found->second, most);
    }
  }
}

void check_registration(const FlyteResources& resources, const FlytePlatform& platform) {
  const auto refuse = [&](const std::string& fault, std::string_view remedy) {
    throw InputError(resources.source.origin, "Flyte refuses this task: " + fault, remedy);
  };
  for (const ResourceList* list : {&resources.requests, &resources.limits}) {
    for (const auto& [name, amount] : *list) {
      const Quantity most = amount_of(platform.task_limits, name);
      if (most.is_zero() || amount <= most) continue;
      refuse(fmt::format("{} {} is above the platform's limit of {}", name, amount.text(),
                         most.text()),
             "lower it, or raise task_resources.limits");
    }
  }
  for (const auto& [name, request] : resources.requests) {
    const Quantity limit = amount_of(resources.limits, name);
    if (limit.is_zero() || request.is_zero() ||
        (name == kFlyteGpu ? request == limit : request <= limit))
      continue;
    refuse(fmt::format("it requests {} {} with a limit of {}", name, request.text(), limit.text()),
           "make the limit the same as the request");
  }
}

}  // namespace muster
