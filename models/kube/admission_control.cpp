#include "models/kube/admission_control.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "base/text.hpp"
#include "models/kube/limit_range.hpp"

namespace muster {
namespace {

void add_default_tolerations(std::vector<Toleration>& tolerations) {
  for (const char* key : {"node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"}) {
    const bool covered = std::ranges::any_of(tolerations, [&](const Toleration& each) {
      return (each.key.empty() || each.key == key) &&
             each.effect.value_or(TaintEffect::kNoExecute) == TaintEffect::kNoExecute;
    });
    if (covered) continue;
    tolerations.push_back({.key = key, .effect = TaintEffect::kNoExecute, .stay = 300 * kSecond});
  }
}

void check_limits(const Container& container, const Origin& origin) {
  for (const auto& [resource, limit] : container.limits) {
    const Quantity request = amount_of(container.requests, resource);
    if (request <= limit) continue;
    throw InputError(origin,
                     fmt::format("container {} requests {} {}, more than its limit of {}",
                                 in_quotes(container.name), request.text(), resource, limit.text()),
                     "lower the request, or raise the limit, which a LimitRange may have supplied");
  }
}

void apply_runtime_class(const AdmissionControl& admission, PodTemplate& pod,
                         const Origin& origin) {
  if (pod.runtime_class_name.empty()) return;
  const auto found = admission.runtime_classes.find(pod.runtime_class_name);
  if (found == admission.runtime_classes.end()) {
    throw InputError(origin, "there is no RuntimeClass " + in_quotes(pod.runtime_class_name),
                     "add it to the inputs");
  }
  const RuntimeClass& runtime = found->second;
  pod.overhead = runtime.overhead;
  for (const auto& [key, value] : runtime.node_selector) {
    if (pod.constraints.node_selector.try_emplace(key, value).first->second == value) continue;
    throw InputError(origin, "the pod and its RuntimeClass select different values of " + key,
                     "drop the pod's selector");
  }
  auto& tolerations = pod.constraints.tolerations;
  tolerations.insert(tolerations.end(), runtime.tolerations.begin(), runtime.tolerations.end());
}

void tolerate_own_resources(PodTemplate& pod) {
  for (const auto& [resource, amount] : requests_of(pod)) {
    if (resource.find('/') == std::string::npos ||
        resource.find("kubernetes.io/") != std::string::npos)
      continue;
    pod.constraints.tolerations.push_back({.key = resource, .effect = TaintEffect::kNoSchedule});
  }
}

void apply_plugins(const AdmissionControl& admission, PodTemplate& pod, const Origin& origin,
                   std::string_view cpu_limit_setting) {
  apply_limit_ranges(admission.limit_ranges, pod, origin);
  for (const Container& each : pod.containers) check_limits(each, origin);
  for (const Container& each : pod.init_containers) check_limits(each, origin);
  add_default_tolerations(pod.constraints.tolerations);
  if (admission.tolerate_extended_resources) tolerate_own_resources(pod);
  apply_runtime_class(admission, pod, origin);
  for (const QuotaLimit& quota : admission.quotas) {
    if (!quota.is_unstated_in(pod)) continue;
    const bool has_setting = quota.measure == "limits.cpu" && !cpu_limit_setting.empty();
    throw InputError(
        origin,
        fmt::format("ResourceQuota {} refuses a container that does not state {}", quota.name,
                    quota.measure),
        fmt::format("{}, or add a LimitRange with a default",
                    has_setting ? fmt::format("set {}", cpu_limit_setting) : "state it"));
  }
}

}  // namespace

PriorityClass AdmissionControl::priority_class(const std::string& name,
                                               const Origin& origin) const {
  if (const auto found = priority_classes.find(name); found != priority_classes.end()) {
    return found->second;
  }
  std::vector<std::string> known;
  std::optional<PriorityClass> fallback;
  for (const auto& [each_name, each] : priority_classes) {
    known.push_back(each_name);
    // Of several defaults, the API server takes the lowest.
    if (each.global_default && (!fallback || each.value < fallback->value)) fallback = each;
  }
  if (name.empty()) return fallback.value_or(PriorityClass{});
  throw InputError(origin, "there is no PriorityClass " + in_quotes(name),
                   nearest(name, known) ? suggestion(name, known) : "add it to the inputs");
}

void AdmissionControl::admit(PodTemplate& pod, const Origin& origin,
                             std::string_view cpu_limit_setting) const {
  if (!pod.admitted) apply_plugins(*this, pod, origin, cpu_limit_setting);
  bind_volume_claims(pod, storage);
  bind_device_claims(pod, pod.name_space, devices);
  // A pod from a dump has its priority already, and its class may not be among the inputs.
  if (pod.priority && !priority_classes.contains(pod.priority_class_name)) return;
  const PriorityClass resolved = priority_class(pod.priority_class_name, origin);
  pod.priority = pod.priority.value_or(resolved.value);
  pod.may_preempt = pod.may_preempt.value_or(resolved.may_preempt);
}

}  // namespace muster
