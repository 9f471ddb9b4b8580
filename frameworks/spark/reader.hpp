#pragma once

#include <string>
#include <vector>

#include "document/value.hpp"
#include "frameworks/spark/job.hpp"

// The parts of a Spark job that its hosts share: the operator, Flyte and PaaSTA.
namespace muster {

// Whether the text that stands for a workload's `spark` is a command line, and no file's name.
[[nodiscard]] bool is_submit_line(const std::string& text);

[[nodiscard]] SparkConf as_spark_conf(const Value& map);
// Paths are taken relative to the file that names them.
[[nodiscard]] SparkFiles spark_files(Notes& notes);

// `keys`, and those that the readers below take.
[[nodiscard]] std::vector<std::string> with_behaviour_keys(std::vector<std::string> keys);
[[nodiscard]] SparkBehaviour spark_behaviour_in(const Value& map);
// Gives Ray and Dask the entry's reworkWindow too, and warns of those keys that do nothing.
[[nodiscard]] Build with_behaviour(Build build, const Value& entry, Notes& notes);

// Builds `job` with what `entry` gives beside its conf: type, minResources and behaviour.
[[nodiscard]] Build build_spark_entry(SparkJob job, const Value& entry, Notes& notes);

}  // namespace muster
