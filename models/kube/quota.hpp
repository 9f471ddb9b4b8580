#pragma once

#include <string>
#include <vector>

#include "models/kube/pod.hpp"

namespace muster {

// One entry of a ResourceQuota's `spec.hard`.
struct QuotaLimit {
  std::string name;
  std::string name_space;
  // "pods", "requests.RESOURCE", "limits.RESOURCE", or a DeviceClass with kDeviceQuotaSuffix.
  std::string measure;
  Quantity hard;
  // `scopes` and `scopeSelector`. Each key is a scope's name, and a pod must meet them all.
  std::vector<Requirement> scopes;
  // The PriorityClass that a pod gets if it names none.
  std::string default_priority_class;

  // Whether the pod is in the quota's namespace and scopes.
  [[nodiscard]] bool covers(const PodTemplate& pod) const;
  // What one such pod uses of it.
  [[nodiscard]] Quantity usage_of(const PodTemplate& pod) const;
  // Whether one pod that uses this many thousandths takes all of this resource's quota, or more.
  [[nodiscard]] bool is_filled_by(Int128 usage) const {
    return measure != "pods" && usage > 0 && usage >= hard.in_thousandths();
  }
  // A quota on CPU or memory turns away a pod with a container that does not state it.
  [[nodiscard]] bool is_unstated_in(const PodTemplate& pod) const;
};

}  // namespace muster
