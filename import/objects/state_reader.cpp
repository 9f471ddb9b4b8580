#include <algorithm>
#include <array>

#include "document/packing.hpp"
#include "document/scalars.hpp"
#include "import/objects/constraints.hpp"
#include "import/objects/kinds.hpp"
#include "import/objects/object.hpp"
#include "import/objects/pod_reader.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "import/status/status_reader.hpp"

namespace muster {
namespace {

using State = ExistingPod::State;

// A manifest for `kubectl create` may leave the end of the name to the API server.
std::string name_of_pod(const Value& object, std::size_t position) {
  const Value& metadata = object["metadata"];
  return metadata.find("name") == nullptr && metadata.find("generateName") != nullptr
             ? as_name(metadata["generateName"]) + std::to_string(position)
             : required_name(object);
}

constexpr auto kPodPhases = std::to_array<std::pair<std::string_view, State>>({
    {"", State::kBound},
    {"Pending", State::kBound},
    {"Running", State::kRunning},
    {"Unknown", State::kRunning},
    {"Succeeded", State::kSucceeded},
    {"Failed", State::kFailed},
});

Millis time_at(const Value& map, std::string_view key) {
  return map.find(key) == nullptr ? kNever : as_timestamp(map[key]);
}

// The object's controlling owner, or else its first owner. A null Value if it has no owner.
const Value& controller_of(const Value& metadata) {
  for (const Value& owner : metadata["ownerReferences"].list()) {
    if (owner.find("controller") != nullptr && as_flag(owner["controller"])) return owner;
  }
  return metadata["ownerReferences"].items.empty() ? metadata["no owner"]
                                                   : metadata["ownerReferences"].items.front();
}

State state_of(const Value& pod) {
  const State state = as_choice(pod["status"]["phase"], kPodPhases);
  if (state >= State::kSucceeded) return state;
  if (as_text(pod["spec"]["nodeName"]).empty()) return State::kPending;
  return pod["metadata"].find("deletionTimestamp") != nullptr ? State::kTerminating : state;
}

// A node that is not ready has this taint, unless the dump was edited.
void taint_if_not_ready(const Value& status, std::vector<Taint>& taints) {
  for (const Value& condition : status["conditions"].list()) {
    if (as_text(condition["type"]) != "Ready" || lower_case(as_text(condition["status"])) == "true")
      continue;
    const bool silent = condition["status"].text == "Unknown";
    const Taint taint{.key = silent ? "node.kubernetes.io/unreachable"
                                    : "node.kubernetes.io/not-ready"};
    if (std::ranges::find(taints, taint) == taints.end()) taints.push_back(taint);
  }
}

}  // namespace

void read_node(const Value& object, ObjectReading& reading) {
  const Value& spec = object["spec"];
  const Value& status = object["status"];
  NodePool node{.name = std::string(kNodeObjectsPool),
                .origin = object.origin,
                .count = 1,
                .allocatable = as_resources(status["allocatable"]),
                .kind = {.name = required_name(object),
                         .labels = as_labels(object["metadata"]["labels"]),
                         .taints = as_taints(spec["taints"])}};
  node.capacity = as_resources(status["capacity"]);
  if (node.allocatable.empty()) node.allocatable = node.capacity;
  if (node.allocatable.empty()) {
    throw InputError(object.origin, "this Node has no status.allocatable",
                     "export it with kubectl get nodes -o yaml");
  }
  node.allocatable.try_emplace(std::string(kPodsName), Quantity::whole(kDefaultPodLimit));
  read_if_given(spec, "unschedulable", node.kind.cordoned, as_flag);
  taint_if_not_ready(status, node.kind.taints);
  reading.scenario->pools.push_back(std::move(node));
}

void read_existing_pod(const Value& stored, ObjectReading& reading) {
  const Value object = unpacked(stored);
  const Value& metadata = object["metadata"];
  const Value& owner = controller_of(metadata);
  Dump::Pod pod{.origin = object.origin,
                .state = {.name = name_of_pod(object, reading.dump.pods.size()),
                          .state = state_of(object),
                          .node = as_text(object["spec"]["nodeName"]),
                          .nominated_node = as_text(object["status"]["nominatedNodeName"]),
                          .created = time_at(metadata, "creationTimestamp"),
                          .started = time_at(object["status"], "startTime"),
                          .position = reading.dump.pods.size()},
                .owner_kind = as_text(owner["kind"]),
                .owner_name = as_text(owner["name"])};
  // What is not modelled bears only on a pod that has yet to be placed.
  Notes ignored;
  Notes& notes = pod.state.state == State::kPending ? reading.notes() : ignored;
  const std::string name_space = name_of_object(object).name_space;
  const std::string name = name_space + "/" + pod.state.name;
  const Notes::Subject subject(notes, name, "pod " + name);
  pod.spec = read_pod(object, notes);
  pod.spec.name_space = name_space;
  pod.spec.has_controller = !pod.owner_kind.empty();
  pod.is_gated = !object["spec"]["schedulingGates"].list().empty();
  pod.spec.admitted = metadata.find("uid") != nullptr;
  std::erase_if(pod.spec.annotations, [](const auto& entry) {
    return !entry.first.starts_with("scheduling.") && !has_scheduler_prefix(entry.first) &&
           entry.first != kSafeToEvict && entry.first != kPodScaleUpDelay &&
           entry.first != kDoNotDisrupt;
  });
  note_status_of_pod(object, pod, reading.status);
  if (pod.state.state == State::kPending)
    pod.state.stays_gated = !reading.status.pods[name].gates.empty();
  reading.dump.pods.push_back(std::move(pod));
}

void add_to_dump(const Value& object, ExistingGroup group, ObjectReading& reading) {
  const Value& metadata = object["metadata"];
  reading.dump.groups.push_back({object.origin, name_of_object(object).name_space, std::move(group),
                                 time_at(metadata, "creationTimestamp"),
                                 as_text(controller_of(metadata)["name"])});
}

void read_daemon_set(const Value& object, ObjectReading& reading) {
  DaemonSet daemon{required_name(object), object.origin,
                   read_pod(object["spec"]["template"], reading.notes())};
  daemon.pod.name_space = name_of_object(object).name_space;
  // The DaemonSet controller adds these tolerations, so that its pods run on nodes that take no
  // others.
  for (const char* condition : {"not-ready", "unreachable", "unschedulable", "disk-pressure",
                                "memory-pressure", "pid-pressure"}) {
    daemon.pod.constraints.tolerations.push_back(
        {.key = std::string("node.kubernetes.io/") + condition});
  }
  reading.scenario->daemon_sets.push_back(std::move(daemon));
}

void read_namespace(const Value& object, ObjectReading& reading) {
  reading.scenario->settings.namespaces[required_name(object)] =
      as_labels(object["metadata"]["labels"]);
  for (const SchedulerReader& reader : scheduler_readers())
    reader.read_annotations(object, reading);
}

}  // namespace muster
