#include "frameworks/kubeflow/trainer/reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "document/scalars.hpp"
#include "frameworks/jobset/reader.hpp"
#include "frameworks/kubeflow/trainer/runtime.hpp"
#include "import/objects/known_fields.hpp"
#include "import/objects/object.hpp"
#include "import/workloads/fields.hpp"
#include "import/workloads/job_objects.hpp"
#include "import/workloads/network_topology.hpp"
#include "scheduler/coscheduling/plugin.hpp"
#include "scheduler/volcano/plugin.hpp"

namespace muster {
namespace {

const KnownFields& train_job_fields() {
  static const KnownFields fields = object_fields(
      {.scheduling =
           "activeDeadlineSeconds managedBy podSpecOverrides podTemplateOverrides suspend",
       .others = "annotations initializer labels",
       .parts = {{"runtimeRef", "kind name", "apiGroup"},
                 {"runtimePatches", "trainingRuntimeSpec", "manager time"},
                 {.keys = "trainer",
                  .scheduling = "numNodes resourceClaimsPerNode",
                  .others = "args command env image numProcPerNode",
                  .parts = {{.keys = "resourcesPerNode",
                             .scheduling = "claims limits requests",
                             .is_closed = true}},
                  .foreign = {{"replicas", "did you mean \"numNodes\"?"},
                              {"resources", "did you mean \"resourcesPerNode\"?"}}}}});
  return fields;
}

const KnownFields& runtime_fields() {
  static const KnownFields fields = object_fields(
      {.scheduling = "scheduling template",
       .parts = {{"mlPolicy", "numNodes", "flux jax torch xgboost", {{"mpi", "runLauncherAsNode"}}},
                 {"podGroupPolicy", "coscheduling volcano"}}});
  return fields;
}

[[noreturn]] void refuse_missing_runtime(const Value& object) {
  const Value& reference = object.require("spec").require("runtimeRef");
  const std::string kind = runtime_named_by(object).first;
  if (kind != kClusterRuntimeKind && kind != kRuntimeKind) {
    reference["kind"].refuse("which is no kind of runtime",
                             fmt::format("use {} or {}", kClusterRuntimeKind, kRuntimeKind));
  }
  reference.require("name").refuse(
      fmt::format("but no such {} is among the inputs{}", kind,
                  kind == kRuntimeKind ? " in the job's namespace" : ""),
      "add it, as the TrainJob takes its pods from there");
}

// Trainer makes one PodGroup for all the pods, the initializers included. It sums their requests,
// and does not take a limit in place of a missing one.
void add_pod_group(const Value& policy, const Value& jobset, BuiltJob& build) {
  if (policy.map().empty()) return;
  const Value& given = policy.one_of({"coscheduling", "volcano"});
  const bool is_volcanos = given.key == "volcano";
  const std::string name = job_name_of(jobset);
  JobTemplate& job_template = build.job_template;
  GroupRule& group = job_template.group;
  group = {.kind = GroupRule::Kind::kDeclared,
           .min_member = job_template.pods(),
           .sum = GroupRule::Sum::kAllPods,
           .api_version = std::string(
               (is_volcanos ? volcano::plugin() : coscheduling::plugin()).traits.pod_group_api),
           .origin = given.origin,
           .min_resources_setting = ""};
  for (Role& role : job_template.roles) {
    PodTemplate without_limits = role.pod;
    for (Container& each : without_limits.containers) each.limits.clear();
    for (Container& each : without_limits.init_containers) each.limits.clear();
    role.counted = requests_of(without_limits);
    if (!is_volcanos) {
      role.pod.labels[std::string(coscheduling::kPodGroupLabel)] = name;
      continue;
    }
    role.pod.annotations[std::string(volcano::kGroupKey)] = name;
    if (!role.pod.priority_class_name.empty())
      group.priority_class_name = role.pod.priority_class_name;
  }
  if (!is_volcanos) {
    group.permit_timeout = kMinute;
    read_if_given(given, "scheduleTimeoutSeconds", group.permit_timeout, as_seconds);
    return;
  }
  read_if_given(jobset["metadata"]["annotations"], "scheduling.volcano.sh/queue-name",
                build.policy.queue, as_name);
  group.layout.topology = as_network_topology(given["networkTopology"]);
}

}  // namespace

JobObject read_train_job(const Value& object, const JobContext& context) {
  Notes& notes = context.notes;
  find_misspelt_keys(object, train_job_fields(), notes);
  const Value& spec = object.require("spec");
  // A runtime can change or go after a job has begun, and the job's JobSet then stays as it was.
  const Value* made = is_manifest(object) ? nullptr : context.made;
  if (made == nullptr && context.referenced == nullptr) refuse_missing_runtime(object);
  const Value jobset = made != nullptr ? *made : jobset_of(object, *context.referenced);
  JobObject job = read_jobset(jobset, context);
  if (!job.why_no_pods.empty()) return job;
  BuiltJob& build = job.build;
  if (const Value* runtime = context.referenced) {
    find_misspelt_keys(*runtime, runtime_fields(), notes);
    add_pod_group((*runtime)["spec"]["podGroupPolicy"], jobset, build);
    if (made == nullptr) add_unmodelled((*runtime)["spec"]["scheduling"], build.unmodelled, notes);
  }
  if (spec["managedBy"].text != "trainer.kubeflow.org/trainjob-controller")
    add_unmodelled(spec["managedBy"], build.unmodelled, notes);
  if (const Value* deadline = spec.find("activeDeadlineSeconds");
      deadline != nullptr && deadline->text != "0")
    build.policy.timeout = std::min(build.policy.timeout.value_or(kNever), as_seconds(*deadline));
  job.suspended_at = suspension_in(spec);
  return job;
}

}  // namespace muster
