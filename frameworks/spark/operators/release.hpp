#pragma once

#include <vector>

#include "document/value.hpp"
#include "frameworks/spark/job.hpp"

// Both operators' objects name the release of Spark that they run.
namespace muster {

// A text that begins with no version gives the default.
[[nodiscard]] SparkVersion as_spark_version(const Value& value);

// Removes the keys that the job's release does not have yet, and gives it that release's defaults.
// Returns a misconfiguration for each key that it removed.
[[nodiscard]] std::vector<Misconfiguration> fit_conf_to_release(SparkJob& job);

}  // namespace muster
