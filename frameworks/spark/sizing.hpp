#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "frameworks/spark/conf.hpp"
#include "models/kube/pod.hpp"

namespace muster {

enum class SparkType : std::uint8_t { kJava, kPython, kR };

inline constexpr std::string_view kSparkDriver = "driver";
inline constexpr std::string_view kSparkExecutor = "executor";

// The parts of a Spark pod's memory, in MiB.
struct SparkMemory {
  std::int64_t heap = 0;
  std::int64_t overhead = 0;
  std::int64_t off_heap = 0;
  std::int64_t pyspark = 0;

  [[nodiscard]] std::int64_t total() const { return heap + overhead + off_heap + pyspark; }
};

// These follow Spark 4.1, and throw InputError for settings with which the real job would die.
// `role` is kSparkDriver or kSparkExecutor.
[[nodiscard]] SparkMemory spark_memory(const SparkConf& conf, SparkType type,
                                       std::string_view role);
void size_spark_container(Container& container, const SparkConf& conf, SparkType type,
                          std::string_view role);
[[nodiscard]] int initial_executors(const SparkConf& conf);

}  // namespace muster
