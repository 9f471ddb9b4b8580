#include "frameworks/spark/sizing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "base/limits.hpp"
#include "base/text.hpp"

namespace muster {
namespace {

constexpr std::int64_t kMiB = SparkConf::kMiB;
constexpr std::int64_t kDefaultHeap = 1024 * kMiB;
constexpr std::int64_t kLeastHeap = 450 * kMiB;
constexpr std::int64_t kDefaultLeastOverhead = 384 * kMiB;
constexpr int kDefaultExecutors = 2;

std::string key_of(std::string_view role, std::string_view setting) {
  return fmt::format("spark.{}.{}", role, setting);
}

std::int64_t heap_of(const SparkConf& conf, std::string_view role) {
  const std::string key = key_of(role, "memory");
  const std::int64_t bytes = conf.bytes(key, 1).value_or(kDefaultHeap);
  if (role == kSparkDriver && lower_case(conf.text(key).value_or("")).ends_with('b')) {
    conf.refuse(key, "which the JVM refuses as a heap size", "end it in k, m, g or t, such as 4g");
  }
  if (bytes < kLeastHeap) {
    conf.refuse(key, "below the 450 MiB that Spark needs to start",
                "raise it, and give a unit: a bare number counts as bytes");
  }
  return bytes / kMiB;
}

double overhead_factor(const SparkConf& conf, SparkType type, std::string_view role) {
  const std::string key = key_of(role, "memoryOverheadFactor");
  if (const auto own = conf.number(key)) {
    if (*own == 0) conf.refuse(key, "which Spark refuses", "use a factor above 0");
    return *own;
  }
  return conf.number("spark.kubernetes.memoryOverheadFactor")
      .value_or(type == SparkType::kJava ? 0.1 : 0.4);
}

std::int64_t overhead_of(const SparkConf& conf, SparkType type, std::string_view role,
                         std::int64_t heap) {
  const double share = overhead_factor(conf, type, role) * static_cast<double>(heap);
  // Spark still honours the key's old name.
  for (const std::string& key :
       {key_of(role, "memoryOverhead"), fmt::format("spark.yarn.{}.memoryOverhead", role)}) {
    if (const auto given = conf.bytes(key, kMiB)) return *given / kMiB;
  }
  const auto least = conf.bytes(key_of(role, "minMemoryOverhead"), kMiB);
  // Spark converts the product to a 32-bit integer, which saturates.
  const double truncated = std::min<double>(share, std::numeric_limits<std::int32_t>::max());
  return std::max(static_cast<std::int64_t>(truncated),
                  least.value_or(kDefaultLeastOverhead) / kMiB);
}

std::int64_t off_heap_of(const SparkConf& conf) {
  if (!conf.flag("spark.memory.offHeap.enabled").value_or(false)) return 0;
  constexpr std::string_view kKey = "spark.memory.offHeap.size";
  const std::int64_t size = conf.bytes(kKey, 1).value_or(0) / kMiB;
  if (size == 0) conf.refuse(kKey, "but off-heap memory is enabled", "give at least 1m");
  return size;
}

void set_cpu(Container& container, const SparkConf& conf, std::string_view role) {
  const std::string cores_key = key_of(role, "cores");
  const int cores = conf.integer(cores_key, 1).value_or(1);
  if (role == kSparkExecutor && cores < conf.integer("spark.task.cpus", 1).value_or(1)) {
    conf.refuse("spark.task.cpus", "more than an executor's cores", "raise " + cores_key);
  }
  const std::string limit_key = fmt::format("spark.kubernetes.{}.limit.cores", role);
  const Quantity request = conf.quantity(fmt::format("spark.kubernetes.{}.request.cores", role))
                               .value_or(Quantity::whole(cores));
  container.requests[std::string(kCpuName)] = request;
  if (const auto limit = conf.quantity(limit_key)) {
    if (*limit < request) {
      conf.refuse(limit_key, "below the request of " + request.text(), "raise it or remove it");
    }
    container.limits[std::string(kCpuName)] = *limit;
  }
}

void set_devices(Container& container, const SparkConf& conf, std::string_view role) {
  const std::string prefix = key_of(role, "resource.");
  for (const auto& [setting, value] : conf.under(prefix)) {
    if (!setting.ends_with(".amount")) continue;
    const std::string device = setting.substr(0, setting.rfind('.'));
    const int amount = conf.integer(prefix + setting, 0).value_or(0);
    if (amount == 0) continue;
    const std::string vendor_key = prefix + device + ".vendor";
    const auto vendor = conf.text(vendor_key);
    if (!vendor) conf.refuse(vendor_key, "but Spark needs it", "set it, such as to nvidia.com");
    const std::string script_key = prefix + device + ".discoveryScript";
    if (role == kSparkDriver && !conf.has(script_key) && !conf.has("spark.driver.resourcesFile") &&
        !conf.has("spark.resources.discoveryPlugin"))
      conf.refuse(script_key, "but a driver with a device dies without it", "name a script");
    const std::string resource = *vendor + "/" + device;
    container.limits[resource] = container.requests[resource] = Quantity::whole(amount);
  }
}

int initial_with_dynamic_allocation(const SparkConf& conf) {
  const auto enabled = [&](std::string_view key) { return conf.flag(key).value_or(false); };
  constexpr std::string_view kTracking = "spark.dynamicAllocation.shuffleTracking.enabled";
  const bool migrates = enabled("spark.decommission.enabled") &&
                        enabled("spark.storage.decommission.shuffleBlocks.enabled");
  if (!conf.flag(kTracking).value_or(true) && !enabled("spark.shuffle.service.enabled") &&
      !migrates) {
    conf.refuse(kTracking, "so dynamic allocation has no way to keep shuffle data",
                "enable it, or shuffle-block decommissioning");
  }
  const int initial =
      std::max({conf.integer("spark.dynamicAllocation.minExecutors", 0).value_or(0),
                conf.integer("spark.dynamicAllocation.initialExecutors", 0).value_or(0),
                conf.integer("spark.executor.instances", 0).value_or(0)});
  constexpr std::string_view kMost = "spark.dynamicAllocation.maxExecutors";
  if (initial > conf.integer(kMost, 1).value_or(initial)) {
    conf.refuse(kMost, fmt::format("below the {} initial executors", initial), "raise it");
  }
  return initial;
}

}  // namespace

SparkMemory spark_memory(const SparkConf& conf, SparkType type, std::string_view role) {
  SparkMemory memory{.heap = heap_of(conf, role)};
  memory.overhead = overhead_of(conf, type, role, memory.heap);
  if (role == kSparkDriver) return memory;
  memory.off_heap = off_heap_of(conf);
  const auto pyspark = conf.bytes("spark.executor.pyspark.memory", kMiB);
  if (type == SparkType::kPython) memory.pyspark = pyspark.value_or(0) / kMiB;
  return memory;
}

void size_spark_container(Container& container, const SparkConf& conf, SparkType type,
                          std::string_view role) {
  const std::string memory(kMemoryName);
  container.limits[memory] = container.requests[memory] =
      Quantity::mebibytes(spark_memory(conf, type, role).total());
  set_cpu(container, conf, role);
  set_devices(container, conf, role);
}

int initial_executors(const SparkConf& conf) {
  if (conf.flag("spark.dynamicAllocation.enabled").value_or(false)) {
    return initial_with_dynamic_allocation(conf);
  }
  return conf.integer("spark.executor.instances", 1).value_or(kDefaultExecutors);
}

}  // namespace muster
