#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "document/value.hpp"
#include "frameworks/spark/conf.hpp"
#include "models/cloud/autoscaling.hpp"
#include "models/job/build.hpp"

namespace muster {

// What flytekit and FlyteAdmin call a GPU.
inline constexpr std::string_view kFlyteGpu = "gpu";
// What FlytePropeller calls it wherever it does not consult gpu-resource-name.
inline constexpr std::string_view kFlyteNvidiaGpu = "nvidia.com/gpu";

// Role names, by task type.
using RolesByType = std::map<std::string, std::set<std::string>>;

// A PodTemplate object, or a pod that a task describes.
struct FlytePod {
  TracedPod traced;
  // Empty for a PodTemplate object, and where a role's pod does not say.
  std::string primary_container;
  Origin origin;
};

// What FlyteAdmin's cluster resource manager creates in the namespace of each project.
struct FlyteProjects {
  struct Domain {
    std::string id;
    std::string name;
  };

  std::string namespace_template = "{{ project }}-{{ domain }}";
  std::vector<Domain> domains = {
      {"development", "development"}, {"staging", "staging"}, {"production", "production"}};
  // The text of each template, by file name.
  std::map<std::string, Value> templates;
  // The values of placeholders: for all domains, and by a domain's id.
  Labels common_data;
  std::map<std::string, Labels> domain_data;
};

// What Flyte's administrators have configured, under Flyte's names for it. The initial values are
// those that are built into Flyte.
struct FlytePlatform {
  // plugins.k8s
  std::map<std::string, std::vector<Toleration>> resource_tolerations;
  std::vector<Toleration> default_tolerations;
  std::vector<Toleration> interruptible_tolerations;
  Labels default_node_selector;
  Labels interruptible_node_selector;
  std::optional<Requirement> interruptible_requirement;
  std::optional<Requirement> non_interruptible_requirement;
  NodeAffinity default_affinity;
  PodAffinity default_pod_affinity;
  Labels default_labels;
  Labels default_annotations = {{std::string(kSafeToEvict), "false"}};
  std::string scheduler_name;
  std::string default_pod_template_name;
  std::string gpu_resource{kFlyteNvidiaGpu};
  std::string gpu_device_label = "k8s.amazonaws.com/accelerator";
  std::string gpu_partition_label = "k8s.amazonaws.com/gpu-partition-size";
  std::optional<Requirement> unpartitioned_requirement;
  std::optional<Toleration> unpartitioned_toleration;
  std::vector<std::string> tolerated_extended_resources;
  bool delete_on_finalize = false;
  // The name of `co_pilot` is the prefix of its two containers' names.
  Container co_pilot = container_of("flyte-copilot-", 500, 128);
  Millis co_pilot_timeout = kHour;

  // plugins.spark
  SparkConf spark_defaults{Origin()};
  std::map<std::string, SparkConf> spark_features;

  // plugins.ray
  bool ray_shuts_down = true;
  Millis ray_time_to_live = kHour;
  std::optional<Container> ray_logs_sidecar;

  // propeller. The namespace is the one in which FlytePropeller runs, if the inputs tell.
  std::optional<std::string> propeller_namespace;
  int workflow_ttl_hours = 23;
  Millis gc_interval = 30 * kMinute;

  // propeller.node-config
  int system_retries = 3;
  int interruptible_threshold = -1;
  int default_max_attempts = 1;
  bool ignore_retry_cause = false;
  // For a task with no timeout: the limits on one attempt, and on all of them. 0 is none.
  Millis node_execution_deadline = 0;
  Millis node_active_deadline = 0;

  // FlyteAdmin. A GPU is kFlyteGpu, and a limit that is absent or zero bounds nothing.
  ResourceList task_defaults = container_of("", 2000, 200).requests;
  ResourceList task_limits = {{std::string(kCpuName), Quantity::whole(2)},
                              {std::string(kMemoryName), Quantity::mebibytes(1024)},
                              {std::string(kFlyteGpu), Quantity::whole(1)}};
  bool interruptible_by_default = false;
  FlyteProjects projects;

  // The roles that are never interruptible.
  RolesByType kept_off_spot = {{"dask", {"runner", "scheduler"}}, {"spark", {"driver"}}};
  // By name, and then by namespace, which is empty for an object that states none.
  std::map<std::string, std::map<std::string, FlytePod>> pod_templates;
  // Where each setting was given, if it was.
  std::map<std::string, Origin, std::less<>> origins;
  // By setting. A task reports them only if it uses the setting.
  std::multimap<std::string, Misconfiguration, std::less<>> traps;

  [[nodiscard]] SettingSource source_of(std::string_view setting) const {
    const auto found = origins.find(setting);
    return {std::string(setting), found == origins.end() ? Origin() : found->second};
  }
};

}  // namespace muster
