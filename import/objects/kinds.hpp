#pragma once

#include "document/value.hpp"
#include "import/objects/dump.hpp"
#include "models/scenario/scenario.hpp"

// A reader for each kind of Kubernetes object.
namespace muster {

// What the readers add to.
struct Reading {
  Scenario* scenario;
  Dump dump;

  [[nodiscard]] Notes& notes() const { return scenario->notes; }
};

// What exists: state_reader.cpp.
void add_to_dump(const Value& object, ExistingGroup group, Reading& reading);
void read_node(const Value& object, Reading& reading);
void read_existing_pod(const Value& object, Reading& reading);
void read_pod_group(const Value& object, Reading& reading);
void read_daemon_set(const Value& object, Reading& reading);
void read_namespace(const Value& object, Reading& reading);

// What the API server enforces: policy_reader.cpp.
void read_priority_class(const Value& object, Reading& reading);
void read_runtime_class(const Value& object, Reading& reading);
void read_limit_range(const Value& object, Reading& reading);
void read_resource_quota(const Value& object, Reading& reading);
void read_disruption_budget(const Value& object, Reading& reading);

// The schedulers: kube_config_reader.cpp and volcano_reader.cpp.
void read_kube_configuration(const Value& object, Reading& reading);
void read_volcano_configuration(const Value& config_map, Reading& reading);
void read_queue(const Value& object, Reading& reading);

// The other gang schedulers: gangs/.
void read_cluster_queue(const Value& object, Reading& reading);
void read_cohort(const Value& object, Reading& reading);
void read_local_queue(const Value& object, Reading& reading);
void read_resource_flavor(const Value& object, Reading& reading);
void read_workload_priority_class(const Value& object, Reading& reading);
void read_kueue_workload(const Value& object, Reading& reading);
void read_kueue_configuration(const Value& object, Reading& reading);
void read_yunikorn_configuration(const Value& config_map, Reading& reading);
void read_coscheduling_group(const Value& object, Reading& reading);
void read_kubernetes_group(const Value& object, Reading& reading);
// Takes Coscheduling's part of a KubeSchedulerConfiguration, and hands on the rest.
void read_scheduler_configuration(const Value& object, Reading& reading);

// The autoscalers: karpenter_reader.cpp and cluster_autoscaler_reader.cpp in formats/cloud/.
void read_karpenter_pool(const Value& object, Reading& reading);
void read_expander_priorities(const Value& config_map, Reading& reading);

// With whichever of these reads its kind, if any does.
void read_by_kind(const Value& object, Reading& reading);

}  // namespace muster
