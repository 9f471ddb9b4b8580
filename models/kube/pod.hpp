#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/quantity.hpp"
#include "base/time.hpp"
#include "models/kube/devices.hpp"
#include "models/kube/inter_pod.hpp"
#include "models/kube/selector.hpp"
#include "models/kube/taint.hpp"
#include "models/kube/volume.hpp"

namespace muster {

struct ContainerPort {
  std::string name;
  int number = 0;
  std::string protocol = "TCP";

  auto operator<=>(const ContainerPort&) const = default;
};

struct Container {
  std::string name;
  ResourceList requests;
  ResourceList limits;
  // An init container that keeps running.
  bool sidecar = false;
  // They matter only on the host's network. See bind_container_ports.
  std::vector<ContainerPort> ports;

  auto operator<=>(const Container&) const = default;
};

// The part of a pod that says which nodes it may use, whatever runs on them.
struct NodeConstraints {
  std::vector<Toleration> tolerations;
  Labels node_selector;
  NodeAffinity affinity;
  // From the pod's volume claims. See bind_volume_claims.
  std::vector<VolumeTopology> volumes;

  // Whether the selector and the required affinity both allow the node.
  [[nodiscard]] bool selects(const std::string& node_name, const Labels& labels) const {
    return has_labels(labels, node_selector) && affinity.allows(node_name, labels);
  }
  // The volume for which kube-scheduler would refuse the node first, or null.
  [[nodiscard]] const VolumeTopology* volume_out_of_reach(const std::string& node_name,
                                                          const Labels& labels) const;
  auto operator<=>(const NodeConstraints&) const = default;
};

// A pod as its author describes it: what bears on scheduling, and no more.
struct PodTemplate {
  std::string name_space = "default";
  Labels labels;
  Labels annotations;
  std::vector<Container> containers;
  std::vector<Container> init_containers;
  // spec.resources: the amounts of the whole pod, which outrank the sums over its containers.
  ResourceList own_requests;
  ResourceList own_limits;
  ResourceList overhead;
  NodeConstraints constraints;
  std::vector<HostPort> host_ports;
  PodAffinity pod_affinity;
  std::vector<SpreadConstraint> spread;
  // If this is empty, the pod goes to the scenario's scheduler.
  std::string scheduler_name;
  // spec.schedulingGroup: the native Kubernetes PodGroup that the pod names.
  std::string scheduling_group;
  std::string priority_class_name;
  // These two come from the priority class, at admission.
  std::optional<std::int32_t> priority;
  std::optional<bool> may_preempt;
  Millis grace_period = 30 * kSecond;
  std::string runtime_class_name;
  // Whether the pod has a hostPath volume, or an emptyDir on disk.
  bool has_local_storage = false;
  // The claims that have not become `constraints.volumes`.
  std::vector<VolumeClaim> volume_claims;
  PodDevices devices;
  // The settings that are not modelled and could decide whether the pod gets a node, each as the
  // subject of a sentence: "workloadRef".
  std::vector<std::string> unmodelled;
  bool host_network = false;
  // Whether it has activeDeadlineSeconds, by which a ResourceQuota can select pods.
  bool has_deadline = false;
  // Whether something would create the pod again if it were evicted.
  bool has_controller = true;
  // The pod was read back from an API server, so admission control has already been applied.
  bool admitted = false;

  // Whether the pod has host ports, topology spread or pod affinity, or shares devices.
  [[nodiscard]] bool has_inter_pod_constraints() const {
    return !host_ports.empty() || !spread.empty() || !pod_affinity.empty() ||
           !devices.demand.shared.empty();
  }
  // The annotation, or else the label, with this key. Empty if the pod has neither.
  [[nodiscard]] std::string annotation_or_label(std::string_view key) const;
  // Empty if the pod lacks the label.
  [[nodiscard]] std::string label(std::string_view key) const {
    const auto found = labels.find(key);
    return found == labels.end() ? "" : found->second;
  }
  // The first container, made if there is none.
  Container& main_container();
  auto operator<=>(const PodTemplate&) const = default;
};

// On the host's network, the API server makes each port of a running container a host port. This
// adds those that `host_ports` lacks.
void bind_container_ports(PodTemplate& pod);

// On the host's network, adds and binds an operator's port, unless the container has one of that
// name. The container is the one that is named, or else the first.
void add_default_port(PodTemplate& pod, const ContainerPort& port, std::string_view container = "");

// The pod's effective requests: the sum of the containers that run together, or the peak during the
// init containers if that is larger, plus the overhead and the claimed devices. A container's
// missing request takes its limit, or else its amount in `defaults`. The pod's own requests replace
// those of its containers.
[[nodiscard]] ResourceList requests_of(const PodTemplate& pod, const ResourceList& defaults = {});

// Whether the requests include a device, such as a GPU.
[[nodiscard]] bool has_device(const ResourceList& requests);

// Like requests_of, but without the init containers and the overhead.
[[nodiscard]] ResourceList container_requests(const PodTemplate& pod);

// Like requests_of, but for the limits.
[[nodiscard]] ResourceList limits_of(const PodTemplate& pod);

}  // namespace muster
