#pragma once

#include <functional>
#include <optional>
#include <string>

#include "models/job.hpp"
#include "models/workloads/spark_sizing.hpp"

namespace muster {

struct SparkApplication {
  SparkConf conf;
  SparkType type = SparkType::kJava;
  // Either gives the job a PodGroup: the sum of its pods, or stated amounts.
  bool sum_min_resources = false;
  std::optional<ResourceList> min_resources;
  Millis rework_window = 5 * kMinute;
};

// Reads the pod template at `path`, which the setting at `origin` names.
using TemplateLookup = std::function<PodTemplate(const std::string& path, const Origin& origin)>;

// The driver and executors that spark-submit would create in cluster mode.
[[nodiscard]] JobForm spark_job(const SparkApplication& application, const TemplateLookup& lookup,
                                Notes& notes);

}  // namespace muster
