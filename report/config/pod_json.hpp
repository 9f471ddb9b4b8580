#pragma once

#include "models/pod.hpp"
#include "report/json.hpp"

namespace muster {

// The `spec` of a Pod that the API server would accept. Its containers have a stand-in image.
[[nodiscard]] Json pod_spec_json(const PodTemplate& pod);

}  // namespace muster
