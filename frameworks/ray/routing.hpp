#pragma once

#include "import/workloads/framework.hpp"

namespace muster {

[[nodiscard]] OperatorKind kuberay_operator();

// Gives the job the scheduler and the queue that KubeRay's flags and the object's labels name.
void route_ray_job(const Value& object, const JobContext& context, BuiltJob& build);

}  // namespace muster
