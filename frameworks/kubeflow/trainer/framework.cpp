#include "frameworks/kubeflow/trainer/framework.hpp"

#include "frameworks/kubeflow/trainer/reader.hpp"
#include "frameworks/kubeflow/trainer/runtime.hpp"
#include "import/redaction/field_scopes.hpp"

namespace muster {
namespace {

FieldRules trainer_field_rules() {
  FieldRules rules;
  rules.redaction.in_fields = {
      {&scopes::kRead,
       "numNodes podGroupPolicy resourceClaimsPerNode resourcesPerNode runLauncherAsNode "
       "runtimeRef targetJobs"},
      {&scopes::kFields,
       "mlPolicy mpi podSpecOverrides podTemplateOverrides runtimePatches trainer "
       "trainingRuntimeSpec"}};
  rules.copying = {.whole =
                       "numNodes podGroupPolicy resourceClaimsPerNode resourcesPerNode "
                       "runLauncherAsNode runtimeRef targetJobs",
                   .searched =
                       "mlPolicy mpi podSpecOverrides podTemplateOverrides runtimePatches trainer "
                       "trainingRuntimeSpec"};
  return rules;
}

FrameworkFormats trainer_input_rules() {
  constexpr std::string_view kGroup = "trainer.kubeflow.org";
  return {.job_kinds = {{.group = kGroup,
                         .kind = "TrainJob",
                         .read = read_train_job,
                         .refers_to = runtime_named_by}},
          .job_title = "TrainJob",
          .referenced_kinds = {{kGroup, kClusterRuntimeKind}, {kGroup, kRuntimeKind, true}}};
}

}  // namespace

const Framework& trainer_framework() {
  static const Framework framework(trainer_input_rules(), trainer_field_rules(),
                                   {.reusable_scheduling_keys = {kAncestorLabel}}, JobStatusRules{},
                                   InitRules{});
  return framework;
}

}  // namespace muster
