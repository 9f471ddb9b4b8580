#include "frameworks/kubeflow/reader.hpp"

#include <algorithm>
#include <array>

#include "document/scalars.hpp"
#include "frameworks/kubeflow/job.hpp"
#include "import/objects/known_fields.hpp"
#include "import/objects/object.hpp"
#include "import/objects/pod_reader.hpp"
#include "import/workloads/fields.hpp"
#include "import/workloads/job_objects.hpp"
#include "scheduler/coscheduling/plugin.hpp"

namespace muster {
namespace {

constexpr auto kRestartPolicies = std::to_array<std::pair<std::string_view, KubeflowJob::Restart>>({
    {"Always", KubeflowJob::Restart::kOnFailure},
    {"ExitCode", KubeflowJob::Restart::kExitCode},
    {"Never", KubeflowJob::Restart::kNone},
    {"OnFailure", KubeflowJob::Restart::kOnFailure},
});

constexpr auto kCleansUp = std::to_array<std::pair<std::string_view, bool>>(
    {{"All", true}, {"None", false}, {"Running", true}});

struct ReplicaSchema {
  KubeflowJob::Kind kind;
  std::string_view key;
  std::vector<std::string> types;
};

ReplicaSchema replica_schema_of(const Value& object) {
  using enum KubeflowJob::Kind;
  if (object["kind"].text == "PyTorchJob")
    return {kPyTorch, "pytorchReplicaSpecs", {"master", "worker"}};
  if (object["kind"].text == "TFJob")
    return {kTensorFlow, "tfReplicaSpecs", {"chief", "evaluator", "master", "ps", "worker"}};
  return {object["apiVersion"].text.ends_with("/v1") ? kMpi : kMpiV2,
          "mpiReplicaSpecs",
          {"launcher", "worker"}};
}

KubeflowJob::Replicas read_replicas(const Value& value, const ReplicaSchema& schema, Notes& notes) {
  const std::string type = lower_case(value.key);
  if (std::ranges::count(schema.types, type) == 0)
    throw InputError(value.origin, "there is no replica type " + in_quotes(value.key),
                     suggestion(type, schema.types));
  value.allow_only({"replicas", "template", "restartPolicy"});
  const bool none_by_default = schema.kind <= KubeflowJob::Kind::kMpiV2 && type == "worker";
  KubeflowJob::Replicas replicas{
      Role::of(type, replicas_in(value, "replicas", none_by_default ? 0 : 1),
               read_traced_pod(value.require("template"), value.key, notes))};
  if (const Value* policy = value.find("restartPolicy"))
    replicas.restart = as_choice(*policy, kRestartPolicies);
  return replicas;
}

// A missing bound copies the other.
KubeflowJob::Elastic read_elastic(const Value& policy, Notes& notes) {
  KubeflowJob::Elastic elastic;
  read_if_given(policy, "maxReplicas", elastic.min_replicas, integer_in(1));
  read_if_given(policy, "minReplicas", elastic.min_replicas, integer_in(1));
  read_if_given(policy, "maxRestarts", elastic.max_restarts, integer_in(0));
  if (!policy["metrics"].list().empty())
    notes.warn(policy["metrics"].origin,
               "scaling by metrics is not modelled, so the job keeps its replicas");
  return elastic;
}

void read_run_policy(const Value& policy, KubeflowJob& job, Notes& notes) {
  read_if_given(policy, "backoffLimit", job.backoff_limit, integer_in(0));
  read_if_given(policy, "ttlSecondsAfterFinished", job.time_to_live, as_seconds);
  if (const Value* clean = policy.find("cleanPodPolicy"))
    job.cleans_up = as_choice(*clean, kCleansUp);
  const Value& scheduling = policy["schedulingPolicy"];
  scheduling.allow_only(
      {"minAvailable", "minResources", "priorityClass", "queue", "scheduleTimeoutSeconds"});
  read_if_given(scheduling, "minAvailable", job.min_available, integer_in(0));
  if (const Value* minimum = scheduling.find("minResources"))
    job.min_resources = read_resources(*minimum, notes);
  job.priority_class = as_text(scheduling["priorityClass"]);
}

// The MPI operator overwrites a pod's schedulerName, whereas the training operator only fills it
// in. Both take any name but volcano for a kube-scheduler with the Coscheduling plugin.
void follow_operator(const Value& object, const OperatorFlags& flags, bool is_mpi_operator,
                     BuiltJob& build) {
  const Value& flag = flags[is_mpi_operator ? "gang-scheduling" : "gang-scheduler-name"];
  if (flag.text.empty()) return;
  const bool is_volcano = lower_case(flag.text) == "volcano";
  for (Role& role : build.job_template.roles) {
    if (!is_volcano)
      role.pod.labels[std::string(coscheduling::kPodGroupLabel)] = job_name_of(object);
    if (!is_mpi_operator && !role.pod.scheduler_name.empty()) continue;
    role.pod.scheduler_name = is_volcano ? "volcano" : flag.text;
    role.credit({"--" + flag.key, flag.origin});
  }
}

const KnownFields& kubeflow_job_fields() {
  static const KnownFields fields = object_fields(
      {.scheduling = "enableDynamicWorker launcherCreationPolicy runLauncherAsWorker",
       .others = "cleanPodPolicy successPolicy",
       .parts = {
           {.keys = "runPolicy",
            .scheduling =
                "activeDeadlineSeconds backoffLimit cleanPodPolicy suspend ttlSecondsAfterFinished",
            .parts = {{.keys = "schedulingPolicy",
                       .scheduling =
                           "minAvailable minResources priorityClass queue scheduleTimeoutSeconds",
                       .is_closed = true}}},
           {"elasticPolicy", "maxReplicas maxRestarts minReplicas", "metrics"},
           {.keys = "pytorchReplicaSpecs tfReplicaSpecs mpiReplicaSpecs",
            .parts = {{.keys = "*",
                       .scheduling = "replicas restartPolicy",
                       .parts = {pod_template_fields("template")},
                       .is_closed = true}}}}});
  return fields;
}

}  // namespace

JobObject read_kubeflow_job(const Value& object, const JobContext& context) {
  Notes& notes = context.notes;
  find_misspelt_keys(object, kubeflow_job_fields(), notes);
  const Value& spec = object.require("spec");
  const ReplicaSchema schema = replica_schema_of(object);
  KubeflowJob job{.kind = schema.kind, .origin = object.origin};
  for (const Value& each : spec.require(schema.key).map())
    job.replicas.push_back(read_replicas(each, schema, notes));
  if (const Value* policy = spec.find("elasticPolicy")) job.elastic = read_elastic(*policy, notes);
  read_if_given(spec, "enableDynamicWorker", job.dynamic_workers, as_flag);
  job.launcher_waits = spec["launcherCreationPolicy"].text == "WaitForWorkersReady";
  // The first MPIJob has its cleanPodPolicy one level up as well.
  read_run_policy(spec.only({"cleanPodPolicy"}), job, notes);
  const Value& policy = spec["runPolicy"];
  read_run_policy(policy, job, notes);

  BuiltJob build = build_kubeflow(std::move(job));
  read_deadline(policy, build);
  read_if_given(policy["schedulingPolicy"], "scheduleTimeoutSeconds",
                build.job_template.group.permit_timeout, as_seconds);
  if (schema.kind == KubeflowJob::Kind::kMpiV2)
    read_if_given(object["metadata"]["annotations"], "scheduling.volcano.sh/queue-name",
                  build.policy.queue, as_name);
  read_if_given(policy["schedulingPolicy"], "queue", build.policy.queue, as_name);
  if (context.operator_flags != nullptr) {
    follow_operator(object, *context.operator_flags, schema.kind == KubeflowJob::Kind::kMpiV2,
                    build);
  } else if (build.policy.queue) {
    build.scheduler_hint = {"volcano",
                            {"a queue in its schedulingPolicy or annotations", object.origin}};
  }
  return {std::move(build), suspension_in(policy)};
}

}  // namespace muster
