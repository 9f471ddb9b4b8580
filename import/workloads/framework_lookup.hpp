#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "import/objects/object.hpp"
#include "import/workloads/framework.hpp"

// Questions that are put to every framework in turn.
namespace muster {

// Sorted by API group and kind.
[[nodiscard]] const std::vector<JobKind>& job_kinds();
// Null if the object is no job. An object without an API group matches the first of its kind.
[[nodiscard]] const JobKind* find_job_kind(const ObjectName& name);
// Null if objects of that kind create no jobs.
[[nodiscard]] const ScheduleKind* find_schedule_kind(const ObjectName& name);
// Null if the object is no workflow.
[[nodiscard]] const WorkflowKind* find_workflow_kind(const ObjectName& name);

// Null if no job takes its pods from objects of that kind.
[[nodiscard]] const ReferencedKind* find_referenced_kind(std::string_view kind);
// Whether job objects of that kind take their pods from another object.
[[nodiscard]] bool is_referring_kind(const std::string& kind);

// Whether the `status` of a job object shows that the job is over.
[[nodiscard]] bool has_ended(const Value& status);

[[nodiscard]] std::vector<FrameworkSettings> platforms();
// The word by which a ConfigMap is known to configure a platform, or an empty one.
[[nodiscard]] std::string_view platform_configured_by(const ObjectName& config_map);

[[nodiscard]] const std::vector<LogFormat>& log_formats();
// Each is null if no format matches.
[[nodiscard]] const LogFormat* find_log_format(std::string_view name);
[[nodiscard]] const LogFormat* format_of_log_folder(const std::string& path);
// For an entry of a folder, which may be a log or a folder of logs.
[[nodiscard]] const LogFormat* format_of_logs_at(const std::string& path);

// The job of a pod that works together with those of other owners. See
// PodRecognitionRules::joins_owners. Both names are empty for any other pod.
struct JoinedJob {
  std::string object;
  // The object's name, followed by the replica's if it is a service.
  std::string name;
};
[[nodiscard]] JoinedJob joined_job_of(const Labels& labels);

// The role that a framework's label gives a pod, or null.
[[nodiscard]] const std::string* find_framework_role(const Labels& labels);
[[nodiscard]] bool is_driver_role(std::string_view role);
[[nodiscard]] bool is_executor_role(std::string_view role);

// See PodRecognitionRules::reusable_scheduling_keys and PodRecognitionRules::job_scheduling_keys.
[[nodiscard]] bool is_reusable_framework_key(std::string_view key);
[[nodiscard]] bool is_framework_job_key(std::string_view key);

}  // namespace muster
