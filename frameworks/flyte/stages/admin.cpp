#include "frameworks/flyte/stages/admin.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "frameworks/flyte/stages/resources.hpp"

namespace muster {
namespace {

// FlyteAdmin tests only the resources that have a request, and rounds amounts up to whole numbers.
// In a pod it knows a GPU only as `gpu`, so nvidia.com/gpu passes untested.
void validate_for_registration(const FlyteResources& resources, const FlytePlatform& platform) {
  const auto refuse = [&](const std::string& fault, std::string_view remedy) {
    throw InputError(resources.source.origin, "Flyte refuses this task: " + fault, remedy);
  };
  for (const std::string_view name : {kCpuName, kMemoryName, kDiskName, kFlyteGpu}) {
    if (!resources.requests.contains(name)) continue;
    const Quantity request = amount_of(resources.requests, name);
    const Quantity limit = amount_of(resources.limits, name);
    const bool is_at_odds = name == kFlyteGpu ? request.rounded_up() != limit.rounded_up()
                                              : request.rounded_up() > limit.rounded_up();
    if (resources.limits.contains(name) && is_at_odds) {
      refuse(
          fmt::format("it requests {} {} with a limit of {}", name, request.text(), limit.text()),
          "make the limit the same as the request");
    }
    const Quantity most = amount_of(platform.task_limits, name);
    const Quantity asked = std::max(request, limit);
    if (most.is_zero() || asked.rounded_up() <= most.rounded_up()) continue;
    refuse(
        fmt::format("{} {} is above the platform's limit of {}", name, asked.text(), most.text()),
        "lower it, or raise task_resources.limits in flyteConfig");
  }
}

}  // namespace

void register_flyte_task(const FlyteTask& task, const FlytePlatform& platform) {
  if (task.pod) {
    for (const Container& each : task.pod->traced.pod.containers) {
      const bool is_the_tasks = each.name == task.pod->primary_container && !task.resources.empty();
      validate_for_registration(
          {each.requests, each.limits,
           is_the_tasks ? task.resources.source : SettingSource{"", task.pod->origin}},
          platform);
    }
    return;
  }
  for (const ResourceList* list : {&task.resources.requests, &task.resources.limits}) {
    const Quantity gpus = amount_of(*list, kFlyteGpu);
    if (gpus == Quantity::whole(gpus.rounded_up())) continue;
    throw InputError(task.resources.source.origin,
                     "Flyte refuses this task: it asks for part of a GPU", "use a whole number");
  }
  validate_for_registration(task.resources, platform);
}

FlyteResources resources_at_launch(FlyteLaunch& launch) {
  // An overriding pod was serialised with the task's resources, so it misses the defaults too.
  if (launch.task.pod || launch.task.pod_override) return {};
  const FlyteResources& own = launch.task.resources;
  const FlytePlatform& platform = launch.platform;
  Container container{.requests = own.requests, .limits = own.limits};
  for (const std::string_view name : {kCpuName, kMemoryName, kDiskName, kFlyteGpu}) {
    assign_resource(container, name, amount_of(platform.task_defaults, name));
    bound_resource(container, name, amount_of(platform.task_limits, name), launch);
  }
  return {container.requests, container.limits, platform.source_of("task_resources")};
}

}  // namespace muster
