#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "frameworks/spark/job.hpp"

namespace muster {

// The spec of the Spark operator's custom resource.
struct SparkApplication {
  // What the operator's webhook puts on the pods of one role.
  struct Patch {
    // The containers of this pod are the sidecars.
    TracedPod pod;
    // The limits of the Spark container: a GPU, or memoryLimit.
    ResourceList limits;
    Origin origin;
    // More ports of the Spark container.
    std::vector<ContainerPort> ports;
    std::optional<Millis> grace_period;
  };

  // `job.conf` is sparkConf.
  SparkJob job;
  // The typed fields, under the keys that the operator gives them.
  SparkConf fields;
  std::array<Patch, 2> patches;

  std::string name;
  std::string batch_scheduler;
  Origin batch_origin;
  std::optional<std::string> queue;
  std::string group_priority_class;
  std::optional<ResourceList> group_resources;
};

// The pods, and the PodGroup that the operator really computes.
[[nodiscard]] BuiltJob build_spark_application(SparkApplication application,
                                               const SparkFiles& files, Notes& notes);

}  // namespace muster
