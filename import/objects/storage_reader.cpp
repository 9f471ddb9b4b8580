#include <array>

#include "base/disclosure.hpp"
#include "document/scalars.hpp"
#include "import/objects/constraints.hpp"
#include "import/objects/kinds.hpp"
#include "import/objects/object.hpp"
#include "import/objects/pod_reader.hpp"

namespace muster {
namespace {

constexpr auto kClaimPhases =
    std::to_array<std::pair<std::string_view, PersistentVolumeClaim::Phase>>({
        {"Pending", PersistentVolumeClaim::Phase::kPending},
        {"Bound", PersistentVolumeClaim::Phase::kBound},
        {"Lost", PersistentVolumeClaim::Phase::kLost},
    });

constexpr auto kBindingModes = std::to_array<std::pair<std::string_view, StorageClass::Mode>>({
    {"Immediate", StorageClass::Mode::kImmediate},
    {"WaitForFirstConsumer", StorageClass::Mode::kWaitForFirstConsumer},
});

Requirement as_topology_requirement(const Value& value) {
  value.allow_only({"key", "values"});
  return {.key = as_name(value.require("key")),
          .values = as_list_of(value.require("values"), as_text)};
}

NodeSelectorTerm as_topology_term(const Value& value) {
  value.allow_only({"matchLabelExpressions"});
  return {.expressions = as_list_of(value["matchLabelExpressions"], as_topology_requirement)};
}

// Snapshots of earlier releases do not show the mode.
StorageClass::Mode as_binding_mode(const Value& value) {
  return value.text == kRedacted ? StorageClass::Mode::kRedacted : as_choice(value, kBindingModes);
}

PersistentVolumeClaim::Phase phase_of_claim(const Value& object) {
  if (const Value* phase = object["status"].find("phase")) return as_choice(*phase, kClaimPhases);
  return PersistentVolumeClaim::Phase::kManifest;
}

bool is_being_deleted(const Value& object) {
  return object["metadata"].find("deletionTimestamp") != nullptr;
}

}  // namespace

void read_volume_claim(const Value& object, ObjectReading& reading) {
  Storage& storage = reading.scenario->admission.storage;
  const std::string name_space = name_of_object(object).name_space;
  PersistentVolumeClaim claim{
      .spec = volume_claim_in(object),
      .phase = phase_of_claim(object),
      .is_being_deleted = is_being_deleted(object),
      .selected_node = as_text(object["metadata"]["annotations"][kSelectedNode])};
  claim.spec.name = required_name(object);
  if (is_from_cluster(object) || claim.phase != PersistentVolumeClaim::Phase::kManifest)
    storage.namespaces_with_claims.insert(name_space);
  storage.claims[{name_space, claim.spec.name}] = claim;
}

void read_persistent_volume(const Value& object, ObjectReading& reading) {
  const Value& spec = object["spec"];
  const Value& affinity = spec["nodeAffinity"];
  affinity.allow_only({"required"});
  const std::string phase = as_text(object["status"]["phase"]);
  PersistentVolume volume{
      .labels = as_labels(object["metadata"]["labels"]),
      .storage_class = storage_class_of(object).value_or(""),
      .access_modes = as_list_of(spec["accessModes"], as_text),
      .is_block = as_text(spec["volumeMode"]) == "Block",
      .driver = as_text(spec["csi"]["driver"]),
      .is_available = (phase.empty() || phase == "Available") && !is_being_deleted(object)};
  read_if_given(affinity, "required", volume.node_affinity, as_node_selector_terms);
  read_if_given(spec["capacity"], "storage", volume.size, as_quantity);
  if (const Value* claim = spec.find("claimRef"))
    volume.claim = {as_text((*claim)["namespace"]), as_text((*claim)["name"])};
  Storage& storage = reading.scenario->admission.storage;
  const std::string name = required_name(object);
  storage.lists_volumes |= is_from_cluster(object) || !phase.empty();
  if (volume.is_available) storage.available[volume.storage_class].push_back(name);
  storage.volumes[name] = std::move(volume);
}

void read_storage_class(const Value& object, ObjectReading& reading) {
  const Value& annotations = object["metadata"]["annotations"];
  StorageClass made{.allowed_topologies = as_list_of(object["allowedTopologies"], as_topology_term),
                    .provisioner = as_text(object["provisioner"]),
                    .is_default = annotations[kDefaultStorageClass].text == "true" ||
                                  annotations[kBetaDefaultStorageClass].text == "true"};
  read_if_given(object, "volumeBindingMode", made.mode, as_binding_mode);
  read_if_given(object["metadata"], "creationTimestamp", made.created, as_timestamp);
  Storage& storage = reading.scenario->admission.storage;
  storage.lists_classes |= is_from_cluster(object);
  storage.classes[required_name(object)] = std::move(made);
}

void read_csi_node(const Value& object, ObjectReading& reading) {
  auto& limits = reading.scenario->admission.storage.attach_limits;
  for (const Value& driver : object["spec"]["drivers"].list()) {
    if (const Value* count = driver["allocatable"].find("count"))
      limits[as_name(driver.require("name"))][required_name(object)] = as_integer(*count, 0);
  }
}

void read_csi_driver(const Value& object, ObjectReading& reading) {
  const Value* tracks = object["spec"].find("storageCapacity");
  if (tracks != nullptr && as_flag(*tracks))
    reading.scenario->admission.storage.drivers_with_capacity.insert(required_name(object));
}

}  // namespace muster
