#include "import/redaction/field_rules.hpp"

#include <algorithm>

#include "base/maps.hpp"
#include "base/text.hpp"
#include "import/cloud/node_class_reader.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "import/redaction/field_scopes.hpp"
#include "import/workloads/framework.hpp"

namespace muster {
namespace {

constexpr std::string_view kReadInPods =
    "activeDeadlineSeconds affinity allocatable apiVersion capacity claimName "
    "containerPort controller creationTimestamp deletionTimestamp generateName hostIP "
    "hostNetwork hostPort kind labels limits medium name namespace nodeName "
    "nodeSelector nominatedNodeName overhead phase preemptionPolicy priority "
    "priorityClassName protocol requests resourceClaims resourceClaimStatuses resources "
    "restartPolicy "
    "runtimeClassName "
    "schedulerName schedulingGroup startTime taints terminationGracePeriodSeconds "
    "tolerations topologySpreadConstraints type uid unschedulable";

// Fields of PersistentVolumeClaims, PersistentVolumes, StorageClasses and CSIDrivers.
constexpr std::string_view kReadInStorage =
    "accessModes allowedTopologies nodeAffinity provisioner storageCapacity storageClassName "
    "volumeBindingMode volumeMode volumeName";

// The rest of a `csi` volume is its handle, its attributes and the names of Secrets.
const RedactionScope& scope_in_csi_volume(const std::string& key) {
  return key == "driver" ? scopes::kRead : scopes::kUnread;
}
const RedactionScope kCsiVolume = {scope_in_csi_volume, show_nothing};

// Fields that many kinds of job have.
constexpr std::string_view kReadInJobs =
    "concurrencyPolicy minAvailable networkTopology queue replicas schedule schedulingPolicy "
    "startingDeadlineSeconds timeZone ttlSecondsAfterFinished";

// The keys that muster adds beside a framework's own in a workload's entry.
constexpr std::string_view kReadInEntries = "count eventLog file migrationTime reworkWindow stages";

// Fields of the autoscalers' objects, of Kubernetes' policies, and that several schedulers have.
constexpr std::string_view kReadInSettings =
    "disruption disruptionsAllowed expireAfter hard maxUnavailable minMember minResources "
    "namespaceSelector parent preemption requirements scheduling scopes scopeSelector selector "
    "terminationGracePeriod value weight";

constexpr std::string_view kCopiedWhole =
    "activeDeadlineSeconds affinity claimName containerPort hostNetwork hostPort "
    "claims limits medium name namespace nodeSelector priorityClassName protocol queue "
    "replicas requests resourceClaims restartPolicy runtimeClassName schedulerName schedulingGroup "
    "storageClassName terminationGracePeriodSeconds tolerations topologySpreadConstraints "
    "ttlSecondsAfterFinished type";

// The fields of a Scenario and of Kubernetes' own objects.
FieldRules core_field_rules() {
  FieldRules rules;
  rules.redaction.in_scenario = {
      {&scopes::kRead,
       "affinity allocatable capacity columns commitments labels minResources nodeSelector "
       "requests"},
      {&scopes::kScenarioEntries,
       "instanceTypes markets nodePools objectives overlays roles siblings sources tasks variants "
       "workloads"},
      {&scopes::kFields, "template"},
      {&scopes::kSettings, "set vary"},
      {&scopes::kManifest, "manifest"},
      {&scopes::kAnnotations, "annotations"}};
  rules.redaction.in_fields = {
      {&scopes::kRead, kReadInPods},
      {&scopes::kRead, kReadInStorage},
      {&scopes::kFields, "claimRef ephemeral volumeClaimTemplate"},
      {&scopes::kFieldEntries, "drivers volumeClaimTemplates"},
      {&kCsiVolume, "csi"},
      {&scopes::kRead, "constraints exitCode providerID startupTaints"},
      {&scopes::kConstantOrFields, "reason state status"},
      {&scopes::kFields, "running terminated waiting"},
      {&scopes::kFieldEntries, "containerStatuses initContainerStatuses"},
      {&scopes::kRead, kReadInJobs},
      {&scopes::kRead, kReadInEntries},
      {&scopes::kFields, "emptyDir hostPath items metadata persistentVolumeClaim spec template"},
      {&scopes::kFieldEntries,
       "conditions containers initContainers ownerReferences ports schedulingGates "
       "volumes"},
      {&scopes::kFiles, "data"},
      {&scopes::kAnnotations, "annotations"}};
  rules.redaction.scope_of_unlisted_field = [](const std::string& key) {
    const bool is_time = key.ends_with("Time") || key.ends_with("Timestamp") || key.ends_with("At");
    return is_time ? &scopes::kTimestamp : nullptr;
  };
  // Cluster Autoscaler's priority expander keeps its settings in this file.
  rules.redaction.scope_of_file = [](const std::string& name) {
    return name == "priorities" ? &scopes::kRead : nullptr;
  };
  rules.copying = {
      .whole = kCopiedWhole,
      .searched =
          "containers emptyDir ephemeral hostPath initContainers metadata persistentVolumeClaim "
          "ports resources spec template volumeClaimTemplate volumes",
      .omitted_if_empty =
          "affinity annotations labels metadata nodeSelector ports resources tolerations volumes"};
  return rules;
}

const RedactionScope* scope_of_scheduler_file(const std::string& name) {
  for (const SchedulerFile* file : scheduler_files()) {
    if (name == file->key) return file->scope != nullptr ? file->scope : &scopes::kSchedulerFile;
    if (std::ranges::count(words(file->other_keys), name) > 0) return &scopes::kRead;
  }
  return nullptr;
}

// The fields of the schedulers' and autoscalers' objects and configurations.
FieldRules scheduler_field_rules() {
  FieldRules rules;
  rules.redaction.in_fields = {{&scopes::kRead, kReadInSettings},
                               {&scopes::kRead, "nodeClassRef"},
                               {&scopes::kRead, kReadInNodeClasses},
                               {&scopes::kFields, kParentsInNodeClasses},
                               {&scopes::kFieldEntries, kListsInNodeClasses},
                               {&scopes::kPluginArguments, "args arguments"}};
  for (const SchedulerReader& reader : scheduler_readers()) {
    append_to(rules.redaction.in_fields, {{&scopes::kRead, reader.inputs.read_fields},
                                          {&scopes::kFields, reader.inputs.parent_fields},
                                          {&scopes::kFieldEntries, reader.inputs.list_fields}});
  }
  rules.redaction.scope_of_file = scope_of_scheduler_file;
  return rules;
}

}  // namespace

std::span<const FieldRules* const> field_rules() {
  static const FieldRules core = core_field_rules();
  static const FieldRules schedulers = scheduler_field_rules();
  static const std::vector<const FieldRules*> all = [] {
    std::vector<const FieldRules*> rules = {&core, &schedulers};
    for (const Framework* framework : frameworks()) rules.push_back(&framework->fields);
    return rules;
  }();
  return all;
}

}  // namespace muster
