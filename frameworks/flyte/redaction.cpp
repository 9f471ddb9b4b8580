#include "frameworks/flyte/redaction.hpp"

#include "base/text.hpp"
#include "frameworks/flyte/platform_reader.hpp"
#include "frameworks/spark/redaction.hpp"
#include "import/redaction/field_scopes.hpp"
#include "import/redaction/redaction.hpp"

namespace muster {
namespace {

const RedactionScope& scope_in_helm_values(const std::string& key);

// Helm values, in which Flyte's sections lie at any depth.
constexpr RedactionScope kHelmValuesScope = {scope_in_helm_values, show_nothing};
// A Scenario's `flyteConfig`, which is a file's name or else holds what the file would.
constexpr RedactionScope kFlyteConfigScope = {scope_in_helm_values, show_all_but_credentials};

const RedactionScope& scope_in_helm_values(const std::string& key) {
  static const ScopeTable sections(
      {{&scopes::kFields,
        "apiVersion data kind metadata muster plugins propeller task_resources template"}});
  return sections.find(key) != nullptr ? scopes::kFields.below(key) : kHelmValuesScope;
}

std::string show_helm_values(const std::string& text, const std::string& placeholder) {
  return redacted_yaml(text, kHelmValuesScope, placeholder);
}

// YAML text in a ConfigMap.
constexpr RedactionScope kFlyteFileScope = {scope_in_helm_values, show_helm_values};

const RedactionScope* scope_of_flyte_file(const std::string& name) {
  return name.ends_with(".yaml") || name.ends_with(".yml") ? &kFlyteFileScope : nullptr;
}

// A task's configuration has a field for each role, such as `workerReplicas`.
const RedactionScope* scope_of_role_replicas(const std::string& key) {
  return lower_case(key).ends_with("replicas") ? &scopes::kFields : nullptr;
}

}  // namespace

FieldRules flyte_field_rules() {
  FieldRules rules;
  rules.redaction.in_scenario = {{&scopes::kFields, "flyte"},
                                 {&kFlyteConfigScope, kFlyteConfigKey}};
  rules.redaction.in_fields = {
      {&scopes::kRead,
       "accelerator add-tolerations-for-extended-resources applicationType backoffLimit "
       "cleanPodPolicy default-affinity default-cpus default-labels default-max-attempts "
       "default-memory default-node-selector default-pod-template-name "
       "default-tolerations driverPodTemplateName executorPodTemplateName gpu "
       "gpu-device-node-label gpu-partition-size-node-label gpu-resource-name "
       "gpu-unpartitioned-node-selector-requirement gpu-unpartitioned-toleration "
       "groupName interruptible-failure-threshold interruptible-node-selector "
       "interruptible-node-selector-requirement interruptible-tolerations keepOffSpot "
       "mapTask max-node-retries-system-failures maxReplicas maxRestarts mem memory "
       "minReplicas muster nnodes non-interruptible-node-selector-requirement "
       "nprocPerNode numberOfWorkers numWorkers podTemplateName primaryContainerName "
       "resource-tolerations retries slots task_resources timeout"},
      {&scopes::kFields,
       "chief common driver driverPod driverPodTemplate elasticConfig evaluator executor "
       "executorPod executorPodTemplate headGroupSpec headNodeConfig k8sPod launcher "
       "master node-config overrides podSpec podTemplate propeller ps rayCluster "
       "runPolicy scheduler taskConfig worker workerGroupSpec workerNodeConfig workers"},
      {&scopes::kFieldEntries, "features"},
      {&scopes::kAnnotations, "default-annotations"},
      {&kSparkConfScope, "spark-config spark-config-default sparkConf"}};
  rules.redaction.scope_of_unlisted_field = scope_of_role_replicas;
  rules.redaction.scope_of_file = scope_of_flyte_file;
  return rules;
}

}  // namespace muster
