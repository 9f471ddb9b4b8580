#include "frameworks/flyte/stages/resources.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/maps.hpp"
#include "frameworks/flyte/traps.hpp"

namespace muster {
namespace {

Quantity at_most_if_given(Quantity amount, Quantity most) {
  return most.is_zero() ? amount : std::min(amount, most);
}

// FlytePropeller keeps the platform's GPUs under nvidia.com/gpu, so a GPU of another name has no
// default and no limit.
Quantity platform_amount(const ResourceList& list, std::string_view resource) {
  return amount_of(list, resource == kFlyteNvidiaGpu ? kFlyteGpu : resource);
}

}  // namespace

void assign_resource(Container& container, std::string_view name, Quantity usual) {
  Quantity& request = container.requests[std::string(name)];
  Quantity& limit = container.limits[std::string(name)];
  if (request.is_zero()) request = limit.is_zero() ? usual : limit;
  if (limit.is_zero()) limit = request;
}

void bound_resource(Container& container, std::string_view name, Quantity most,
                    FlyteLaunch& launch) {
  Quantity& request = container.requests[std::string(name)];
  Quantity& limit = container.limits[std::string(name)];
  const Quantity asked = request;
  limit = at_most_if_given(limit, most);
  request = at_most_if_given(at_most_if_given(request, most), limit);
  if (request == asked) return;
  const bool by_platform = request == most;
  launch.report(flyte_traps::kResourcesCut, {},
                fmt::format("Flyte cuts a request for {} {} to {}, which is {}", name, asked.text(),
                            request.text(),
                            by_platform ? "the platform's limit" : "the container's own limit"),
                by_platform ? "ask for less, or raise task_resources.limits"
                            : "set limits wherever requests are set, as a task without limits "
                              "gets its first requests as limits");
}

void adjust_resources(Container& container, bool assigns_defaults, FlyteLaunch& launch) {
  const FlytePlatform& platform = launch.platform;
  for (const std::string_view name :
       {kCpuName, kMemoryName, kDiskName, std::string_view(platform.gpu_resource)}) {
    const bool is_named = container.requests.contains(name) || container.limits.contains(name);
    if (!is_named && name != kCpuName && name != kMemoryName) continue;
    if (assigns_defaults)
      assign_resource(container, name, platform_amount(platform.task_defaults, name));
    bound_resource(container, name, platform_amount(platform.task_limits, name), launch);
  }
}

FlyteResources completed_by_itself(const FlyteResources& resources, FlyteLaunch& launch) {
  Container container;
  put_resources(container, with_kubernetes_names(resources));
  adjust_resources(container, /*assigns_defaults=*/true, launch);
  return {container.requests, container.limits, resources.source};
}

FlyteResources with_kubernetes_names(FlyteResources resources) {
  Container container{.requests = std::move(resources.requests),
                      .limits = std::move(resources.limits)};
  for (ResourceList* list : {&container.requests, &container.limits})
    std::erase_if(*list, [](const auto& entry) { return entry.second.is_zero(); });
  rename_gpu(container, kFlyteNvidiaGpu);
  return {container.requests, container.limits, resources.source};
}

void rename_gpu(Container& container, std::string_view name) {
  for (ResourceList* list : {&container.requests, &container.limits}) {
    if (auto gpus = list->extract(std::string(kFlyteGpu)))
      (*list)[std::string(name)] = gpus.mapped();
  }
}

void put_resources(Container& container, const FlyteResources& resources) {
  merge_into(container.requests, resources.requests);
  merge_into(container.limits, resources.limits);
}

}  // namespace muster
