#pragma once

#include <span>

#include "models/kube/admission_control.hpp"

namespace muster {

// The LimitRanger plugin: fills in the defaults of the pod's namespace, and throws InputError at
// `origin` if the pod is then out of bounds.
void apply_limit_ranges(std::span<const LimitRange> ranges, PodTemplate& pod, const Origin& origin);

}  // namespace muster
