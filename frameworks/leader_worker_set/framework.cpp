#include "frameworks/leader_worker_set/framework.hpp"

#include "frameworks/leader_worker_set/reader.hpp"
#include "import/redaction/field_scopes.hpp"

namespace muster {
namespace {

FieldRules leader_worker_set_field_rules() {
  FieldRules rules;
  rules.redaction.in_fields = {
      {&scopes::kRead, "size startupPolicy subGroupPolicy"},
      {&scopes::kFields, "leaderTemplate leaderWorkerTemplate workerTemplate"}};
  rules.copying = {
      .whole = "size startupPolicy subGroupPolicy",
      .searched = "leaderTemplate leaderWorkerTemplate volumeClaimTemplates workerTemplate"};
  return rules;
}

FrameworkFormats leader_worker_set_input_rules() {
  return {.job_kinds = {{.group = "leaderworkerset.x-k8s.io",
                         .kind = "LeaderWorkerSet",
                         .read = read_leader_worker_set,
                         .is_cluster = true}},
          .job_title = "LeaderWorkerSet"};
}

PodRecognitionRules leader_worker_set_pod_rules() {
  return {.job_object_label = kLeaderWorkerSetLabel,
          .joins_owners = true,
          .replica_label = kGroupIndexLabel,
          .reusable_scheduling_keys = {kGroupExclusiveTopology, kSubgroupExclusiveTopology},
          .is_job_pod = [](const Value& pod) {
            return pod["metadata"]["labels"].find(kLeaderWorkerSetLabel) != nullptr;
          }};
}

}  // namespace

const Framework& leader_worker_set_framework() {
  static const Framework framework(leader_worker_set_input_rules(), leader_worker_set_field_rules(),
                                   leader_worker_set_pod_rules(), JobStatusRules{}, InitRules{});
  return framework;
}

}  // namespace muster
