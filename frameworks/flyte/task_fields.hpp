#pragma once

#include "document/value.hpp"
#include "frameworks/flyte/task.hpp"

// Parts of a task, as flytekit's arguments write them and as flytectl prints them.
namespace muster {

// flytekit's and flytectl's forms differ mostly in case, so pod_template becomes podTemplate. The
// keys of labels, of resources and of a Spark conf stay as they are.
[[nodiscard]] Value in_camel_case(Value value);

// Reads `requests` and `limits`, which may stand in `resources`.
[[nodiscard]] FlyteResources flyte_resources_in(const Value& map, const std::string& setting,
                                                Notes& notes);

// The same for a task's own arguments, of which flytekit drops the number 0 but not the text "0".
[[nodiscard]] FlyteResources flyte_task_resources_in(const Value& arguments, Notes& notes);

// Reads flytekit's PodTemplate, or a K8sPod.
[[nodiscard]] FlytePod read_flyte_pod(const Value& value, Notes& notes);

// Reads `task_config`, or the `custom` of a printed task, for a task whose type is known. In
// `task_config`, keys that flytekit lacks are refused.
void read_task_config(const Value& config, const FlytePlatform& platform, FlyteTask& task,
                      Notes& notes);

}  // namespace muster
