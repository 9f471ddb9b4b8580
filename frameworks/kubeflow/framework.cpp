#include "frameworks/kubeflow/framework.hpp"

#include "frameworks/kubeflow/reader.hpp"
#include "import/redaction/field_scopes.hpp"

namespace muster {
namespace {

constexpr std::string_view kTrainingJobLabel = "training.kubeflow.org/job-name";

FieldRules kubeflow_field_rules() {
  FieldRules rules;
  rules.redaction.in_fields = {
      {&scopes::kRead,
       "backoffLimit cleanPodPolicy launcherCreationPolicy maxReplicas maxRestarts "
       "minReplicas"},
      {&scopes::kFields, "elasticPolicy runPolicy"}};
  rules.redaction.scope_of_unlisted_field = [](const std::string& key) {
    return key.ends_with("ReplicaSpecs") ? &scopes::kFieldEntries : nullptr;
  };
  rules.copying = {.whole =
                       "backoffLimit cleanPodPolicy enableDynamicWorker launcherCreationPolicy "
                       "maxReplicas maxRestarts minAvailable minReplicas schedulingPolicy",
                   .searched = "elasticPolicy *ReplicaSpecs runPolicy",
                   .role_maps = "*ReplicaSpecs",
                   .omitted_if_empty = "runPolicy"};
  return rules;
}

FrameworkFormats kubeflow_input_rules() {
  return {.job_kinds = {{"kubeflow.org", "MPIJob", read_kubeflow_job},
                        {"kubeflow.org", "PyTorchJob", read_kubeflow_job},
                        {"kubeflow.org", "TFJob", read_kubeflow_job}},
          .job_title = "Kubeflow job",
          .unmodelled_kinds = {{"kubeflow.org", "JAXJob"},
                               {"kubeflow.org", "PaddleJob"},
                               {"kubeflow.org", "XGBoostJob"},
                               {"trainer.kubeflow.org", "TrainJob"}}};
}

PodRecognitionRules kubeflow_pod_rules() {
  return {.role_label = "training.kubeflow.org/replica-type",
          .job_object_label = kTrainingJobLabel,
          .gang_label = kTrainingJobLabel};
}

}  // namespace

const Framework& kubeflow_framework() {
  static const Framework framework(kubeflow_input_rules(), kubeflow_field_rules(),
                                   kubeflow_pod_rules(), JobStatusRules{}, InitRules{});
  return framework;
}

}  // namespace muster
