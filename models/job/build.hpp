#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/job/workload.hpp"

namespace muster {

// The default for the recent work that a job must redo when it loses a replaceable worker.
inline constexpr Millis kDefaultReworkWindow = 5 * kMinute;

// What a framework makes of a job's description.
struct BuiltJob {
  JobTemplate job_template;
  // The template for later attempts, if `job_template.retry` asks for one.
  std::optional<JobTemplate> fallback;
  // The framework's own settings, its defaults included.
  JobPolicy policy;
  // The setting in the job's description that gives the retries, if one does.
  std::optional<SettingSource> retries_given;
  // If this is empty, the workload's namespace is used.
  std::string name_space;
  bool endless = false;
  std::vector<Misconfiguration> misconfigurations;
  std::vector<Unmodelled> unmodelled;
  std::optional<SchedulerHint> scheduler_hint;
};

// The workload's own settings win over the framework's. Throws InputError if both give retries.
[[nodiscard]] Workload with_build(Workload workload, BuiltJob build, Notes& notes);

// Puts `upper` on `lower` as Go's mergo does: its scalars and map entries win, and its lists are
// appended. Containers are left alone.
void merge_pod(TracedPod& lower, const TracedPod& upper, const SettingSource& source);

// For a container that an operator injects.
[[nodiscard]] Container container_of(std::string name, int millicores, int mebibytes);

}  // namespace muster
