#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>

#include "frameworks/spark/sizing.hpp"
#include "models/job/build.hpp"

namespace muster {

// What muster must be told of a Spark job, as no conf says it.
struct SparkBehaviour {
  // What a decommissioned executor needs to move its blocks.
  Millis migration_time = 30 * kSecond;
  // Each width is the executors that the stage can keep busy.
  std::vector<Phase> stages;
  // What an event log recorded. It takes the place of `stages`.
  std::shared_ptr<const StageGraph> log;
};

struct SparkJob {
  SparkConf conf;
  SparkType type = SparkType::kJava;
  // The driver's and the executors', in place of podTemplateFile.
  std::array<std::optional<TracedPod>, 2> templates;
  // Either gives the job a PodGroup: the sum of its pods, or stated amounts.
  bool sum_min_resources = false;
  std::optional<ResourceList> min_resources;
  SparkBehaviour behaviour;
};

// Reads the files that a conf names.
struct SparkFiles {
  struct Group {
    GroupRule rule;
    std::optional<std::string> queue;
  };

  std::function<TracedPod(const std::string& path, const Source& setting)> pod_template;
  std::function<Group(const std::string& path, const Origin& origin)> group_template;
};

// The driver and executors that spark-submit would create in cluster mode.
[[nodiscard]] Build build_spark(const SparkJob& job, const SparkFiles& files, Notes& notes);

}  // namespace muster
