#include "frameworks/spark/operators/application.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/maps.hpp"
#include "frameworks/spark/keys.hpp"
#include "frameworks/spark/operators/release.hpp"
#include "frameworks/spark/ports.hpp"
#include "scheduler/yunikorn/plugin.hpp"

namespace muster {
namespace {

constexpr std::string_view kInstances = "spark.executor.instances";
constexpr std::string_view kSharedFactor = "spark.kubernetes.memoryOverheadFactor";

bool allocates_dynamically(const SparkConf& fields) {
  return fields.flag("spark.dynamicAllocation.enabled").value_or(false);
}

// The operator's defaulting code misspells the key of dynamic allocation, so enabling that in
// sparkConf does not stop the default of one executor.
void fill_defaults(SparkApplication& application) {
  SparkConf& fields = application.fields;
  const auto fill = [&](const std::string& key, std::string_view value) {
    if (!application.job.conf.has(key) && !fields.has(key))
      fields.set(key, value, fields.origin_of(key), "the operator's default of " + key);
  };
  for (const std::string_view role : {kSparkDriver, kSparkExecutor}) {
    fill(fmt::format("spark.{}.cores", role), "1");
    fill(fmt::format("spark.{}.memory", role), "1g");
  }
  if (!allocates_dynamically(fields)) fill(std::string(kInstances), "1");
}

SparkConf submitted_conf(const SparkApplication& application) {
  const SparkConf& own = application.job.conf;
  SparkConf conf = own;
  conf.override_with(application.fields);
  if (const auto factor = own.text(kSharedFactor))
    conf.set(std::string(kSharedFactor), *factor, own.origin_of(kSharedFactor));
  return conf;
}

void apply_patch(const SparkApplication::Patch& patch, const SparkJob& job, Role& role,
                 Notes& notes) {
  TracedPod traced{std::move(role.pod), std::move(role.provenance)};
  PodTemplate& pod = traced.pod;
  const PodTemplate& over = patch.pod.pod;
  if (over.constraints.affinity != NodeAffinity() || !over.pod_affinity.empty()) {
    pod.constraints.affinity = {};
    pod.pod_affinity = {};
  }
  merge_pod(traced, patch.pod, {"the operator's webhook", patch.origin});
  merge_into(pod.main_container().limits, patch.limits);
  append_to(pod.containers, over.containers);
  append_to(pod.init_containers, over.init_containers);
  append_to(pod.main_container().ports, patch.ports);
  bind_spark_ports(pod, job, role.name, notes);
  pod.grace_period = patch.grace_period.value_or(pod.grace_period);
  traced.credit({"gpu or sidecars", patch.origin});
  role.pod = std::move(pod);
  role.provenance = std::move(traced.provenance);
}

// The operator does not see a number of executors that only sparkConf gives.
int executors_seen(const SparkConf& fields) {
  return allocates_dynamically(fields) ? initial_executors(fields)
                                       : fields.integer(kInstances, 0).value_or(2);
}

// The operator reads the fields as Kubernetes quantities: "4g" is invalid and is dropped, and
// "512m" is half a byte. The driver's coreRequest is not read at all.
ResourceList operator_estimate(const SparkConf& fields, std::string_view role) {
  const auto amount = [&](const std::string& key) {
    return Quantity::parse(fields.text(key).value_or(""));
  };
  ResourceList sum;
  std::vector<std::string> cpu_keys = {fmt::format("spark.{}.cores", role),
                                       fmt::format("spark.kubernetes.{}.limit.cores", role)};
  if (role == kSparkExecutor)
    cpu_keys.insert(cpu_keys.begin(), "spark.kubernetes.executor.request.cores");
  for (const std::string& key : cpu_keys) {
    if (const auto cpu = amount(key)) sum.emplace(kCpuName, *cpu);
  }
  for (const char* setting : {"memory", "memoryOverhead"}) {
    if (const auto memory = amount(fmt::format("spark.{}.{}", role, setting)))
      sum[std::string(kMemoryName)] += *memory;
  }
  return sum;
}

GroupRule group_of(const SparkApplication& application) {
  GroupRule rule{.kind = GroupRule::Kind::kDeclared,
                 .stated = operator_estimate(application.fields, kSparkDriver),
                 .origin = application.batch_origin,
                 .min_resources_setting = ""};
  add_to(rule.stated, operator_estimate(application.fields, kSparkExecutor),
         executors_seen(application.fields));
  if (application.batch_scheduler == "volcano") {
    rule.name = "spark-" + application.name + "-pg";
    rule.priority_class_name = application.group_priority_class;
    rule.stated = application.group_resources.value_or(rule.stated);
    rule.min_resources_setting = "batchSchedulerOptions.resources";
  } else if (application.batch_scheduler == "yunikorn") {
    // YuniKorn's task groups reserve resources for each pod.
    rule.stated.clear();
    rule.sum = GroupRule::Sum::kCpuAndMemoryOfAllPods;
  } else {
    rule.name = application.name + "-pg";
    rule.api_version = "scheduling.x-k8s.io/v1alpha1";
  }
  return rule;
}

// The operator sizes a task group as Spark sizes a pod, but ignores a role's own overhead factor,
// GPUs and sidecars. It places the group by the typed fields alone, whatever a template or
// sparkConf adds.
TaskGroup task_group(const SparkApplication& application, const SparkConf& conf,
                     std::string_view role, int members) {
  SparkConf seen(conf.origin_of(""));
  for (const auto& [key, entry] : conf.entries()) {
    if (key != fmt::format("spark.{}.memoryOverheadFactor", role))
      seen.set(key, entry.value, entry.origin);
  }
  Container sized;
  size_spark_container(sized, seen, application.job.type, role);
  const PodTemplate& fields = application.patches[role == kSparkDriver ? 0 : 1].pod.pod;
  PodTemplate placeholder{.labels = fields.labels,
                          .constraints = fields.constraints,
                          .pod_affinity = fields.pod_affinity};
  placeholder.constraints.node_selector.merge(
      application.fields.under("spark.kubernetes.node.selector."));
  for (const std::string_view resource : {kCpuName, kMemoryName})
    placeholder.main_container().requests.emplace(resource, amount_of(sized.requests, resource));
  return {fmt::format("spark-{}", role), members, std::move(placeholder)};
}

void declare_task_groups(const SparkApplication& application, const SparkConf& conf,
                         JobTemplate& job_template) {
  std::vector<TaskGroup>& groups = job_template.group.task_groups;
  groups = {task_group(application, conf, kSparkDriver, 1)};
  if (const int executors = executors_seen(application.fields); executors > 0)
    groups.push_back(task_group(application, conf, kSparkExecutor, executors));
  for (Role& role : job_template.roles) {
    // The operator overwrites any task groups that the user wrote.
    role.pod.annotations.erase(std::string(yunikorn::kTaskGroupsKey));
    role.pod.annotations[std::string(yunikorn::kTaskGroupNameKey)] = "spark-" + role.name;
    if (application.queue) role.pod.labels["queue"] = *application.queue;
  }
}

}  // namespace

BuiltJob build_spark_application(SparkApplication application, const SparkFiles& files,
                                 Notes& notes) {
  fill_defaults(application);
  SparkJob job = application.job;
  job.conf = submitted_conf(application);
  const std::vector<Misconfiguration> too_new = fit_conf_to_release(job);
  // The webhook has the last word on the grace period, so Spark's own rule for it is moot.
  if (const auto& patch = application.patches[1]; patch.grace_period) {
    job.conf.set(std::string(kExecutorGracePeriod), std::to_string(*patch.grace_period / kSecond),
                 patch.origin);
  }
  job.has_operator = true;
  BuiltJob build = build_spark(job, files, notes);
  append_to(build.misconfigurations, too_new);
  for (std::size_t role = 0; role < build.job_template.roles.size(); ++role)
    apply_patch(application.patches[role], job, build.job_template.roles[role], notes);
  if (application.batch_scheduler.empty()) return build;

  build.job_template.group = group_of(application);
  for (Role& role : build.job_template.roles) {
    role.pod.scheduler_name = application.batch_scheduler;
    role.credit({"batchScheduler", application.batch_origin});
  }
  if (application.batch_scheduler == "volcano") build.policy.queue = application.queue;
  if (application.batch_scheduler == "yunikorn")
    declare_task_groups(application, job.conf, build.job_template);
  notes.assume_of_pods("The Spark operator runs with --enable-batch-scheduler.");
  return build;
}

}  // namespace muster
