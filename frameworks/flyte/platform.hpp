#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "frameworks/spark/conf.hpp"
#include "models/job/provenance.hpp"

namespace muster {

// Role names, by task type.
using RolesByType = std::map<std::string, std::set<std::string>>;

// What Flyte's administrators have configured, under Flyte's names for it.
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
  Labels default_annotations;
  std::string scheduler_name;
  std::string default_pod_template_name;
  std::string gpu_resource = "nvidia.com/gpu";
  std::string gpu_device_label = "k8s.amazonaws.com/accelerator";
  std::string gpu_partition_label = "k8s.amazonaws.com/gpu-partition-size";
  std::optional<Requirement> unpartitioned_requirement;
  std::optional<Toleration> unpartitioned_toleration;
  std::vector<std::string> tolerated_extended_resources;
  Quantity default_cpus = Quantity::whole(1);
  Quantity default_memory = Quantity::mebibytes(1024);

  // FlyteAdmin's task_resources, in which a GPU is "gpu".
  ResourceList task_defaults;
  ResourceList task_limits;

  // plugins.spark
  SparkConf spark_defaults{Origin()};
  std::map<std::string, SparkConf> spark_features;

  // propeller.node-config
  int system_retries = 3;
  int interruptible_threshold = -1;
  int default_max_attempts = 1;
  bool ignore_retry_cause = false;

  // The roles that are never interruptible.
  RolesByType kept_off_spot = {{"dask", {"runner", "scheduler"}}, {"spark", {"driver"}}};
  // By name, and then by namespace.
  std::map<std::string, std::map<std::string, TracedPod>> pod_templates;
  // Where each setting was given, if it was.
  std::map<std::string, Origin, std::less<>> origins;

  [[nodiscard]] SettingSource source_of(std::string_view setting) const {
    const auto found = origins.find(setting);
    return {std::string(setting), found == origins.end() ? Origin() : found->second};
  }

  // The template of that name in the task's namespace, or else in any. Null if there is none.
  [[nodiscard]] const TracedPod* pod_template(const std::string& name,
                                              const std::string& name_space) const {
    const auto named = pod_templates.find(name);
    if (named == pod_templates.end()) return nullptr;
    const auto own = named->second.find(name_space);
    return &(own == named->second.end() ? named->second.begin() : own)->second;
  }
};

}  // namespace muster
