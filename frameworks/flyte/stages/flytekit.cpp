#include "frameworks/flyte/stages/flytekit.hpp"

#include <algorithm>

#include "frameworks/flyte/stages/resources.hpp"

namespace muster {
namespace {

// The volume needs a pod, so such a task is a pod task even if its author gave it none.
void mount_shared_memory(FlyteTask& task) {
  if (!task.pod) task.pod = FlytePod{.primary_container = "primary", .origin = task.origin};
  std::vector<Container>& containers = task.pod->traced.pod.containers;
  if (containers.size() > 1) {
    throw InputError(task.pod->origin,
                     "flytekit refuses a PyTorch task whose pod_template has several containers",
                     "set increase_shared_mem to false in task_config");
  }
  if (containers.empty()) containers.push_back({.name = "primary"});
}

// The task's resources take the place of the primary container's, and are not merged with them.
void put_task_in_pod(const FlyteResources& resources, FlytePod& pod) {
  std::vector<Container>& containers = pod.traced.pod.containers;
  auto primary = std::ranges::find(containers, pod.primary_container, &Container::name);
  if (primary == containers.end())
    primary = containers.insert(primary, {.name = pod.primary_container});
  if (resources.empty()) return;
  primary->requests = resources.requests;
  primary->limits = resources.limits;
  pod.traced.credit(resources.source);
}

// A Ray role's resources become a pod, in which requests and limits stand in for each other.
void put_ray_role_in_pod(FlyteRole& role, const std::string& container, Notes& notes) {
  const auto& [requests, limits, source] = role.resources;
  if (role.resources.empty()) return;
  if (role.overlay && !requests.empty() && !limits.empty()) {
    throw InputError(role.overlay->origin,
                     "flytekit refuses a Ray role with a pod_template, requests and limits",
                     "move the resources into the pod_template's container " + container);
  }
  if (role.overlay) {
    notes.warn(role.overlay->origin,
               "this pod_template does nothing, as flytekit drops it for a role with requests or "
               "limits; move those into its container " +
                   container);
  }
  Container sized{container, requests.empty() ? limits : requests,
                  limits.empty() ? requests : limits};
  rename_gpu(sized, kFlyteNvidiaGpu);
  role.overlay = FlytePod{.traced = {.pod = {.containers = {sized}}}, .origin = source.origin};
  role.overlay->traced.credit(source);
  role.resources = {};
}

}  // namespace

void serialise_flyte_task(FlyteTask& task, Notes& notes) {
  if (task.mounts_shared_memory) mount_shared_memory(task);
  if (task.pod && !task.printed) put_task_in_pod(task.resources, *task.pod);
  if (task.pod_override) put_task_in_pod(task.resources, *task.pod_override);
  if (task.type != "ray") return;
  for (FlyteRole& role : task.roles)
    put_ray_role_in_pod(role, &role == &task.roles.front() ? "ray-head" : "ray-worker", notes);
}

}  // namespace muster
