#include "frameworks/volcano_job/reader.hpp"

#include <algorithm>
#include <array>

#include "document/scalars.hpp"
#include "frameworks/volcano_job/job.hpp"
#include "import/objects/known_fields.hpp"
#include "import/objects/object.hpp"
#include "import/objects/pod_reader.hpp"
#include "import/workloads/fields.hpp"
#include "import/workloads/network_topology.hpp"
#include "scheduler/volcano/plugin.hpp"

namespace muster {
namespace {

// A task or partition that restarts takes the job's work back with it.
constexpr auto kJobActions = std::to_array<std::pair<std::string_view, LossAction>>({
    {"AbortJob", LossAction::kFailJob},
    {"CompleteJob", LossAction::kFailJob},
    {"RestartJob", LossAction::kFailAttempt},
    {"RestartPartition", LossAction::kRestart},
    {"RestartPod", LossAction::kReplace},
    {"RestartTask", LossAction::kRestart},
    {"ResumeJob", LossAction::kReplace},
    {"TerminateJob", LossAction::kFailJob},
});

VolcanoJob::Policies read_policies(const Value& list, Notes& notes) {
  const std::vector<std::string> known = {"*",          "PodEvicted",    "PodFailed",
                                          "PodPending", "TaskCompleted", "TaskFailed",
                                          "JobUpdated", "Unknown"};
  VolcanoJob::Policies policies;
  for (const Value& policy : list.list()) {
    policy.allow_only({"action", "event", "events", "exitCode", "timeout"});
    std::vector<std::string> events = as_names(policy["events"]);
    append_to(events, as_names(policy["event"]));
    for (const std::string& event : events) {
      if (std::ranges::count(known, event) == 0)
        throw InputError(policy.origin, "Volcano has no event " + in_quotes(event),
                         suggestion(event, known));
      if (!policies.try_emplace(event, as_choice(policy.require("action"), kJobActions)).second)
        throw InputError(policy.origin, "two policies have the event " + in_quotes(event),
                         "keep one, as Volcano refuses such a job");
      if (event == "PodPending" || event == "Unknown")
        notes.warn(policy.origin, "a policy on " + event + " is not modelled");
    }
    const std::string& action = policy["action"].text;
    if (action.starts_with("Restart") && action != "RestartJob")
      notes.warn(policy.origin, "that " + action + " spends maxRetry is not modelled");
    warn_not_modelled(policy["timeout"], notes);
    warn_not_modelled(policy["exitCode"], notes);
  }
  return policies;
}

// The subgroups that Volcano's controller makes of a task's partitionPolicy.
SubGroupPolicy read_partitions(const Value& value, const VolcanoJob::Task& task) {
  value.allow_only({"totalPartitions", "partitionSize", "minPartitions", "networkTopology"});
  const int total = as_integer(value.require("totalPartitions"), 1);
  SubGroupPolicy policy{
      .name = task.name,
      .size = as_integer(value.require("partitionSize"), 1),
      .selector = {.given = true,
                   .requirements = {{.key = std::string(volcano::kTaskKey), .values = {task.name}}},
                   .from_labels = 1},
      .label_keys = {std::string(volcano::kPartitionKey)},
      .topology = as_network_topology(value["networkTopology"])};
  read_if_given(value, "minPartitions", policy.min_subgroups, integer_in(0, total));
  if (std::int64_t{total} * policy.size != task.role.replicas) {
    throw InputError(value.origin, "totalPartitions times partitionSize is not the task's replicas",
                     "make them agree, as Volcano refuses such a job");
  }
  return policy;
}

VolcanoJob::Task read_volcano_task(const Value& value, std::size_t index, Notes& notes) {
  std::string name = "default" + std::to_string(index);
  read_if_given(value, "name", name, as_name);
  VolcanoJob::Task task{
      .name = name,
      .role = Role::of(lower_case(name), replicas_in(value, "replicas", 0),
                       read_traced_pod(value.require("template"), "template", notes)),
      .policies = read_policies(value["policies"], notes),
      .depends_on = as_names(value["dependsOn"]["name"]),
      .origin = value.origin};
  read_if_given(value, "minAvailable", task.min_available, integer_in(0));
  if (const Value* partitions = value.find("partitionPolicy"))
    task.partitions = read_partitions(*partitions, task);
  return task;
}

const KnownFields& volcano_job_fields() {
  static const KnownFields fields = object_fields(
      {.scheduling = "maxRetry minAvailable minSuccess networkTopology policies priorityClassName "
                     "queue schedulerName",
       .others = "plugins ttlSecondsAfterFinished volumes",
       .parts =
           {{"tasks",
             "dependsOn maxRetry minAvailable partitionPolicy policies replicas topologyPolicy",
             "name",
             {pod_template_fields("template")}}},
       .foreign = {{"minMember", "did you mean \"minAvailable\"?"}}});
  return fields;
}

}  // namespace

JobObject read_volcano_job(const Value& object, const JobContext& context) {
  Notes& notes = context.notes;
  find_misspelt_keys(object, volcano_job_fields(), notes);
  const Value& spec = object.require("spec");
  VolcanoJob job{.origin = object.origin,
                 .min_available_origin = spec["minAvailable"].origin,
                 .policies = read_policies(spec["policies"], notes),
                 .topology = as_network_topology(spec["networkTopology"])};
  read_if_given(spec, "minAvailable", job.min_available, integer_in(0));
  SettingSource scheduler{"a Volcano Job's default"};
  if (const Value* named = spec.find("schedulerName")) scheduler = {named->key, named->origin};
  for (const Value& each : spec.require("tasks").list()) {
    Role& role = job.tasks.emplace_back(read_volcano_task(each, job.tasks.size(), notes)).role;
    if (role.pod.scheduler_name.empty()) role.pod.scheduler_name = as_text(spec["schedulerName"]);
    if (role.pod.scheduler_name.empty()) role.pod.scheduler_name = "volcano";
    role.credit(scheduler);
  }
  BuiltJob build = build_volcano_job(job);
  // The restart that brings the count up to maxRetry fails the job instead.
  read_retries(spec, "maxRetry", build);
  const int most = build.policy.retries.value_or(0);
  build.policy.retries = (most > 0 ? most : 3) - 1;
  read_if_given(spec, "queue", build.policy.queue, as_name);
  read_if_given(spec, "priorityClassName", build.policy.priority_class_name, as_text);
  warn_not_modelled(spec["minSuccess"], notes);
  return {std::move(build)};
}

}  // namespace muster
