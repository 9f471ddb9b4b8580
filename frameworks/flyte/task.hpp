#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "frameworks/flyte/platform/platform.hpp"
#include "frameworks/kubeflow/job.hpp"
#include "frameworks/ray/job.hpp"
#include "frameworks/spark/job.hpp"

namespace muster {

// Resources as flytekit names them, so a GPU is kFlyteGpu.
struct FlyteResources {
  ResourceList requests;
  ResourceList limits;
  SettingSource source;

  [[nodiscard]] bool empty() const { return requests.empty() && limits.empty(); }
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

// A task as its author wrote it, or as flytectl prints it. The stages in stages/ turn it into pods.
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

  // Which way a raw container's co-pilot moves data.
  struct CoPilot {
    bool downloads = false;
    bool uploads = false;
  };

  // python, spark, dask, ray, mpi, pytorch or tensorflow.
  std::string type = "python";
  Origin origin;
  // Whether flytekit has already serialised the task.
  bool printed = false;
  std::string name_space = "default";
  std::optional<bool> interruptible;
  std::optional<int> retries;
  Origin retries_origin;
  std::optional<Millis> timeout;
  // The deadline that the training operator enforces.
  std::optional<Millis> active_deadline;
  FlyteResources resources;
  std::optional<FlytePod> pod;
  // What with_overrides sets on the workflow's node.
  FlyteResources overrides;
  std::optional<FlytePod> pod_override;
  // What FlyteAdmin makes of `resources` at launch, for a task without a pod.
  FlyteResources launched;
  std::string pod_template_name;
  // The PodTemplates that the cluster resource manager creates in the task's namespace, by name.
  std::map<std::string, FlytePod> project_templates;
  // The execution's own, which win over all others.
  Labels labels;
  Labels annotations;
  // PyTorch's increase_shared_mem.
  bool mounts_shared_memory = false;
  CoPilot co_pilot;
  std::optional<Accelerator> accelerator;
  // Replaces the platform's roles that are never interruptible.
  std::optional<std::set<std::string>> kept_off_spot;
  std::optional<Map> map;

  std::vector<FlyteRole> roles;
  // The settings of each task type. Their pods are filled in from `roles`.
  SparkJob spark{SparkConf(Origin())};
  KubeflowJob kubeflow;
  RayJob ray;
  // How long a Ray cluster stays, if the task itself asks for it to be shut down.
  std::optional<Millis> ray_time_to_live;
};

// The roles of each task type. A task's own keepOffSpot can also name Ray's groups.
[[nodiscard]] const std::map<std::string, std::vector<std::string>>& flyte_roles();

}  // namespace muster
