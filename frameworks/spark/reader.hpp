#pragma once

#include <string>
#include <vector>

#include "document/files.hpp"
#include "document/value.hpp"
#include "frameworks/spark/job.hpp"
#include "import/workloads/kinds.hpp"

// Reads the parts of a Spark job that are common to spark-submit, the operator, Flyte and PaaSTA.
namespace muster {

// Whether the text that stands for a workload's `spark` is a command line, and no file's name.
[[nodiscard]] bool is_submit_line(const std::string& text);

[[nodiscard]] SparkConf as_spark_conf(const Value& map);
// For one job. Paths are taken relative to the file that names them.
[[nodiscard]] SparkFiles spark_files(const ReadObserver& on_read, Notes& notes);

// Builds `job` with what `entry` gives beside its conf: type, minResources and behaviour.
[[nodiscard]] BuiltJob build_spark_entry(SparkJob job, const Value& entry,
                                         const ReadObserver& on_read, Notes& notes);

// Reads a workload's `spark`.
[[nodiscard]] Workloads read_spark(const Value& value, const Workload& base,
                                   WorkloadContext& context);

}  // namespace muster
