#include "models/kube/quota.hpp"

#include <algorithm>

namespace muster {

Quantity QuotaLimit::usage_of(const PodTemplate& pod) const {
  if (pod.name_space != name_space) return {};
  if (measure == kPodsName) return Quantity::whole(1);
  const std::string resource = measure.substr(measure.find('.') + 1);
  return amount_of(measure.starts_with("limits.") ? limits_of(pod) : requests_of(pod), resource);
}

bool QuotaLimit::is_unstated_in(const PodTemplate& pod) const {
  const std::string resource = measure.substr(measure.find('.') + 1);
  if (pod.name_space != name_space || (resource != kCpuName && resource != kMemoryName))
    return false;
  const auto lacks = [&](const Container& container) {
    return !container.limits.contains(resource) &&
           (measure.starts_with("limits.") || !container.requests.contains(resource));
  };
  return std::ranges::any_of(pod.containers, lacks) ||
         std::ranges::any_of(pod.init_containers, lacks);
}

}  // namespace muster
