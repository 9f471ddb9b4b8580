#include "frameworks/argo/framework.hpp"

#include "frameworks/argo/catalog.hpp"
#include "frameworks/argo/reader.hpp"
#include "frameworks/argo/snapshot.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/redaction/field_scopes.hpp"

namespace muster {
namespace {

// For the values of --set. A snapshot has rules of its own.
FieldRules argo_field_rules() {
  FieldRules rules;
  rules.redaction.in_fields = {
      {&scopes::kRead, "podPriorityClassName schedules"},
      {&scopes::kFields, "container containerSet podMetadata script templateDefaults workflowSpec"},
      {&scopes::kFieldEntries, "sidecars templates"}};
  return rules;
}

bool has_workflow_ended(const Value& status) {
  return is_among(status["phase"].text, "Succeeded Failed Error");
}

FrameworkFormats argo_input_rules() {
  using namespace argo;
  return {
      .job_title = "Argo Workflow",
      .workflow_kinds = {{kGroup, kWorkflow, read_workflow, has_workflow_ended},
                         {kGroup, kCronWorkflow, read_workflow},
                         {kGroup, kTemplate, read_library, nullptr, /*is_template=*/true},
                         {kGroup, kClusterTemplate, read_library, nullptr, /*is_template=*/true}},
      .snapshot_of = snapshot_of};
}

}  // namespace

const Framework& argo_framework() {
  static const Framework framework(argo_input_rules(), argo_field_rules(), PodRecognitionRules{},
                                   JobStatusRules{}, InitRules{});
  return framework;
}

}  // namespace muster
