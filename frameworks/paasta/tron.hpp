#pragma once

#include <optional>
#include <string>
#include <vector>

#include "frameworks/spark/job.hpp"

namespace muster {

// What a PaaSTA installation decides for its actions. The defaults are those of its library's
// tests.
struct PaastaSite {
  std::string driver_pool = "stable";
  // Empty: any.
  std::vector<std::string> allowed_pools;
  std::vector<std::string> reshaped_pools = {"batch", "stable_batch"};
  int gb_per_core = 7;
  int standard_gb = 28;
  // Executors from this size, or above these cores, become large ones.
  int large_gb = 56;
  int large_cores = 8;
  int max_gb = 110;
  int max_cores = 12;
  SparkConf spark_defaults{Origin()};
};

struct TronAction {
  Origin origin;
  std::optional<std::string> pool;
  // The resources of a plain action. The disk applies to a Spark driver too.
  std::optional<double> cpus;
  std::optional<double> mem;
  std::optional<double> disk;
  // The job's conf is the action's spark_args.
  std::optional<SparkJob> spark;
  bool keeps_executor_size = false;
};

[[nodiscard]] BuiltJob build_tron(const TronAction& action, const PaastaSite& site,
                                  const SparkFiles& files, Notes& notes);

}  // namespace muster
