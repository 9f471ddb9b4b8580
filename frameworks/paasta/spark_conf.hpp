#pragma once

#include <string>

#include "frameworks/paasta/tron.hpp"

namespace muster {

// The conf that PaaSTA's library makes of a Spark action's `spark_args`. Throws InputError where
// the library raises an error.
[[nodiscard]] SparkConf paasta_spark_conf(const TronAction& action, const std::string& pool,
                                          const PaastaSite& site, Notes& notes);

}  // namespace muster
