#include "frameworks/flyte/redaction.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "frameworks/flyte/platform/sources.hpp"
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

// The values of placeholders can be credentials, and only amounts bear on quotas.
std::string show_if_amount(const std::string& text, const std::string& placeholder) {
  return Quantity::parse(text) ? text : placeholder;
}

const RedactionScope& scope_in_template_data(const std::string& key);
constexpr RedactionScope kTemplateDataScope = {scope_in_template_data, show_nothing};
constexpr RedactionScope kTemplateAmountScope = {nothing_is_read, show_if_amount};

const RedactionScope& scope_in_template_data(const std::string& key) {
  return key == "value" ? kTemplateAmountScope : kTemplateDataScope;
}

// A template is an object once the braces of its placeholders are out of the way.
std::string show_resource_template(const std::string& text, const std::string& placeholder) {
  constexpr std::string_view kOpen = "placeholder-open-";
  constexpr std::string_view kClose = "-placeholder-close";
  const std::string shown = redacted_yaml(
      boost::replace_all_copy(boost::replace_all_copy(text, "{{ ", kOpen), " }}", kClose),
      scopes::kFields, placeholder);
  return boost::replace_all_copy(boost::replace_all_copy(shown, kOpen, "{{ "), kClose, " }}");
}

// A list of templates with their keys, or a map of them by file name.
const RedactionScope& scope_in_resource_templates(const std::string& key);
constexpr RedactionScope kResourceTemplatesScope = {scope_in_resource_templates, show_nothing};
constexpr RedactionScope kResourceTemplateScope = {nothing_is_read, show_resource_template};

const RedactionScope& scope_in_resource_templates(const std::string& key) {
  if (key == "key") return scopes::kRead;
  if (key == "inline") return kResourceTemplatesScope;
  return key == "value" || key.ends_with(".yaml") ? kResourceTemplateScope : scopes::kUnread;
}

const RedactionScope& scope_in_helm_values(const std::string& key) {
  static const ScopeTable fields(
      {{&scopes::kFields,
        "apiVersion data kind metadata muster plugins propeller task_resources template"}});
  static const ScopeTable sections(
      {{&scopes::kRead, "domains namespace_mapping"},
       {&kTemplateDataScope, "customData templateData"},
       {&kResourceTemplatesScope, "clusterResourceTemplates templates"}});
  if (fields.find(key) != nullptr) return scopes::kFields.below(key);
  const RedactionScope* listed = sections.find(key);
  return listed != nullptr ? *listed : kHelmValuesScope;
}

std::string show_helm_values(const std::string& text, const std::string& placeholder) {
  return is_flyte_resource_template(text) ? show_resource_template(text, placeholder)
                                          : redacted_yaml(text, kHelmValuesScope, placeholder);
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
       "cleanPodPolicy cpu default-affinity default-cpus default-deadlines default-labels "
       "default-max-attempts "
       "default-memory default-node-selector default-pod-template-name "
       "default-tolerations driverPodTemplateName executorPodTemplateName gc-interval gpu "
       "gpu-device-node-label gpu-partition-size-node-label gpu-resource-name "
       "gpu-unpartitioned-node-selector-requirement gpu-unpartitioned-toleration "
       "groupName interruptible-failure-threshold interruptible-node-selector "
       "interruptible-node-selector-requirement interruptible-tolerations keepOffSpot "
       "mapTask max-ttl-hours max-node-retries-system-failures maxReplicas maxRestarts mem memory "
       "minReplicas muster nnodes non-interruptible-node-selector-requirement "
       "nprocPerNode numberOfWorkers numWorkers podTemplateName primaryContainerName "
       "resource-tolerations retries sharedMemory slots task_resources timeout"},
      {&scopes::kFields,
       "autoscalerOptions chief co-pilot common driver driverPod driverPodTemplate elasticConfig "
       "evaluator executor "
       "executorPod executorPodTemplate headGroupSpec headNodeConfig k8sPod launcher logsSidecar "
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
