#include "frameworks/kubeflow/framework.hpp"

#include "frameworks/kubeflow/reader.hpp"
#include "import/dumps/excerpt.hpp"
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

bool is_mpi_operators_job(const Value& job) {
  return job["kind"].text == "MPIJob" && !job["apiVersion"].text.ends_with("/v1");
}

bool is_training_operators_job(const Value& job) {
  return is_among(job["kind"].text, "MPIJob PyTorchJob TFJob") && !is_mpi_operators_job(job);
}

FrameworkFormats kubeflow_input_rules() {
  return {.job_kinds = {{"kubeflow.org", "MPIJob", read_kubeflow_job},
                        {"kubeflow.org", "PyTorchJob", read_kubeflow_job},
                        {"kubeflow.org", "TFJob", read_kubeflow_job}},
          .job_title = "Kubeflow job",
          .unmodelled_kinds = {{"kubeflow.org", "JAXJob"},
                               {"kubeflow.org", "PaddleJob"},
                               {"kubeflow.org", "XGBoostJob"}},
          .operators = {{.name = "mpi-operator",
                         .own_flags = "gang-scheduling",
                         .namespace_flags = "namespace",
                         .runs = is_mpi_operators_job},
                        {.name = "training-operator",
                         .own_flags = "gang-scheduler-name",
                         .namespace_flags = "namespace",
                         .runs = is_training_operators_job}}};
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
