#include "frameworks/jobset/framework.hpp"

#include "frameworks/jobset/reader.hpp"
#include "import/redaction/field_scopes.hpp"

namespace muster {
namespace {

FieldRules jobset_field_rules() {
  FieldRules rules;
  rules.redaction.in_fields = {
      {&scopes::kRead, "dependsOn failurePolicy groupName managedBy startupPolicy"},
      {&scopes::kFields, "volumeClaimPolicies"},
      {&scopes::kFieldEntries, "replicatedJobs volumeMounts"}};
  rules.copying = {.whole = "dependsOn failurePolicy groupName scheduling startupPolicy",
                   .searched = "replicatedJobs templates volumeClaimPolicies volumeMounts"};
  return rules;
}

FrameworkFormats jobset_input_rules() {
  return {.job_kinds = {{"jobset.x-k8s.io", "JobSet", read_jobset}}, .job_title = "JobSet"};
}

PodRecognitionRules jobset_pod_rules() {
  return {
      .role_label = kReplicatedJobLabel,
      .job_object_label = kJobSetNameLabel,
      .gang_label = kJobSetNameLabel,
      .joins_owners = true,
      .reusable_scheduling_keys = {kJobSetExclusiveTopology, kJobSetNodeSelector, kGroupMinMember}};
}

// The status of a JobSet, or of a TrainJob, has no start unless the job was once suspended.
void start_at_creation(const Value& status, JobTimes& times) {
  if (times.ended &&
      !status.only({"jobsStatus", "replicatedJobsStatus", "terminalState"}).items.empty())
    times.started = times.created;
}

}  // namespace

const Framework& jobset_framework() {
  static const Framework framework(jobset_input_rules(), jobset_field_rules(), jobset_pod_rules(),
                                   JobStatusRules{.infer_times = start_at_creation}, InitRules{});
  return framework;
}

}  // namespace muster
