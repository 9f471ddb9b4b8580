#include "models/workloads/spark.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "models/limits.hpp"
#include "models/maps.hpp"
#include "models/text.hpp"

namespace muster {
namespace {

constexpr std::string_view kEnablePodGroup = "spark.kubernetes.enablePodGroup";
constexpr std::string_view kMinCpu = "spark.kubernetes.podgroup.min.cpu";
constexpr std::string_view kMinMemory = "spark.kubernetes.podgroup.min.memory";

// Settings that would change a real job's pods or their life.
constexpr std::array<std::string_view, 13> kNotModelled = {
    "spark.decommission.",
    "spark.executor.failuresValidityInterval",
    "spark.executor.maxNumFailures",
    "spark.kubernetes.allocation.",
    "spark.kubernetes.driver.pod.featureSteps",
    "spark.kubernetes.driver.volumes.persistentVolumeClaim.",
    "spark.kubernetes.executor.pod.featureSteps",
    "spark.kubernetes.executor.volumes.persistentVolumeClaim.",
    "spark.kubernetes.scheduler.volcano.",
    "spark.scheduler.maxRegisteredResourcesWaitingTime",
    "spark.scheduler.minRegisteredResourcesRatio",
    "spark.storage.decommission.",
    "spark.submit.deployMode",
};

// Spark accepts any key, so a slip in one of these would pass unseen.
std::vector<std::string> keys_that_shape_pods() {
  std::vector<std::string> keys = {"spark.executor.instances",
                                   "spark.executor.pyspark.memory",
                                   "spark.memory.offHeap.enabled",
                                   "spark.memory.offHeap.size",
                                   "spark.dynamicAllocation.enabled",
                                   "spark.kubernetes.memoryOverheadFactor",
                                   "spark.kubernetes.scheduler.name",
                                   std::string(kEnablePodGroup),
                                   std::string(kMinCpu),
                                   std::string(kMinMemory)};
  for (const std::string_view role : {kSparkDriver, kSparkExecutor}) {
    for (const char* setting :
         {"cores", "memory", "memoryOverhead", "memoryOverheadFactor", "minMemoryOverhead"}) {
      keys.push_back(fmt::format("spark.{}.{}", role, setting));
    }
    for (const char* setting :
         {"request.cores", "limit.cores", "podTemplateFile", "scheduler.name"}) {
      keys.push_back(fmt::format("spark.kubernetes.{}.{}", role, setting));
    }
  }
  return keys;
}

void warn_of_unmodelled(const SparkConf& conf, Notes& notes) {
  const std::vector<std::string> known = keys_that_shape_pods();
  for (const auto& [key, entry] : conf.entries()) {
    if (const auto meant = slip_for(key, known)) {
      notes.warn(entry.origin, fmt::format("Spark ignores {}; did you mean {}?", key, *meant));
    }
    if (key == "spark.submit.deployMode" && entry.value == "cluster") continue;
    for (const std::string_view prefix : kNotModelled) {
      if (key.starts_with(prefix)) notes.warn(entry.origin, key + " is not modelled");
    }
    if (!key.starts_with("spark.")) {
      notes.warn(entry.origin, "Spark ignores " + key + ", which does not begin with \"spark.\"");
    }
  }
}

// Spark takes the container that is named, or else the first.
void put_spark_container_first(PodTemplate& pod, const std::optional<std::string>& name) {
  const auto named = std::ranges::find(pod.containers, name.value_or(""), &Container::name);
  if (name && named != pod.containers.end()) std::rotate(pod.containers.begin(), named, named + 1);
}

PodTemplate pod_of(const SparkApplication& application, std::string_view role,
                   const TemplateLookup& lookup) {
  const SparkConf& conf = application.conf;
  const auto key = [&](std::string_view setting) {
    return fmt::format("spark.kubernetes.{}.{}", role, setting);
  };
  PodTemplate pod;
  if (const auto path = conf.text(key("podTemplateFile"))) {
    pod = lookup(*path, conf.origin_of(key("podTemplateFile")));
  }
  put_spark_container_first(pod, conf.text(key("podTemplateContainerName")));
  size_spark_container(pod.main_container(), conf, application.type, role);

  merge_into(pod.constraints.node_selector, conf.under("spark.kubernetes.node.selector."));
  merge_into(pod.constraints.node_selector, conf.under(key("node.selector.")));
  merge_into(pod.labels, conf.under(key("label.")));
  merge_into(pod.annotations, conf.under(key("annotation.")));
  pod.labels["spark-role"] = role;
  pod.scheduler_name = conf.text("spark.kubernetes.scheduler.name").value_or(pod.scheduler_name);
  pod.scheduler_name = conf.text(key("scheduler.name")).value_or(pod.scheduler_name);
  return pod;
}

std::string memory_derivation(const SparkApplication& application, std::string_view role) {
  const SparkMemory memory = spark_memory(application.conf, application.type, role);
  std::string text = fmt::format("{} heap + {} overhead", memory.heap, memory.overhead);
  if (memory.off_heap > 0) text += fmt::format(" + {} off-heap", memory.off_heap);
  if (memory.pyspark > 0) text += fmt::format(" + {} PySpark", memory.pyspark);
  const Origin& origin = application.conf.origin_of(fmt::format("spark.{}.memory", role));
  return fmt::format("{}Mi = {} ({})", memory.total(), text, origin.text());
}

int executors_of(const SparkConf& conf, Notes& notes) {
  constexpr std::string_view kDynamic = "spark.dynamicAllocation.enabled";
  int executors = initial_executors(conf);
  if (conf.flag(kDynamic).value_or(false)) {
    executors = std::max(executors, 1);
    notes.warn(conf.origin_of(kDynamic),
               fmt::format("{} is not modelled; the job keeps {} throughout", kDynamic,
                           counted(executors, "executor")));
  }
  if (executors >= limits::kPodsPerJob) {
    conf.refuse("spark.executor.instances",
                fmt::format("and a job may have at most {} pods", limits::kPodsPerJob), "lower it");
  }
  return executors;
}

void read_proposed_keys(const SparkConf& conf, JobForm& form, Notes& notes) {
  if (!conf.flag(kEnablePodGroup).value_or(false)) {
    for (const std::string_view key : {kMinCpu, kMinMemory}) {
      if (!conf.has(key)) continue;
      notes.warn(conf.origin_of(key), fmt::format("{} needs {}=true", key, kEnablePodGroup));
    }
    return;
  }
  notes.warn(conf.origin_of(kEnablePodGroup),
             fmt::format("{} is simulated as proposed, but released Spark ignores it and "
                         "spark.kubernetes.podgroup.min.*",
                         kEnablePodGroup));
  form.group.kind = GroupRule::Kind::kDeclared;
  form.group.sum = GroupRule::Sum::kCpuAndMemoryOfAllPods;
  if (const auto cpu = conf.quantity(kMinCpu)) form.group.stated[std::string(kCpuName)] = *cpu;
  if (const auto text = conf.text(kMinMemory)) {
    // The proposal's example is "8G", a JVM size. "8Gi" can only mean the same.
    const auto memory = text->ends_with('i') ? conf.quantity(kMinMemory) : std::nullopt;
    form.group.stated[std::string(kMemoryName)] =
        memory ? *memory : Quantity::whole(conf.bytes(kMinMemory, SparkConf::kMiB).value_or(0));
  }
  if (form.group.stated.size() < 2) {
    notes.assume("A missing spark.kubernetes.podgroup.min.* is the sum over the job's pods.");
  }
}

void declare_group(const SparkApplication& application, JobForm& form, Notes& notes) {
  read_proposed_keys(application.conf, form, notes);
  if (!application.sum_min_resources && !application.min_resources) return;
  if (form.group.kind == GroupRule::Kind::kDeclared) {
    application.conf.refuse(kEnablePodGroup, "and minResources is given too", "keep one of them");
  }
  form.group.kind = GroupRule::Kind::kDeclared;
  form.group.sum =
      application.sum_min_resources ? GroupRule::Sum::kAllPods : GroupRule::Sum::kNothing;
  form.group.stated = application.min_resources.value_or(ResourceList{});
}

}  // namespace

JobForm spark_job(const SparkApplication& application, const TemplateLookup& lookup, Notes& notes) {
  const SparkConf& conf = application.conf;
  warn_of_unmodelled(conf, notes);
  const Role driver{.name = std::string(kSparkDriver),
                    .pod = pod_of(application, kSparkDriver, lookup),
                    .duty = Duty::kServes,
                    .on_loss = LossRule::always(Reaction::kFailAttempt)};
  Role executor{.name = std::string(kSparkExecutor),
                .replicas = executors_of(conf, notes),
                .pod = pod_of(application, kSparkExecutor, lookup),
                .wave = 1};
  if (const auto grace = conf.text("spark.kubernetes.executor.terminationGracePeriodSeconds")) {
    const auto time = parse_duration(parse_integer(*grace) ? *grace + "s" : *grace);
    if (!time) {
      conf.refuse("spark.kubernetes.executor.terminationGracePeriodSeconds", "which is no duration",
                  "write it like 30s");
    }
    executor.pod.grace_period = *time;
  }
  JobForm form{.roles = {driver, executor},
               .min_workers = 1,
               .shortfall_fails = false,
               .rework_window = application.rework_window,
               .allocation = Allocation()};
  for (Role& role : form.roles) {
    role.derivations[std::string(kMemoryName)] = memory_derivation(application, role.name);
  }
  declare_group(application, form, notes);
  return form;
}

}  // namespace muster
