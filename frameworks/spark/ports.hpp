#pragma once

#include <string_view>

#include "frameworks/spark/job.hpp"

namespace muster {

// If the pod is on the host's network, adds the ports that Spark declares for `role`, and makes
// them host ports.
void bind_spark_ports(PodTemplate& pod, const SparkJob& job, std::string_view role, Notes& notes);

// Whether `key` sets one of those ports.
[[nodiscard]] bool is_spark_port_key(std::string_view key);

}  // namespace muster
