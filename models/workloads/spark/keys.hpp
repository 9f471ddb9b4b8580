#pragma once

#include <string_view>
#include <vector>

#include "models/workload.hpp"
#include "models/workloads/spark/conf.hpp"
#include "models/workloads/spark/sizing.hpp"

// Spark accepts any key, so one that it never reads passes unseen.
namespace muster {

// Proposed for Spark, and never released.
inline constexpr std::string_view kEnablePodGroup = "spark.kubernetes.enablePodGroup";
inline constexpr std::string_view kPodGroupMinCpu = "spark.kubernetes.podgroup.min.cpu";
inline constexpr std::string_view kPodGroupMinMemory = "spark.kubernetes.podgroup.min.memory";

inline constexpr std::string_view kIgnoredKeyRule = "ignored-spark-key";

[[nodiscard]] std::vector<Slip> ignored_keys(const SparkConf& conf, SparkType type);
// For those that would change a real job's pods or their life.
void warn_of_unmodelled_keys(const SparkConf& conf, Notes& notes);

}  // namespace muster
