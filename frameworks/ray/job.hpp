#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "models/job/build.hpp"

namespace muster {

// A RayJob, or with `endless` a bare RayCluster.
struct RayJob {
  struct Group {
    std::string name;
    TracedPod pod;
    int replicas = 0;
    int min_replicas = 0;
    int max_replicas = std::numeric_limits<int>::max();
    int hosts = 1;
  };

  Origin origin;
  TracedPod head;
  std::vector<Group> groups;
  // The autoscaler's container, if it is enabled.
  std::optional<Container> autoscaler;
  std::optional<TracedPod> submitter;
  // How long the cluster stays after the job.
  Millis retention_after_job = kNever;
  bool endless = false;
  std::string priority_class;
};

[[nodiscard]] Container default_ray_autoscaler();
[[nodiscard]] TracedPod default_ray_submitter();

[[nodiscard]] BuiltJob build_ray(const RayJob& job, Notes& notes);
// A RayJob that runs on an existing cluster, and so has no other pod.
[[nodiscard]] BuiltJob build_ray_submitter(TracedPod submitter);

}  // namespace muster
