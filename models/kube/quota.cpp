#include "models/kube/quota.hpp"

#include <algorithm>

namespace muster {
namespace {

bool is_best_effort(const PodTemplate& pod) {
  const ResourceList requests = requests_of(pod);
  return amount_of(requests, kCpuName).is_zero() && amount_of(requests, kMemoryName).is_zero();
}

bool looks_at_other_namespaces(const PodAffinity& affinity) {
  const auto does = [](const PodAffinityTerm& term) {
    return !term.namespaces.empty() || term.namespace_selector.given;
  };
  return std::ranges::any_of(affinity.required, does) ||
         std::ranges::any_of(affinity.forbidden, does) ||
         std::ranges::any_of(affinity.preferred, does);
}

}  // namespace

bool QuotaLimit::covers(const PodTemplate& pod) const {
  const auto is_met = [&](const Requirement& scope) {
    if (scope.key == "PriorityClass") {
      const std::string& own =
          pod.priority_class_name.empty() ? default_priority_class : pod.priority_class_name;
      return scope.accepts(own.empty() ? nullptr : &own);
    }
    const bool is_wanted = !scope.key.starts_with("Not");
    if (scope.key.ends_with("Terminating")) return pod.has_deadline == is_wanted;
    if (scope.key.ends_with("BestEffort")) return is_best_effort(pod) == is_wanted;
    return scope.key == "CrossNamespacePodAffinity" && looks_at_other_namespaces(pod.pod_affinity);
  };
  return pod.name_space == name_space && std::ranges::all_of(scopes, is_met);
}

Quantity QuotaLimit::usage_of(const PodTemplate& pod) const {
  if (!covers(pod)) return {};
  if (measure == kPodsName) return Quantity::whole(1);
  if (measure.ends_with(kDeviceQuotaSuffix)) {
    return amount_of(pod.devices.demand.by_class,
                     measure.substr(0, measure.size() - kDeviceQuotaSuffix.size()));
  }
  const std::string resource = measure.substr(measure.find('.') + 1);
  return amount_of(measure.starts_with("limits.") ? limits_of(pod) : requests_of(pod), resource);
}

bool QuotaLimit::is_unstated_in(const PodTemplate& pod) const {
  const std::string resource = measure.substr(measure.find('.') + 1);
  if (!covers(pod) || (resource != kCpuName && resource != kMemoryName)) return false;
  if (!pod.own_requests.empty() || !pod.own_limits.empty()) return false;
  const auto lacks = [&](const Container& container) {
    return !container.limits.contains(resource) &&
           (measure.starts_with("limits.") || !container.requests.contains(resource));
  };
  return std::ranges::any_of(pod.containers, lacks) ||
         std::ranges::any_of(pod.init_containers, lacks);
}

}  // namespace muster
