#include "frameworks/paasta/framework.hpp"

#include "frameworks/paasta/tron_reader.hpp"
#include "frameworks/spark/redaction.hpp"
#include "import/redaction/field_scopes.hpp"

namespace muster {
namespace {

FieldRules paasta_field_rules() {
  FieldRules rules;
  rules.redaction.in_scenario = {{&scopes::kFields, "tron"}, {&kSparkConfScope, "sparkDefaults"}};
  rules.redaction.in_fields = {
      {&scopes::kRead, "action cpus deploy_group disk max_runtime mem pool retries retries_delay"},
      {&scopes::kFields, "executor"},
      {&kSparkConfScope, "spark_args"}};
  // An action's `executor` is one of these words, where other frameworks have a role's fields.
  rules.redaction.shown_words = {"paasta", "spark"};
  return rules;
}

FrameworkFormats paasta_input_rules() {
  return {.workload_kinds = {{"tron", read_tron}},
          .platform = FrameworkSettings{.scenario_key = kPaastaConfigKey, .program = "Tron"}};
}

}  // namespace

const Framework& paasta_framework() {
  static const Framework framework(paasta_input_rules(), paasta_field_rules(),
                                   PodRecognitionRules{}, JobStatusRules{}, InitRules{});
  return framework;
}

}  // namespace muster
