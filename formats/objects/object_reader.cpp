#include "formats/objects/object_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "formats/objects/constraints.hpp"
#include "formats/objects/object.hpp"
#include "formats/objects/pod_reader.hpp"
#include "formats/scalars.hpp"

namespace muster {
namespace {

std::string required_name(const Value& object) {
  return as_name(object.require("metadata").require("name"));
}

void read_node(const Value& object, Scenario& scenario) {
  const Value& spec = object["spec"];
  const Value& status = object["status"];
  NodePool node{.name = std::string(kNodeObjectsPool),
                .origin = object.origin,
                .count = 1,
                .allocatable = as_resources(status["allocatable"]),
                .kind = {.name = required_name(object),
                         .labels = as_labels(object["metadata"]["labels"]),
                         .taints = as_taints(spec["taints"])}};
  if (node.allocatable.empty()) node.allocatable = as_resources(status["capacity"]);
  if (node.allocatable.empty()) {
    throw InputError(object.origin, "this Node has no status.allocatable",
                     "export it with kubectl get nodes -o yaml");
  }
  node.allocatable.try_emplace(std::string(kPodsName), Quantity::whole(kDefaultPodLimit));
  read_if_given(spec, "unschedulable", node.kind.cordoned, as_flag);
  scenario.pools.push_back(std::move(node));
}

void read_priority_class(const Value& object, Scenario& scenario) {
  PriorityClass priority{.value = as_integer(object.require("value"))};
  read_if_given(object, "globalDefault", priority.global_default, as_flag);
  read_if_given(object, "preemptionPolicy", priority.may_preempt, as_preemption_policy);
  scenario.admission.priority_classes[required_name(object)] = priority;
}

void read_queue(const Value& object, Scenario& scenario) {
  const Value& spec = object["spec"];
  spec.warn_of_slips({"weight", "priority", "capability", "guarantee"}, scenario.notes);
  const std::string state = as_text(object["status"]["state"]);
  Queue queue{.name = required_name(object),
              .capability = as_resources(spec["capability"]),
              .guarantee = as_resources(spec["guarantee"]["resource"]),
              .open = state.empty() || state == "Open"};
  read_if_given(spec, "weight", queue.weight, integer_in(1));
  read_if_given(spec, "priority", queue.priority, any_integer);
  for (const char* field : {"deserved", "affinity"}) {
    if (spec[field].items.empty()) continue;
    scenario.notes.warn(spec[field].origin,
                        fmt::format("a Queue's {} needs a plugin that is not modelled", field));
  }
  std::vector<Queue>& queues = scenario.settings.queues;
  const auto existing = std::ranges::find(queues, queue.name, &Queue::name);
  (existing == queues.end() ? queues.emplace_back() : *existing) = std::move(queue);
}

struct KindReader {
  std::string_view group;
  std::string_view kind;
  // Null for a kind that would change real decisions, and is not modelled.
  void (*read)(const Value&, Scenario&);
};

constexpr auto kReaders = std::to_array<KindReader>({
    {"", "Node", read_node},
    {"scheduling.k8s.io", "PriorityClass", read_priority_class},
    {"scheduling.volcano.sh", "Queue", read_queue},
    {"", "LimitRange"},
    {"", "Pod"},
    {"", "ResourceQuota"},
    {"apps", "DaemonSet"},
    {"batch", "CronJob"},
    {"batch", "Job"},
    {"batch.volcano.sh", "Job"},
    {"karpenter.sh", "NodePool"},
    {"kubeflow.org", "MPIJob"},
    {"kubeflow.org", "PyTorchJob"},
    {"kubeflow.org", "TFJob"},
    {"kubernetes.dask.org", "DaskJob"},
    {"kubescheduler.config.k8s.io", "KubeSchedulerConfiguration"},
    {"kueue.x-k8s.io", "ClusterQueue"},
    {"node.k8s.io", "RuntimeClass"},
    {"policy", "PodDisruptionBudget"},
    {"ray.io", "RayJob"},
    {"scheduling.volcano.sh", "PodGroup"},
    {"sparkoperator.k8s.io", "SparkApplication"},
});

// An object typed by hand may lack its apiVersion.
const KindReader* reader_for(const ObjectName& name) {
  const auto* const found = std::ranges::find_if(kReaders, [&](const KindReader& each) {
    return each.kind == name.kind && (name.group.empty() || each.group == name.group);
  });
  return found == kReaders.end() ? nullptr : found;
}

void skip(const Value& object, const ObjectName& name, Scenario& scenario) {
  if (++scenario.skipped[name.kind] > 1 && name.kind != "ConfigMap") return;
  if (reader_for(name) != nullptr) {
    scenario.notes.warn(object.origin, name.kind + " objects are not modelled, and are left out");
  } else if (name.kind == "ConfigMap" && object["data"].find("volcano-scheduler.conf") != nullptr) {
    scenario.notes.warn(object.origin,
                        "volcano-scheduler.conf is not read; the Helm chart's is used");
  }
}

}  // namespace

void read_objects(std::span<const Value> objects, Scenario& scenario) {
  std::map<ObjectName, const Value*> latest;
  for (const Value& object : objects) latest[name_of_object(object)] = &object;
  for (const Value& object : objects) {
    const ObjectName name = name_of_object(object);
    const KindReader* reader = reader_for(name);
    if (reader == nullptr || reader->read == nullptr) {
      skip(object, name, scenario);
    } else if (latest[name] == &object) {
      reader->read(object, scenario);
    } else {
      scenario.notes.warn(
          object.origin, fmt::format("this {} is replaced by one of the same name at {}", name.kind,
                                     latest[name]->origin.text()));
    }
  }
}

}  // namespace muster
