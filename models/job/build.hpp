#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/job/workload.hpp"

namespace muster {

// What a lost worker of Spark, Ray or Dask has to do again, unless the user knows better.
inline constexpr Millis kDefaultReworkWindow = 5 * kMinute;

// What a framework makes of a job's description.
struct Build {
  JobTemplate job_template;
  // For later attempts, if `form.retry` says so.
  std::optional<JobTemplate> fallback;
  // The framework's own settings, its defaults included.
  JobPolicy policy;
  // Where the description itself gives the retries.
  std::optional<Source> retries_given;
  // Empty: the workload's.
  std::string name_space;
  bool endless = false;
  std::vector<Misconfiguration> misconfigurations;
};

// The workload's own settings win over the framework's. Throws InputError if both give retries.
[[nodiscard]] Workload with_build(Workload workload, Build build, Notes& notes);

// Puts `upper` on `lower` as Go's mergo does: its scalars and map entries win, and its lists are
// appended. Containers are left alone.
void merge_pod(TracedPod& lower, const TracedPod& upper, const Source& source);

// For a container that an operator injects.
[[nodiscard]] Container container_of(std::string name, int millicores, int mebibytes);

}  // namespace muster
