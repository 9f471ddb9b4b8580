#include "import/redaction/field_rules.hpp"

#include "import/objects/object.hpp"
#include "import/redaction/field_scopes.hpp"
#include "import/workloads/framework.hpp"

namespace muster {
namespace {

constexpr std::string_view kReadInPods =
    "activeDeadlineSeconds affinity allocatable apiVersion capacity claimName "
    "containerPort controller creationTimestamp deletionTimestamp generateName hostIP "
    "hostNetwork hostPort kind labels limits medium name namespace nodeName "
    "nodeSelector nominatedNodeName overhead phase preemptionPolicy priority "
    "priorityClassName protocol requests resources restartPolicy runtimeClassName "
    "schedulerName schedulingGroup startTime taints terminationGracePeriodSeconds "
    "tolerations topologySpreadConstraints type uid unschedulable";

// Fields that many kinds of job have.
constexpr std::string_view kReadInJobs =
    "minAvailable networkTopology queue replicas schedulingPolicy "
    "ttlSecondsAfterFinished";

// The keys that muster adds beside a framework's own in a workload's entry.
constexpr std::string_view kReadInEntries = "count file migrationTime reworkWindow stages";

constexpr std::string_view kReadInSettings =
    "actions admission admissionChecks admissionChecksStrategy admissionFairSharing "
    "admissionScope capability clusterQueue cohort cohortName "
    "concurrentAdmissionPolicy deserved disruption disruptionMode disruptionsAllowed "
    "expireAfter fairSharing flavorFungibility guarantee hard "
    "managedJobsNamespaceSelector maxUnavailable minMember minResource minResources "
    "minTaskMember namespaceSelector nodeLabels nodeTaints parent parentName "
    "percentageOfNodesToScore preemption queueingStrategy queueName requirements "
    "resourceGroups scheduleTimeoutSeconds scheduling schedulingConstraints scopes "
    "scopeSelector selector stopPolicy subGroupPolicy terminationGracePeriod "
    "topologyName value waitForPodsReady weight";

constexpr std::string_view kReadInYuniKorn =
    "adminacl application.sort.policy application.sort.priority maxapplications "
    "nodesortpolicy placementrules preemption.delay preemption.policy priority.offset "
    "priority.policy submitacl";

constexpr std::string_view kCopiedWhole =
    "activeDeadlineSeconds affinity claimName containerPort hostNetwork hostPort "
    "limits medium name namespace nodeSelector priorityClassName protocol queue "
    "replicas requests restartPolicy runtimeClassName schedulerName schedulingGroup "
    "terminationGracePeriodSeconds tolerations topologySpreadConstraints "
    "ttlSecondsAfterFinished type";

// The fields of a Scenario and of Kubernetes' own objects.
FieldRules core_field_rules() {
  FieldRules rules;
  rules.redaction.in_scenario = {
      {&scopes::kRead,
       "affinity allocatable columns labels minResources nodeSelector requests trace"},
      {&scopes::kScenarioEntries,
       "markets nodePools objectives overlays roles tasks variants workloads"},
      {&scopes::kFields, "template"},
      {&scopes::kSettings, "set vary"},
      {&scopes::kManifest, "manifest"},
      {&scopes::kAnnotations, "annotations"}};
  rules.redaction.in_fields = {
      {&scopes::kRead, kReadInPods},
      {&scopes::kRead, kReadInJobs},
      {&scopes::kRead, kReadInEntries},
      {&scopes::kFields,
       "emptyDir hostPath items metadata persistentVolumeClaim spec status template"},
      {&scopes::kFieldEntries,
       "conditions containers initContainers ownerReferences ports schedulingGates "
       "volumes"},
      {&scopes::kFiles, "data"},
      {&scopes::kAnnotations, "annotations"}};
  // Cluster Autoscaler's priority expander keeps its settings in this file.
  rules.redaction.scope_of_file = [](const std::string& name) {
    return name == "priorities" ? &scopes::kRead : nullptr;
  };
  rules.copying = {
      .whole = kCopiedWhole,
      .searched =
          "containers emptyDir hostPath initContainers metadata persistentVolumeClaim ports "
          "resources spec template volumes",
      .omitted_if_empty =
          "affinity annotations labels metadata nodeSelector ports resources tolerations volumes"};
  return rules;
}

const RedactionScope* scope_of_scheduler_file(const std::string& name) {
  for (const auto known : {kVolcanoConfKey, kYuniKornConfKey, kKueueConfKey, kPluginsConfKey}) {
    if (name == known) return &scopes::kSchedulerFile;
  }
  return nullptr;
}

// The fields of the schedulers' and autoscalers' objects and configurations.
FieldRules scheduler_field_rules() {
  FieldRules rules;
  rules.redaction.in_fields = {
      {&scopes::kRead, kReadInSettings},
      {&scopes::kRead, kReadInYuniKorn},
      {&scopes::kFields, "childtemplate properties tiers"},
      {&scopes::kFieldEntries,
       "configurations disabled enabled partitions pluginConfig plugins podSets profiles "
       "queues"},
      {&scopes::kPluginArguments, "args arguments"}};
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
