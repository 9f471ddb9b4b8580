#include "import/redaction/field_scopes.hpp"

#include <map>

#include "base/disclosure.hpp"
#include "base/text.hpp"
#include "frameworks/spark/keys.hpp"
#include "import/objects/object.hpp"
#include "models/kube/names.hpp"

namespace muster {
namespace {

// The scope of each key. It ignores case, hyphens and underscores, as Flyte has several spellings.
class ScopeTable {
 public:
  // Each row's keys have spaces between.
  ScopeTable(std::initializer_list<std::pair<Scope, std::string_view>> rows) {
    for (const auto& [scope, keys] : rows) {
      for (const std::string_view key : words(keys)) scopes_[plain(key)] = scope;
    }
  }

  [[nodiscard]] Scope find(std::string_view key, Scope otherwise) const {
    const auto found = scopes_.find(plain(key));
    return found == scopes_.end() ? otherwise : found->second;
  }

 private:
  static std::string plain(std::string_view key) {
    std::string text = lower_case(key);
    std::erase_if(text, [](char letter) { return letter == '-' || letter == '_'; });
    return text;
  }

  std::map<std::string, Scope> scopes_;
};

Scope scope_in_scenario(const std::string& key) {
  using enum Scope;
  static const ScopeTable table = {
      {kRead, "affinity allocatable columns labels minResources nodeSelector requests trace"},
      {kScenarioEntries, "markets nodePools objectives overlays roles tasks variants workloads"},
      {kFields, "flyte template tron"},
      {kSettings, "set vary"},
      {kManifest, "manifest"},
      {kFlyteConfig, "flyteConfig"},
      {kAnnotations, "annotations"},
      {kSpark, "spark"},
      {kSparkConf, "conf sparkDefaults"},
      {kSubmitLine, "submit"}};
  return table.find(key, kScenario);
}

constexpr std::string_view kReadInPods =
    "activeDeadlineSeconds affinity allocatable apiVersion capacity claimName containerPort "
    "controller creationTimestamp deletionTimestamp generateName hostIP hostNetwork hostPort kind "
    "labels limits medium name namespace nodeName nodeSelector nominatedNodeName overhead phase "
    "preemptionPolicy priority priorityClassName protocol requests resources restartPolicy "
    "runtimeClassName schedulerName schedulingGroup startTime taints "
    "terminationGracePeriodSeconds tolerations topologySpreadConstraints type uid unschedulable";

constexpr std::string_view kReadInJobs =
    "backoffLimit backoffLimitPerIndex batchScheduler batchSchedulerOptions cleanPodPolicy "
    "completions coreLimit coreRequest cores dependsOn deletionStrategy dynamicAllocation gpu "
    "groupName instances jobStatus launcherCreationPolicy maxFailedIndexes maxReplicas maxRestarts "
    "maxRetry memory memoryLimit memoryOverhead memoryOverheadFactor minAvailable minReplicas "
    "minSuccess mode networkTopology numOfHosts parallelism partitionPolicy podFailurePolicy "
    "policies queue replicas schedulingPolicy sparkVersion state submissionMode successPolicy "
    "ttlSecondsAfterFinished";

constexpr std::string_view kReadInSettings =
    "actions admission admissionChecks admissionChecksStrategy admissionFairSharing admissionScope "
    "capability clusterQueue cohort cohortName concurrentAdmissionPolicy deserved disruption "
    "disruptionMode disruptionsAllowed expireAfter fairSharing flavorFungibility guarantee hard "
    "managedJobsNamespaceSelector maxUnavailable minMember minResource minResources minTaskMember "
    "namespaceSelector nodeLabels nodeTaints parent parentName percentageOfNodesToScore preemption "
    "queueingStrategy queueName requirements resourceGroups scheduleTimeoutSeconds scheduling "
    "schedulingConstraints scopes scopeSelector selector stopPolicy subGroupPolicy "
    "terminationGracePeriod topologyName value waitForPodsReady weight";

constexpr std::string_view kReadInYuniKorn =
    "adminacl application.sort.policy application.sort.priority maxapplications nodesortpolicy "
    "placementrules preemption.delay preemption.policy priority.offset priority.policy submitacl";

constexpr std::string_view kReadInFlyte =
    "accelerator add-tolerations-for-extended-resources applicationType default-affinity "
    "default-cpus default-labels default-max-attempts default-memory default-node-selector "
    "default-pod-template-name default-tolerations driverPodTemplateName executorPodTemplateName "
    "gpu-device-node-label gpu-partition-size-node-label gpu-resource-name "
    "gpu-unpartitioned-node-selector-requirement gpu-unpartitioned-toleration "
    "interruptible-failure-threshold interruptible-node-selector "
    "interruptible-node-selector-requirement interruptible-tolerations keepOffSpot mapTask "
    "max-node-retries-system-failures muster nnodes non-interruptible-node-selector-requirement "
    "nprocPerNode numberOfWorkers numWorkers podTemplateName primaryContainerName "
    "resource-tolerations retries slots task_resources timeout";

// Tron's, and muster's own beside those of Flyte, Tron or a manifest.
constexpr std::string_view kReadInEntries =
    "action count cpus deploy_group disk file max_runtime mem migrationTime pool retries_delay "
    "reworkWindow stages";

constexpr std::string_view kHoldMoreFields =
    "applicationState autoscalerOptions chief childtemplate cluster common driver driverPod "
    "driverPodTemplate elasticConfig elasticPolicy emptyDir evaluator executor executorPod "
    "executorPodTemplate headGroupSpec headNodeConfig hostPath items job k8sPod launcher master "
    "metadata node-config overrides persistentVolumeClaim podSpec podTemplate propeller properties "
    "ps rayCluster rayClusterSpec runPolicy scheduler spec status submitterPodTemplate taskConfig "
    "template tiers worker workerGroupSpec workerGroupSpecs workerNodeConfig workers";

constexpr std::string_view kHoldNamedEntries =
    "conditions configurations containers disabled enabled features initContainers "
    "ownerReferences partitions pluginConfig plugins podSets ports profiles queues "
    "schedulingGates sidecars tasks volumes";

Scope scope_in_fields(const std::string& key) {
  using enum Scope;
  static const ScopeTable table = {
      {kRead, kReadInPods},
      {kRead, kReadInJobs},
      {kRead, kReadInSettings},
      {kRead, kReadInYuniKorn},
      {kRead, kReadInFlyte},
      {kRead, kReadInEntries},
      {kFields, kHoldMoreFields},
      {kFieldEntries, kHoldNamedEntries},
      {kFiles, "data"},
      {kPluginArguments, "args arguments"},
      {kAnnotations, "annotations default-annotations"},
      {kSparkConf, "spark_args sparkConf spark-config spark-config-default"}};
  if (key.ends_with("ReplicaSpecs")) return kFieldEntries;
  return table.find(key, lower_case(key).ends_with("replicas") ? kFields : kUnread);
}

Scope scope_in_helm_values(const std::string& key) {
  static const ScopeTable table = {
      {Scope::kFields,
       "apiVersion data kind metadata muster plugins propeller task_resources template"}};
  return table.find(key, Scope::kUnread) == Scope::kUnread ? Scope::kHelmValues
                                                           : scope_in_fields(key);
}

Scope scope_of_file(const std::string& name) {
  for (const auto known : {kVolcanoConfKey, kYuniKornConfKey, kKueueConfKey, kPluginsConfKey}) {
    if (name == known) return Scope::kSchedulerFile;
  }
  if (name == "priorities") return Scope::kRead;
  return name.ends_with(".yaml") || name.ends_with(".yml") ? Scope::kFlyteFile : Scope::kUnread;
}

Scope scope_of_argument(const std::string& key) {
  static const ScopeTable table = {
      {Scope::kRead,
       "addedAffinity apiVersion binpack.cpu binpack.memory binpack.resources defaultConstraints "
       "defaultingType hardPodAffinityWeight kind overcommit-factor permitWaitingTimeSeconds "
       "podGroupBackoffSeconds podGroupRejectPercentage resources scoringStrategy "
       "sla-waiting-time"}};
  // A weight is a whole number, which kFields shows.
  const bool is_weight = key.ends_with(".weight") || key.starts_with("binpack.resources.");
  return table.find(key, is_weight ? Scope::kFields : Scope::kUnread);
}

Scope scope_of_annotation(std::string_view key) {
  if (key == kTaskGroupsKey) return Scope::kTaskGroups;
  return is_scheduling_key(key) ? Scope::kRead : Scope::kUnread;
}

Scope scope_of_spark_key(const std::string& key) {
  if (const auto name = pod_metadata_key(key, "annotation")) return scope_of_annotation(*name);
  return is_read_spark_key(key) ? Scope::kRead : Scope::kUnread;
}

}  // namespace

Scope scope_below(Scope scope, const std::string& key) {
  using enum Scope;
  switch (scope) {
    case kRead:
      return kRead;
    case kScenario:
    case kSpark:
      return scope_in_scenario(key);
    case kFields:
    case kManifest:
    case kSchedulerFile:
      return scope_in_fields(key);
    case kScenarioEntries:
    case kFieldEntries:
      return scope_of_entry(scope);
    case kFlyteConfig:
    case kFlyteFile:
    case kHelmValues:
      return scope_in_helm_values(key);
    case kFiles:
      return scope_of_file(key);
    case kPluginArguments:
      return scope_of_argument(key);
    case kAnnotations:
      return scope_of_annotation(key);
    case kSparkConf:
      return scope_of_spark_key(key);
    case kSettings:
    case kSubmitLine:
    case kTaskGroups:
    case kUnread:
      break;
  }
  return kUnread;
}

Scope scope_of_entry(Scope scope) {
  if (scope == Scope::kScenarioEntries) return Scope::kScenario;
  return scope == Scope::kFieldEntries ? Scope::kFields : scope;
}

}  // namespace muster
