#include "import/redaction/scheduling_keys.hpp"

#include <algorithm>
#include "import/objects/scheduler_reader.hpp"
#include "import/workloads/framework_lookup.hpp"
#include "models/cloud/autoscaling.hpp"
#include "models/kube/storage.hpp"

namespace muster {
namespace {

bool is_in_any(std::vector<std::string_view> SchedulerInputs::* list, std::string_view key) {
  return std::ranges::any_of(scheduler_readers(), [&](const SchedulerReader& reader) {
    return std::ranges::count(reader.inputs.*list, key) > 0;
  });
}

}  // namespace

bool is_reusable_scheduling_key(std::string_view key) {
  return key == kSafeToEvict || key == kPodScaleUpDelay || key == kDoNotDisrupt ||
         is_in_any(&SchedulerInputs::setting_keys, key) || is_reusable_framework_key(key);
}

bool is_scheduling_key(std::string_view key) {
  return is_reusable_scheduling_key(key) || key == kDefaultStorageClass ||
         key == kBetaDefaultStorageClass || key == kBetaStorageClass || key == kSelectedNode ||
         is_in_any(&SchedulerInputs::job_keys, key) || is_framework_job_key(key);
}

bool lists_task_groups(std::string_view key) {
  return std::ranges::any_of(scheduler_readers(), [&](const SchedulerReader& reader) {
    return !reader.inputs.task_groups_key.empty() && key.ends_with(reader.inputs.task_groups_key);
  });
}

}  // namespace muster
