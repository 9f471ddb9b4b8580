#pragma once

#include <string_view>

namespace muster {

// Whether a scheduler, an autoscaler or an operator acts on the label or annotation `key`.
[[nodiscard]] bool is_scheduling_key(std::string_view key);
// The same, without the keys whose value names one job.
[[nodiscard]] bool is_reusable_scheduling_key(std::string_view key);
// Whether the value of the annotation is JSON that lists task groups. A setting that sets the
// annotation, and so ends with its key, counts too.
[[nodiscard]] bool lists_task_groups(std::string_view key);

}  // namespace muster
