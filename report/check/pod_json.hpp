#pragma once

#include <span>
#include <string>

#include "models/kube/pod.hpp"
#include "report/text/json.hpp"

namespace muster {

// The `spec` of a Pod that the API server would accept. Its containers have a stand-in image.
[[nodiscard]] Json pod_spec_json(const PodTemplate& pod);

// Adds the pod's selector, affinity, spread constraints and tolerations to `object`.
void put_placement(Json& object, const PodTemplate& pod);

}  // namespace muster
