#include "import/status/status_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "import/cloud/cluster_autoscaler_status.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/objects/object.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "import/status/events.hpp"
#include "import/status/job_status.hpp"
#include "import/status/messages.hpp"
#include "import/workloads/framework_lookup.hpp"

namespace muster {
namespace {

std::optional<Millis> stamp_in(const Value& map, std::string_view key) {
  return parse_timestamp(map[key].text);
}

// Keeps the latest message of each source.
void record(const std::string& kind, const std::string& name, RecordedMessage said,
            ClusterStatus& status) {
  status.taken_at = std::max(status.taken_at, said.time);
  std::vector<RecordedMessage>& known = status.messages[kind + "/" + name];
  const auto same = std::ranges::find(known, said.author, &RecordedMessage::author);
  if (same == known.end()) {
    known.push_back(std::move(said));
  } else if (said.time >= same->time && !said.text.empty()) {
    *same = std::move(said);
  }
}

// The container that best says why the pod does not run, or null.
const Value* waiting_container(const Value& status) {
  const Value* found = nullptr;
  for (const char* key : {"initContainerStatuses", "containerStatuses"}) {
    for (const Value& container : status[key].list()) {
      const Value* waiting = container["state"].find("waiting");
      if (waiting == nullptr) continue;
      if (!is_ordinary_wait((*waiting)["reason"].text)) return waiting;
      if (found == nullptr) found = waiting;
    }
  }
  return found;
}

std::vector<std::string> foreign_gates(const Value& spec) {
  std::vector<std::string> gates;
  for (const Value& gate : spec["schedulingGates"].list()) {
    const auto sets_it = [&](const SchedulerReader& reader) {
      return is_among(gate["name"].text, reader.inputs.scheduling_gates);
    };
    if (std::ranges::none_of(scheduler_readers(), sets_it)) gates.push_back(gate["name"].text);
  }
  return gates;
}

// The conditions with which a scheduler or a controller says why an object's pods wait.
void note_conditions(const Value& object, const ObjectName& name, ClusterStatus& status) {
  if (!object["status"].is_map() || !object["status"]["conditions"].is_list()) return;
  for (const Value& condition : object["status"]["conditions"].items) {
    if (!condition.is_map()) continue;
    // A Node's heartbeat tells the time even in a cluster in which nothing has changed for long.
    status.taken_at =
        std::max(status.taken_at, stamp_in(condition, "lastHeartbeatTime").value_or(0));
    const std::string state = condition["type"].text + "=" + lower_case(condition["status"].text);
    const bool is_of_scheduler =
        is_among(state, "Unschedulable=true QuotaReserved=false PodGroupInitiallyScheduled=false");
    if (!is_of_scheduler && state != "ReplicaFailure=true") continue;
    const std::string& text = condition["message"].text;
    record(name.kind, name.qualified(),
           {.author = is_of_scheduler ? RecordedMessage::Author::kScheduler
                                      : RecordedMessage::Author::kController,
            .source = fmt::format("its {}", name.kind),
            .reason = condition["reason"].text,
            .text = is_of_scheduler && condition["reason"].text != "SchedulerError"
                        ? shown_scheduling_message(text)
                        : shown_error_message(text),
            .time = stamp_in(condition, "lastTransitionTime").value_or(0)},
           status);
  }
}

void note_event(const Value& event, ClusterStatus& status) {
  std::optional<RecordedMessage> said = message_of_event(event);
  if (!said) return;
  if (said->author == RecordedMessage::Author::kAutoscaler) status.autoscaler = said->source;
  const Value& subject = subject_of_event(event);
  const std::string name_space = subject.find("namespace") != nullptr
                                     ? subject["namespace"].text
                                     : name_of_object(event).name_space;
  const std::string& kind = subject["kind"].text;
  const std::string& name = subject["name"].text;
  const bool is_of_deployment = kind == "ReplicaSet";
  record(is_of_deployment ? "Deployment" : kind,
         name_space + "/" + (is_of_deployment ? service_called(kind, name) : name),
         std::move(*said), status);
}

}  // namespace

void note_status_of_pod(const Value& object, const Dump::Pod& pod, ClusterStatus& status) {
  using State = ExistingPod::State;
  const std::string scheduler = pod.spec.scheduler_name.empty() ? std::string(kDefaultSchedulerName)
                                                                : pod.spec.scheduler_name;
  PodStatus own{.created = stamp_in(object["metadata"], "creationTimestamp"),
                .bound = stamp_in(object["status"], "startTime")};
  status.taken_at = std::max({status.taken_at, own.created.value_or(0), own.bound.value_or(0)});
  if (!pod.state.node.empty()) status.active_schedulers.insert(scheduler);
  if (pod.state.finished()) return;
  const std::string name = pod.spec.name_space + "/" + pod.state.name;
  if (pod.state.state == State::kTerminating) {
    if (pod.owner_kind == "StatefulSet")
      status.pods[name] = {PodStatus::Stage::kTerminating,
                           stamp_in(object["metadata"], "deletionTimestamp")};
    return;
  }
  const Value* waiting = waiting_container(object["status"]);
  if (pod.state.state == State::kPending) {
    own.gates = foreign_gates(object["spec"]);
    for (const Value& condition : object["status"]["conditions"].list()) {
      if (condition["type"].text != "PodScheduled") continue;
      // The API server sets that condition itself on a pod that has a gate.
      own.was_tried = condition["reason"].text != "SchedulingGated";
      if (own.was_tried) status.active_schedulers.insert(scheduler);
      const std::string& text = condition["message"].text;
      const bool is_error = condition["reason"].text == "SchedulerError";
      record("Pod", name,
             {.author = RecordedMessage::Author::kScheduler,
              .source = scheduler,
              .reason = condition["reason"].text,
              .text = is_error ? shown_error_message(text) : shown_scheduling_message(text),
              .time = stamp_in(condition, "lastTransitionTime").value_or(0)},
             status);
    }
  } else if (waiting != nullptr) {
    const std::string& reason = (*waiting)["reason"].text;
    own.stage =
        is_ordinary_wait(reason) ? PodStatus::Stage::kStarting : PodStatus::Stage::kFailingToStart;
    record("Pod", name,
           {.author = RecordedMessage::Author::kKubelet,
            .source = "kubelet",
            .reason = reason,
            .text = shown_error_message((*waiting)["message"].text)},
           status);
  } else if (object["status"]["phase"].text == "Pending") {
    own.stage = PodStatus::Stage::kStarting;
  } else {
    return;
  }
  status.pods[name] = std::move(own);
}

void note_status_of_objects(std::span<const Value> objects, const ReadObserver& on_read, Dump& dump,
                            ClusterStatus& status) {
  for (const Value& object : objects) {
    if (object["kind"].text == "Pod") continue;
    const ObjectName name = name_of_object(object);
    if (name.kind == "Event") {
      note_event(object, status);
      continue;
    }
    note_conditions(object, name, status);
    const bool is_workflow = find_workflow_kind(name) != nullptr;
    if (is_workflow && is_from_cluster(object)) status.workflows.insert(name.qualified());
    if (find_schedule_kind(name) != nullptr ||
        (is_workflow && !object["spec"].only({"schedule", "schedules"}).items.empty()))
      status.schedules.insert(name.qualified());
    if (name.kind == "ConfigMap" && name.name == kClusterAutoscalerStatus)
      status.autoscaler = "cluster-autoscaler";
    if (name.kind == "Node" && object["metadata"]["labels"].find(kNodePoolLabel) != nullptr)
      status.autoscaler = "karpenter";
  }
  status.jobs = statuses_of_jobs(objects, on_read, dump);
  for (const JobStatus& job : status.jobs)
    status.taken_at = std::max(status.taken_at, job.created.value_or(0));
}

}  // namespace muster
