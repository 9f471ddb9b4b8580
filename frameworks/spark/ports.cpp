#include "frameworks/spark/ports.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace muster {
namespace {

struct SparkPort {
  std::string_view name;
  std::string_view key;
  int usual;
};

constexpr SparkPort kBlockManagerPort{"blockmanager", "spark.blockManager.port", 7079};
constexpr SparkPort kDriverRpcPort{"driver-rpc-port", "spark.driver.port", 7078};
constexpr SparkPort kUiPort{"spark-ui", "spark.ui.port", 4040};
constexpr SparkPort kConnectPort{"spark-connect", "spark.connect.grpc.binding.port", 15002};
constexpr std::string_view kDriverBlockManagerKey = "spark.driver.blockManager.port";

std::vector<SparkPort> ports_of_role(const SparkJob& job, std::string_view role) {
  std::vector<SparkPort> ports = {kBlockManagerPort};
  if (role != kSparkDriver) return ports;
  if (job.conf.has(kDriverBlockManagerKey)) ports.front().key = kDriverBlockManagerKey;
  // The driver declares the UI's port even if the UI is off.
  ports.insert(ports.end(), {kDriverRpcPort, kUiPort});
  if (job.version >= SparkVersion{4, 0}) ports.push_back(kConnectPort);
  return ports;
}

}  // namespace

void bind_spark_ports(PodTemplate& pod, const SparkJob& job, std::string_view role, Notes& notes) {
  if (!pod.host_network) return;
  for (const auto& [name, key, usual] : ports_of_role(job, role)) {
    const int number = job.conf.integer(key, 0).value_or(usual);
    if (number > HostPort::kHighest) job.conf.refuse(key, "which is no port", "use at most 65535");
    if (number > 0) {
      pod.main_container().ports.push_back({std::string(name), number});
    } else if (role == kSparkDriver) {
      notes.warn(job.conf.origin_of(key),
                 fmt::format("with {} 0, the API server refuses the driver's pod; set {} above 0",
                             key, name == kBlockManagerPort.name ? kDriverBlockManagerKey : key));
    }
  }
  notes.assume_of_pods(
      "With hostNetwork, Spark's ports are host ports, so two of its pods that have the same "
      "spark.blockManager.port never share a node.");
  bind_container_ports(pod);
}

bool is_spark_port_key(std::string_view key) {
  constexpr std::array kKeys = {kBlockManagerPort.key, kDriverRpcPort.key, kUiPort.key,
                                kConnectPort.key, kDriverBlockManagerKey};
  return std::ranges::count(kKeys, key) > 0;
}

}  // namespace muster
