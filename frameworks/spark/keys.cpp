#include "frameworks/spark/keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/disclosure.hpp"
#include "base/text.hpp"
#include "frameworks/spark/ports.hpp"
#include "import/redaction/scheduling_keys.hpp"

namespace muster {
namespace {

constexpr auto kNotModelled = std::to_array<std::string_view>({
    "spark.kubernetes.allocation.maxPendingPodsPerRp",
    "spark.kubernetes.allocation.pods.allocator",
    "spark.kubernetes.executor.rollInterval",
    "spark.stage.maxAttempts",
});

// With those of keys_that_shape_pods, these are the keys that bear on scheduling.
constexpr auto kFurtherSchedulingKeys = std::to_array<std::string_view>({
    "spark.dynamicAllocation.cachedExecutorIdleTimeout",
    "spark.dynamicAllocation.executorAllocationRatio",
    "spark.dynamicAllocation.schedulerBacklogTimeout",
    "spark.dynamicAllocation.shuffleTracking.enabled",
    "spark.dynamicAllocation.shuffleTracking.timeout",
    "spark.dynamicAllocation.sustainedSchedulerBacklogTimeout",
    "spark.executor.failuresValidityInterval",
    "spark.kubernetes.allocation.maxPendingPods",
    "spark.kubernetes.allocation.maxPendingPodsPerRp",
    "spark.kubernetes.allocation.pods.allocator",
    kExecutorGracePeriod,
    kScratchInMemory,
    "spark.scheduler.maxRegisteredResourcesWaitingTime",
    "spark.scheduler.minRegisteredResourcesRatio",
    "spark.shuffle.manager",
    "spark.shuffle.service.enabled",
    "spark.shuffle.sort.io.plugin.class",
    "spark.stage.maxConsecutiveAttempts",
    "spark.storage.decommission.enabled",
    "spark.storage.decommission.rddBlocks.enabled",
    "spark.storage.decommission.shuffleBlocks.enabled",
    "spark.task.cpus",
    "spark.yarn.driver.memoryOverhead",
    "spark.yarn.executor.memoryOverhead",
});

// These are read, but say where a job runs or concern only Flyte, PaaSTA or a template file.
constexpr auto kOtherReadKeys = std::to_array<std::string_view>({
    "spark.batchScheduler",
    "spark.cores.max",
    kDriverMaster,
    "spark.kubernetes.driver.podTemplateContainerName",
    "spark.kubernetes.executor.podTemplateContainerName",
    "spark.kubernetes.namespace",
    "spark.kubernetes.resource.type",
    "spark.master",
    "spark.mesos.executor.memoryOverhead",
    "spark.submit.deployMode",
});

std::vector<std::string> keys_that_shape_pods() {
  std::vector<std::string> keys = {"spark.decommission.enabled",
                                   "spark.dynamicAllocation.enabled",
                                   "spark.dynamicAllocation.executorIdleTimeout",
                                   "spark.dynamicAllocation.initialExecutors",
                                   "spark.dynamicAllocation.maxExecutors",
                                   "spark.dynamicAllocation.minExecutors",
                                   "spark.executor.instances",
                                   "spark.executor.maxNumFailures",
                                   "spark.executor.pyspark.memory",
                                   "spark.kubernetes.allocation.batch.delay",
                                   "spark.kubernetes.allocation.batch.size",
                                   "spark.kubernetes.memoryOverheadFactor",
                                   "spark.kubernetes.scheduler.name",
                                   "spark.kubernetes.scheduler.volcano.podGroupTemplateFile",
                                   "spark.memory.offHeap.enabled",
                                   "spark.memory.offHeap.size",
                                   std::string(kEnablePodGroup),
                                   std::string(kPodGroupMinCpu),
                                   std::string(kPodGroupMinMemory)};
  for (const std::string_view role : {kSparkDriver, kSparkExecutor}) {
    for (const char* setting :
         {"cores", "memory", "memoryOverhead", "memoryOverheadFactor", "minMemoryOverhead"}) {
      keys.push_back(fmt::format("spark.{}.{}", role, setting));
    }
    for (const char* setting : {"request.cores", "limit.cores", "podTemplateFile", "scheduler.name",
                                "pod.featureSteps"}) {
      keys.push_back(fmt::format("spark.kubernetes.{}.{}", role, setting));
    }
  }
  return keys;
}

bool is_listed_key(std::string_view key) {
  static const std::vector<std::string> shaping = keys_that_shape_pods();
  return std::ranges::count(shaping, key) > 0 ||
         std::ranges::count(kFurtherSchedulingKeys, key) > 0 || is_spark_port_key(key);
}

// As spark.executor.resource.gpu.amount.
bool is_device_key(std::string_view key) {
  const std::vector<std::string_view> parts = split(key, '.');
  return parts.size() == 5 && parts[0] == "spark" && parts[2] == "resource" &&
         (parts[1] == kSparkDriver || parts[1] == kSparkExecutor || parts[1] == "task") &&
         (parts[4] == "amount" || parts[4] == "vendor");
}

// A line of a properties file can be part of a value, such as a private key, so it is not always
// repeated.
std::string name_in_messages(const std::string& key, const SparkConf::Entry& entry) {
  const bool is_stray =
      !key.starts_with("spark") && entry.value.find_first_not_of('=') == std::string::npos;
  return is_stray ? "a key with no value" : name_part(key);
}

// Keys that people expect to exist, by analogy with node selectors.
bool wants_a_template(std::string_view key) {
  if (!key.starts_with("spark.kubernetes.")) return false;
  const std::vector<std::string_view> parts = split(key, '.');
  const std::size_t at = parts[2] == kSparkDriver || parts[2] == kSparkExecutor ? 3 : 2;
  const std::string word = at < parts.size() ? lower_case(parts[at]) : "";
  return word.starts_with("toleration") || word == "affinity" || word == "priorityclassname";
}

// Suggestions for keys that end in a name that the user chose, or that differ by more than a typo.
std::optional<std::string> pattern_meant(const std::string& key) {
  const std::vector<std::string_view> parts = split(key, '.');
  if (parts.size() == 5 && parts[2] == "resource") {
    if (const auto last = typo_for(std::string(parts[4]), {"amount", "vendor", "discoveryScript"}))
      return key.substr(0, key.rfind('.') + 1) + *last;
  }
  if (!key.starts_with("spark.kubernetes.")) return std::nullopt;
  if (key.ends_with(".podTemplate")) return key + "File";
  for (const std::string_view wrong : {".nodeSelector.", ".node-selector.", ".node_selector."}) {
    if (const std::size_t at = key.find(wrong); at != std::string::npos)
      return std::string(key).replace(at, wrong.size(), ".node.selector.");
  }
  return std::nullopt;
}

// The setting that must be on for `key` to have an effect, if it is off.
std::optional<std::string> switch_lacking(const SparkConf& conf, const std::string& key) {
  const bool sizes_dynamically =
      key.starts_with("spark.dynamicAllocation.") && key.ends_with("Executors");
  if (!sizes_dynamically && key != "spark.memory.offHeap.size") return std::nullopt;
  const std::string enabled = key.substr(0, key.rfind('.')) + ".enabled";
  return conf.has(enabled) ? std::nullopt : std::optional(enabled);
}

// Nothing for a key that Spark may well read.
std::optional<std::string> remedy_for(const SparkConf& conf, SparkType type,
                                      const std::string& key) {
  static const std::vector<std::string> known = keys_that_shape_pods();
  for (const auto& meant : {typo_for(key, known), pattern_meant(key)}) {
    if (meant) return fmt::format("did you mean {}?", name_part(*meant));
  }
  if (!key.starts_with("spark.")) return "remove it, as Spark's keys begin with \"spark.\"";
  for (const std::string_view role : {kSparkDriver, kSparkExecutor}) {
    for (const char* bound : {"request", "limit"}) {
      if (key == fmt::format("spark.kubernetes.{}.{}.memory", role, bound))
        return fmt::format("set spark.{0}.memory and spark.{0}.memoryOverhead", role);
    }
  }
  if (key == "spark.executor.pyspark.memory" && type != SparkType::kPython)
    return "remove it, or set the job's type to Python";
  if (wants_a_template(key)) return "put it in a podTemplateFile";
  if (const auto enabled = switch_lacking(conf, key))
    return fmt::format("set {} to true", *enabled);
  return std::nullopt;
}

bool is_another_manager(std::string_view master) {
  return master.starts_with("local") || master.starts_with("yarn") ||
         master.starts_with("spark://") || master.starts_with("mesos://");
}

}  // namespace

std::optional<std::string> pod_metadata_key(std::string_view key, std::string_view kind) {
  for (const std::string_view role : {kSparkDriver, kSparkExecutor}) {
    const std::string prefix = fmt::format("spark.kubernetes.{}.{}.", role, kind);
    if (key.starts_with(prefix)) return std::string(key.substr(prefix.size()));
  }
  return std::nullopt;
}

bool is_scheduling_spark_key(std::string_view key) {
  for (const char* kind : {"label", "annotation"}) {
    if (const auto name = pod_metadata_key(key, kind)) return is_reusable_scheduling_key(*name);
  }
  if (pod_metadata_key(key, "volumes.persistentVolumeClaim"))
    return key.ends_with(kClaimNameOption) || key.ends_with(kStorageClassOption) ||
           key.ends_with(kSizeLimitOption);
  return key.starts_with("spark.kubernetes.node.selector.") ||
         pod_metadata_key(key, "node.selector") || is_device_key(key) ||
         (is_listed_key(key) && !key.ends_with("File"));
}

bool is_read_spark_key(std::string_view key) {
  if (const auto name = pod_metadata_key(key, "annotation")) return is_scheduling_key(*name);
  return is_scheduling_spark_key(key) || is_listed_key(key) || pod_metadata_key(key, "label") ||
         std::ranges::count(kOtherReadKeys, key) > 0;
}

std::vector<Misconfiguration> ignored_keys(const SparkConf& conf, SparkType type) {
  std::vector<Misconfiguration> misconfigurations;
  for (const auto& [key, entry] : conf.entries()) {
    if (const auto remedy = remedy_for(conf, type, key))
      misconfigurations.push_back({std::string(kIgnoredKeyRule), entry.origin,
                                   "Spark ignores " + name_in_messages(key, entry), *remedy});
  }
  return misconfigurations;
}

void warn_of_unmodelled_keys(const SparkConf& conf, Notes& notes) {
  for (const auto& [key, entry] : conf.entries()) {
    for (const std::string_view prefix : kNotModelled) {
      if (key.starts_with(prefix)) notes.warn(entry.origin, key + " is not modelled");
    }
    if (key == "spark.submit.deployMode" && entry.value != "cluster")
      notes.warn(entry.origin, key + " is not modelled; the driver gets a pod as in cluster mode");
    if (key == "spark.master" && is_another_manager(entry.value))
      notes.warn(entry.origin, key + " is not Kubernetes; the job gets pods as if it were");
  }
}

}  // namespace muster
