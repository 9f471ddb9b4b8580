#pragma once

#include "document/value.hpp"
#include "frameworks/spark/job.hpp"

// A reader for each kind of job object, each in the file of its name.
namespace muster {

[[nodiscard]] Build read_batch_job(const Value& object, Notes& notes);
[[nodiscard]] Build read_dask(const Value& object, Notes& notes);
[[nodiscard]] Build read_kubeflow_job(const Value& object, Notes& notes);
[[nodiscard]] Build read_ray(const Value& object, Notes& notes);
[[nodiscard]] Build read_spark_application(const Value& object, const SparkBehaviour& behaviour,
                                           Notes& notes);
[[nodiscard]] Build read_volcano_job(const Value& object, Notes& notes);

}  // namespace muster
