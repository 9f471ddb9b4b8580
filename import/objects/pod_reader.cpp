#include "import/objects/pod_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "document/scalars.hpp"
#include "import/devices/device_objects.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/objects/constraints.hpp"
#include "import/objects/inter_pod_reader.hpp"
#include "import/objects/known_fields.hpp"
#include "import/objects/object.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "models/kube/storage.hpp"

namespace muster {
namespace {

constexpr auto kMayPreempt = std::to_array<std::pair<std::string_view, bool>>(
    {{"PreemptLowerPriority", true}, {"Never", false}});

void warn_of_other_fields(const Value& spec, Notes& notes) {
  for (const char* misplaced : {"requests", "limits"}) {
    if (const Value* field = spec.find(misplaced))
      field->refuse("but a pod has no such field", "move it to a container's resources");
  }
  warn_not_modelled(spec["activeDeadlineSeconds"], notes);
}

bool is_a_schedulers_gate(const Value& gate) {
  return std::ranges::any_of(scheduler_readers(), [&](const SchedulerReader& reader) {
    return !reader.inputs.scheduling_gates.empty() &&
           is_among(gate["name"].text, reader.inputs.scheduling_gates);
  });
}

// The node and the gates of a Pod that exists are its state, and no setting.
std::vector<std::string> unmodelled_fields_of(const Value& spec, bool exists, Notes& notes) {
  std::vector<Unmodelled> found;
  add_unmodelled(spec["workloadRef"], found, notes);
  std::vector<Unmodelled> of_state;
  add_unmodelled(spec["nodeName"], exists ? of_state : found, notes);
  if (!std::ranges::all_of(spec["schedulingGates"].list(), is_a_schedulers_gate))
    add_unmodelled(spec["schedulingGates"], exists ? of_state : found, notes);
  std::vector<std::string> keys(found.size());
  std::ranges::transform(found, keys.begin(), &Unmodelled::what);
  return keys;
}

// `emptyDir:` by itself is a null, and still a volume.
bool is_local_volume(const Value& volume) {
  return std::ranges::any_of(volume.map(), [](const Value& source) {
    return source.key == "hostPath" ||
           (source.key == "emptyDir" && source["medium"].text != "Memory");
  });
}

Container read_container(const Value& value, Notes& notes) {
  const Value& resources = value["resources"];
  resources.allow_only({"requests", "limits", "claims"});
  return {.name = as_text(value["name"]),
          .requests = read_resources(resources["requests"], notes),
          .limits = read_resources(resources["limits"], notes),
          .sidecar = as_text(value["restartPolicy"]) == "Always",
          .ports = as_container_ports(value["ports"])};
}

}  // namespace

ResourceList read_resources(const Value& value, Notes& notes) {
  ResourceList list = as_resources(value);
  for (const auto& [resource, amount] : list) {
    if (!is_suspiciously_small(resource, amount)) continue;
    const Value& entry = value[resource];
    notes.warn(entry.origin,
               fmt::format("{} {} is only {}; did you mean Mi or Gi?", resource, entry.text,
                           counted(static_cast<std::int64_t>(amount.rounded_up()), "byte")));
  }
  return list;
}

std::optional<std::string> storage_class_of(const Value& object) {
  const Value* name = object["metadata"]["annotations"].find(kBetaStorageClass);
  if (name == nullptr) name = object["spec"].find("storageClassName");
  return name == nullptr ? std::nullopt : std::optional(as_text(*name));
}

VolumeClaim volume_claim_in(const Value& object) {
  const Value& spec = object["spec"];
  VolumeClaim claim{.storage_class = storage_class_of(object),
                    .access_modes = as_list_of(spec["accessModes"], as_text),
                    .selector = as_label_selector(spec["selector"]),
                    .is_block = as_text(spec["volumeMode"]) == "Block",
                    .volume = as_text(spec["volumeName"])};
  read_if_given(spec["resources"]["requests"], "storage", claim.size, as_quantity);
  return claim;
}

std::vector<VolumeClaim> volume_claims_in(const Value& volumes) {
  std::vector<VolumeClaim> claims;
  for (const Value& volume : volumes.list()) {
    if (const Value* claim = volume.find("persistentVolumeClaim"))
      claims.push_back({.name = as_name(claim->require("claimName"))});
    if (const Value* own = volume.find("ephemeral")) {
      claims.push_back(volume_claim_in((*own)["volumeClaimTemplate"]));
      claims.back().ephemeral_volume = as_text(volume["name"]);
    }
  }
  return claims;
}

NodeAffinity node_affinity_in(const Value& affinity) {
  affinity.allow_only({"nodeAffinity", "podAffinity", "podAntiAffinity"});
  return as_node_affinity(affinity["nodeAffinity"]);
}

PodTemplate read_pod(const Value& value, Notes& notes) {
  find_misspelt_pod_keys(value, notes);
  const Value& metadata = value["metadata"];
  const bool bare = value.find("spec") == nullptr && value.find("metadata") == nullptr;
  if (!bare) value.allow_only({"apiVersion", "kind", "metadata", "spec", "status"});
  const Value& spec = bare ? value : value["spec"];
  warn_of_other_fields(spec, notes);
  spec["resources"].allow_only({"requests", "limits", "claims"});
  const bool exists = value.key.empty() && value["kind"].text == "Pod";
  const auto container = [&](const Value& each) { return read_container(each, notes); };
  PodTemplate pod{.labels = as_labels(metadata["labels"]),
                  .annotations = as_labels(metadata["annotations"]),
                  .containers = as_list_of(spec["containers"], container),
                  .init_containers = as_list_of(spec["initContainers"], container),
                  .own_requests = read_resources(spec["resources"]["requests"], notes),
                  .own_limits = read_resources(spec["resources"]["limits"], notes),
                  .overhead = as_resources(spec["overhead"]),
                  .constraints = {.tolerations = as_tolerations(spec["tolerations"]),
                                  .node_selector = as_labels(spec["nodeSelector"]),
                                  .affinity = node_affinity_in(spec["affinity"])},
                  .host_ports = host_ports_of(spec),
                  .scheduler_name = as_text(spec["schedulerName"]),
                  .scheduling_group = as_text(spec["schedulingGroup"]["podGroupName"]),
                  .priority_class_name = as_text(spec["priorityClassName"]),
                  .runtime_class_name = as_text(spec["runtimeClassName"])};
  pod.unmodelled = unmodelled_fields_of(spec, exists, notes);
  read_inter_pod_constraints(spec, metadata.find("uid") != nullptr, pod, notes);
  pod.has_deadline = spec.find("activeDeadlineSeconds") != nullptr;
  pod.has_local_storage = std::ranges::any_of(spec["volumes"].list(), is_local_volume);
  pod.volume_claims = volume_claims_in(spec["volumes"]);
  pod.devices.claims = device_claims_in(spec, value["status"]);
  read_if_given(spec, "hostNetwork", pod.host_network, as_flag);
  read_if_given(spec, "priority", pod.priority, any_integer);
  read_if_given(spec, "preemptionPolicy", pod.may_preempt, as_preemption_policy);
  read_if_given(spec, "terminationGracePeriodSeconds", pod.grace_period, as_seconds);
  return pod;
}

TracedPod read_traced_pod(const Value& value, const std::string& setting, Notes& notes) {
  TracedPod traced{read_pod(value, notes)};
  const Value& spec = value.find("spec") != nullptr ? value["spec"] : value;
  const auto line_of = [&](const Value& field) {
    return field.origin.source ? field.origin : value.origin;
  };
  const Value& containers = spec["containers"];
  traced.credit(
      {setting,
       line_of(containers.items.empty() ? containers : containers.items.front()["resources"])});
  for (const auto& [fact, entry] : traced.provenance.entries()) {
    if (fact.kind < PlacementField::Kind::kAffinity) continue;
    const bool affinity = fact.kind == PlacementField::Kind::kAffinity;
    const char* name =
        fact.kind == PlacementField::Kind::kScheduler ? "schedulerName" : "priorityClassName";
    traced.provenance.pinpoint(fact, {setting, line_of(spec[affinity ? "affinity" : name])});
  }
  pinpoint_constraints(spec, traced.pod.constraints.tolerations, setting, traced.provenance);
  return traced;
}

void pinpoint_constraints(const Value& spec, const std::vector<Toleration>& tolerations,
                          const std::string& setting, Provenance& provenance) {
  for (std::size_t i = 0; i < tolerations.size(); ++i) {
    provenance.pinpoint({PlacementField::Kind::kToleration, tolerations[i].text()},
                        {setting, spec["tolerations"].items[i].origin});
  }
  for (const Value& entry : spec["nodeSelector"].map())
    provenance.pinpoint({PlacementField::Kind::kNodeSelector, entry.key}, {setting, entry.origin});
}

bool as_preemption_policy(const Value& value) { return as_choice(value, kMayPreempt); }

}  // namespace muster
