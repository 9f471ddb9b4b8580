#pragma once

#include <string>

#include "frameworks/flyte/stages/launch.hpp"

// The last stage: the API server's validation of a pod that Flyte has built. Its defaults and its
// admission plugins are the same for all pods, and so are left to AdmissionControl.
namespace muster {

// Throws InputError if the API server would refuse the pod, with the remedy in Flyte's terms.
// Reports the traps that show only in a finished pod.
void submit_flyte_pod(const std::string& role, const PodTemplate& pod, FlyteLaunch& launch);

}  // namespace muster
