#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/arrivals.hpp"
#include "models/diagnostics.hpp"
#include "models/distribution.hpp"
#include "models/job.hpp"
#include "models/standing.hpp"

namespace muster {

struct Checkpoint {
  // Work between checkpoints, at full size.
  Millis every = 0;
  Millis cost = 0;
};

// Settings that a workload and an overlay share. Each is empty where it was not given.
struct JobPolicy {
  // Undisturbed, at full size.
  std::optional<Distribution> runtime;
  std::optional<std::string> queue;
  std::optional<std::string> priority_class_name;
  std::optional<int> retries;
  std::optional<Millis> retry_delay;
  std::optional<Checkpoint> checkpoint;
  // Both count from submission. A deadline only marks a job late; a timeout ends it.
  std::optional<Millis> deadline;
  std::optional<Millis> timeout;
  std::optional<int> max_concurrent;

  // Takes every setting that `other` gives.
  void override_with(const JobPolicy& other);
};

// A source of jobs.
struct Workload {
  std::string name;
  Origin origin;
  std::string name_space = "default";
  Labels labels;
  Labels annotations;
  Arrivals arrivals;
  JobPolicy policy;
  // One, or for a trace one for each size of job in it.
  std::vector<JobForm> forms;
  // For a workload from a dump: its one job, which is there at time 0.
  std::optional<StandingJob> standing;

  // Its pods only take up room: they never finish, and no job metric counts them.
  [[nodiscard]] bool is_background() const { return standing && !policy.runtime; }
};

// Gives the workload's namespace, labels, annotations and priority class to pods that have none.
// A workload with no queue takes the one that Volcano's annotation on its pods names.
void hand_down_to_pods(Workload& workload);

}  // namespace muster
