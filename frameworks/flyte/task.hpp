#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "frameworks/flyte/platform.hpp"
#include "frameworks/kubeflow/job.hpp"
#include "frameworks/ray/job.hpp"
#include "frameworks/spark/job.hpp"

namespace muster {

// A GPU is called "gpu" here, and an amount of zero means that none is given.
struct FlyteResources {
  ResourceList requests;
  ResourceList limits;
  SettingSource source;

  [[nodiscard]] bool empty() const { return requests.empty() && limits.empty(); }
};

struct FlytePod {
  TracedPod traced;
  // Empty where an overlay does not say.
  std::string primary_container;
  Origin origin;
};

// What `task_config` says of one role.
struct FlyteRole {
  std::string name;
  int replicas = 1;
  FlyteResources resources;
  std::optional<FlytePod> overlay;
  std::optional<KubeflowJob::Restart> restart;
  // For a group of Ray's workers.
  std::optional<int> min_replicas;
  std::optional<int> max_replicas;
};

struct FlyteTask {
  struct Accelerator {
    std::string device;
    std::string partition_size;
    bool unpartitioned = false;
    Origin origin;
  };

  struct Map {
    Completions completions;
    int concurrency = 0;
  };

  // python, spark, dask, ray, mpi, pytorch or tensorflow.
  std::string type = "python";
  Origin origin;
  std::string name_space = "default";
  std::optional<bool> interruptible;
  std::optional<int> retries;
  Origin retries_origin;
  std::optional<Millis> timeout;
  // The deadline that the training operator enforces.
  std::optional<Millis> active_deadline;
  FlyteResources resources;
  // What with_overrides sets on the workflow's node.
  FlyteResources overrides;
  std::optional<FlytePod> pod;
  std::string pod_template_name;
  std::optional<Accelerator> accelerator;
  // Replaces the platform's roles that are never interruptible.
  std::optional<std::set<std::string>> kept_off_spot;
  std::optional<Map> map;

  std::vector<FlyteRole> roles;
  // The settings of each task type. Their pods are filled in from `roles`.
  SparkJob spark{SparkConf(Origin())};
  KubeflowJob kubeflow{.cleans_up = true};
  RayJob ray{.retention_after_job = 0};
};

// The roles of each task type. A task's own keepOffSpot can also name Ray's groups.
[[nodiscard]] const std::map<std::string, std::vector<std::string>>& flyte_roles();

// Throws InputError for a task that Flyte would not register or could not launch.
[[nodiscard]] BuiltJob build_flyte(const FlyteTask& task, const FlytePlatform& platform,
                                   const SparkFiles& files, Notes& notes);

}  // namespace muster
