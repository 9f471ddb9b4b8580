#pragma once

#include <span>
#include <string>

#include "models/kube/pod.hpp"
#include "report/text/json.hpp"
#include "scheduler/yunikorn/config.hpp"

namespace muster {

// The `spec` of a Pod that the API server would accept. Its containers have a stand-in image.
[[nodiscard]] Json pod_spec_json(const PodTemplate& pod);

// The value of yunikorn.apache.org/task-groups.
[[nodiscard]] std::string task_groups_annotation(std::span<const TaskGroup> groups);

}  // namespace muster
