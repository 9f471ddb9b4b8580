#include "models/workloads/spark/keys.hpp"

#include <fmt/format.h>

#include <array>

#include "models/text.hpp"
#include "models/workloads/spark/sizing.hpp"

namespace muster {
namespace {

constexpr auto kNotModelled = std::to_array<std::string_view>({
    "spark.dynamicAllocation.cachedExecutorIdleTimeout",
    "spark.kubernetes.allocation.maxPendingPodsPerRp",
    "spark.kubernetes.allocation.pods.allocator",
    "spark.kubernetes.driver.volumes.persistentVolumeClaim.",
    "spark.kubernetes.executor.rollInterval",
    "spark.kubernetes.executor.volumes.persistentVolumeClaim.",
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

// People expect these to exist, by analogy with node selectors.
bool wants_a_template(std::string_view key) {
  if (!key.starts_with("spark.kubernetes.")) return false;
  const std::vector<std::string_view> parts = split(key, '.');
  const std::size_t at = parts[2] == kSparkDriver || parts[2] == kSparkExecutor ? 3 : 2;
  const std::string word = at < parts.size() ? lower_case(parts[at]) : "";
  return word.starts_with("toleration") || word == "affinity" || word == "priorityclassname";
}

}  // namespace

std::vector<Slip> ignored_keys(const SparkConf& conf) {
  static const std::vector<std::string> known = keys_that_shape_pods();
  std::vector<Slip> slips;
  for (const auto& [key, entry] : conf.entries()) {
    Slip slip{std::string(kIgnoredKeyRule), entry.origin, "Spark ignores " + key};
    if (const auto meant = slip_for(key, known)) {
      slip.remedy = fmt::format("did you mean {}?", *meant);
    } else if (!key.starts_with("spark.")) {
      slip.remedy = "its keys begin with \"spark.\"";
    } else if (wants_a_template(key)) {
      slip.remedy = "put it in a podTemplateFile";
    } else {
      continue;
    }
    slips.push_back(std::move(slip));
  }
  return slips;
}

void warn_of_unmodelled_keys(const SparkConf& conf, Notes& notes) {
  for (const auto& [key, entry] : conf.entries()) {
    for (const std::string_view prefix : kNotModelled) {
      if (key.starts_with(prefix)) notes.warn(entry.origin, key + " is not modelled");
    }
    if (key == "spark.submit.deployMode" && entry.value != "cluster")
      notes.warn(entry.origin, key + " is not modelled; the driver gets a pod as in cluster mode");
  }
}

}  // namespace muster
