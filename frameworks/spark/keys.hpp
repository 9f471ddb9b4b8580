#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frameworks/spark/conf.hpp"
#include "frameworks/spark/sizing.hpp"
#include "models/job/workload.hpp"

// Spark accepts any key, so one that it never reads passes unseen.
namespace muster {

// The endings of the keys of a volume of the type persistentVolumeClaim.
inline constexpr std::string_view kClaimNameOption = ".options.claimName";
inline constexpr std::string_view kStorageClassOption = ".options.storageClass";
inline constexpr std::string_view kSizeLimitOption = ".options.sizeLimit";

// Proposed for Spark, and never released.
inline constexpr std::string_view kEnablePodGroup = "spark.kubernetes.enablePodGroup";
inline constexpr std::string_view kPodGroupMinCpu = "spark.kubernetes.podgroup.min.cpu";
inline constexpr std::string_view kPodGroupMinMemory = "spark.kubernetes.podgroup.min.memory";

inline constexpr std::string_view kExecutorGracePeriod =
    "spark.kubernetes.executor.terminationGracePeriodSeconds";
inline constexpr std::string_view kDriverMaster = "spark.kubernetes.driver.master";

inline constexpr std::string_view kIgnoredKeyRule = "ignored-spark-key";

inline constexpr std::string_view kScratchInMemory = "spark.kubernetes.local.dirs.tmpfs";

// Whether the driver runs all tasks itself, as with local[4].
[[nodiscard]] inline bool is_local_master(std::string_view master) {
  return master.starts_with("local");
}

// The NAME of spark.kubernetes.ROLE.KIND.NAME, where `kind` is "label" or "annotation".
[[nodiscard]] std::optional<std::string> pod_metadata_key(std::string_view key,
                                                          std::string_view kind);
// Whether `key` sizes, places or times a job's pods, by a value that names no file or address.
// Each is listed in full, as Spark lets a user put any key under a prefix of its own.
[[nodiscard]] bool is_scheduling_spark_key(std::string_view key);
// Whether muster looks at the value of `key` at all.
[[nodiscard]] bool is_read_spark_key(std::string_view key);

[[nodiscard]] std::vector<Misconfiguration> ignored_keys(const SparkConf& conf, SparkType type);
// Warns of keys that would change a real job's pods or their life cycle.
void warn_of_unmodelled_keys(const SparkConf& conf, Notes& notes);

}  // namespace muster
