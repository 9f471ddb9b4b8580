#include "frameworks/flyte/stages/api_server.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>
#include <span>

#include "base/text.hpp"
#include "frameworks/flyte/traps.hpp"

namespace muster {
namespace {

struct PodRefusal {
  std::string fault;
  std::string remedy;
};

// `limit` is empty if the container states none.
std::optional<PodRefusal> refusal_of_amounts(const std::string& resource, Quantity request,
                                             std::optional<Quantity> limit,
                                             const FlytePlatform& platform) {
  const bool has_domain = resource.find('/') != std::string::npos;
  const bool is_huge_pages = resource.starts_with("hugepages-");
  if (!has_domain && !is_huge_pages && resource != kCpuName && resource != kMemoryName &&
      resource != kDiskName) {
    return PodRefusal{"asks for " + in_quotes(resource) + ", which is no resource of Kubernetes",
                      "write its full name, such as " + platform.gpu_resource};
  }
  const bool is_extended = has_domain && resource.find("kubernetes.io/") == std::string::npos;
  const std::string asks = fmt::format("requests {} {}", resource, request.text());
  if (is_extended && request != Quantity::whole(request.rounded_up()))
    return PodRefusal{asks, "use a whole number"};
  const bool must_be_equal = is_extended || is_huge_pages;
  if (must_be_equal ? limit == request : request <= limit.value_or(request)) return std::nullopt;
  if (!limit) return PodRefusal{asks + " with no limit", "give it the same amount in limits"};
  if (limit->is_zero()) {
    return PodRefusal{asks + ", and Flyte gives a sidecar with no limit a limit of 0",
                      "give the container limits as well as requests"};
  }
  if (request.is_zero()) {
    return PodRefusal{fmt::format("has a limit of {} {}, and Flyte gives a sidecar with no request "
                                  "a request of 0",
                                  resource, limit->text()),
                      "give the container requests as well as limits"};
  }
  return PodRefusal{fmt::format("{} with a limit of {}", asks, limit->text()),
                    "set requests and limits together, as Flyte keeps the task's for the one that "
                    "a role or an override leaves out"};
}

void validate_flyte_pod(const std::string& role, const PodTemplate& pod,
                        const FlyteLaunch& launch) {
  std::set<std::string> names;
  for (const auto* list : {&pod.containers, &pod.init_containers}) {
    for (const Container& each : *list) {
      const auto refuse = [&](const PodRefusal& refusal) {
        throw InputError(launch.task.origin,
                         fmt::format("Kubernetes refuses the {} pod: its container {} {}", role,
                                     in_quotes(each.name), refusal.fault),
                         refusal.remedy);
      };
      if (!each.name.empty() && !names.insert(each.name).second)
        refuse({"is there twice", "rename one of them"});
      ResourceList requests = each.requests;
      requests.insert(each.limits.begin(), each.limits.end());
      for (const auto& [resource, request] : requests) {
        std::optional<Quantity> limit;
        if (each.limits.contains(resource)) limit = each.limits.at(resource);
        if (const auto refusal = refusal_of_amounts(resource, request, limit, launch.platform))
          refuse(*refusal);
      }
    }
  }
}

void validate_flyte_spread(const std::string& role, const PodTemplate& pod,
                           const FlyteLaunch& launch) {
  std::set<std::pair<std::string, bool>> seen;
  for (const SpreadConstraint& each : pod.spread) {
    if (seen.emplace(each.topology_key, each.hard).second) continue;
    throw InputError(
        launch.task.origin,
        fmt::format("Kubernetes refuses the {} pod: it has two topology spread constraints on {}",
                    role, each.topology_key),
        "keep one of them, as Flyte joins those of the task and of its templates");
  }
}

// A stated zero is not filled in from the limit, or by a LimitRange.
void report_zero_sidecars(const PodTemplate& pod, FlyteLaunch& launch) {
  for (const Container& each : std::span(pod.containers).subspan(1)) {
    std::vector<std::string> unreserved;
    for (const std::string_view name : {kCpuName, kMemoryName}) {
      if (each.requests.contains(name) && amount_of(each.requests, name).is_zero())
        unreserved.emplace_back(name);
    }
    if (unreserved.empty()) continue;
    launch.report(
        flyte_traps::kZeroLimit, {},
        fmt::format("Flyte writes 0 for each request and limit that the sidecar {} lacks, "
                    "so no {} is reserved for it",
                    in_quotes(each.name), joined(unreserved, " or ")),
        "give the container both requests and limits");
  }
}

void report_missing_tolerations(const std::string& role, const PodTemplate& pod,
                                FlyteLaunch& launch) {
  const FlytePlatform& platform = launch.platform;
  const auto is_there = [&](const Toleration& wanted) {
    return std::ranges::any_of(pod.constraints.tolerations, [&](const Toleration& each) {
      return each.key.empty() || each.key == wanted.key;
    });
  };
  for (const auto& [resource, amount] : container_requests(pod)) {
    if (amount.is_zero()) continue;
    const auto usual = platform.resource_tolerations.find(resource);
    if (usual != platform.resource_tolerations.end() &&
        !std::ranges::all_of(usual->second, is_there)) {
      launch.report(flyte_traps::kMissingToleration, {},
                    fmt::format("the {} pod gets its {} after Flyte has applied "
                                "resource-tolerations, so it lacks them",
                                role, resource),
                    "add the tolerations to a pod_template");
    }
    if (std::ranges::count(platform.tolerated_extended_resources, resource) > 0 &&
        !is_there({.key = resource})) {
      launch.report(flyte_traps::kMissingToleration, {},
                    fmt::format("Flyte does not apply add-tolerations-for-extended-resources to "
                                "the {} of the {} pod",
                                resource, role),
                    "add the toleration to a pod_template, or to resource-tolerations");
    }
  }
}

void report_wrong_gpu(const PodTemplate& pod, FlyteLaunch& launch) {
  const std::string& configured = launch.platform.gpu_resource;
  if (configured == kFlyteNvidiaGpu || amount_of(requests_of(pod), kFlyteNvidiaGpu).is_zero())
    return;
  launch.report(flyte_traps::kGpuName, {},
                fmt::format("this task asks for {} and not {}, as Flyte applies gpu-resource-name "
                            "only to the own resources of a task with a pod_template",
                            kFlyteNvidiaGpu, configured),
                "give the task a pod_template, and ask for GPUs on the task itself");
}

}  // namespace

void submit_flyte_pod(const std::string& role, const PodTemplate& pod, FlyteLaunch& launch) {
  validate_flyte_pod(role, pod, launch);
  validate_flyte_spread(role, pod, launch);
  report_zero_sidecars(pod, launch);
  report_missing_tolerations(role, pod, launch);
  report_wrong_gpu(pod, launch);
}

}  // namespace muster
