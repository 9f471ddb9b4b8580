#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/play.hpp"

namespace muster::test {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// So many nodes of so many CPUs. Jobs run for 100s unless they say otherwise.
inline std::string under(const std::string& scheduler, int nodes, int cpus,
                         const Texts& workloads) {
  std::string text = fmt::format(
      "scheduler: {}\nnodePools: [{{name: n, count: {}, allocatable: {{cpu: {}, memory: "
      "64Gi}}}}]\nworkloads:",
      scheduler, nodes, cpus);
  for (const std::string& each : workloads)
    text += fmt::format("\n- {{{}{}}}",
                        each.find("runtime:") == std::string::npos ? "runtime: 100s, " : "", each);
  return text + priority_classes();
}

// A gang of `pods` that each ask for `cpus`.
inline std::string job(const std::string& name, int pods, int cpus, const std::string& more = "") {
  return fmt::format("name: {}, {}{}", name, gang(pods, fmt::format("cpu: {}", cpus)),
                     more.empty() ? "" : ", " + more);
}

// A driver of one CPU, and executors of two.
inline std::string spark_job(const std::string& name, int executors, const std::string& more,
                             const std::string& beside_conf = "") {
  return fmt::format(
      "name: {}, spark: {{conf: {{spark.executor.cores: 2, spark.executor.instances: {}}}, {}}}, "
      "{}",
      name, executors, beside_conf, more);
}

inline std::string object(const std::string& api, const std::string& kind, const std::string& name,
                          const std::string& rest) {
  return fmt::format("\n---\n{{apiVersion: {}, kind: {}, metadata: {{name: {}}}, {}}}", api, kind,
                     name, rest);
}

inline std::string kueue_object(const std::string& kind, const std::string& name,
                                const std::string& spec) {
  return object("kueue.x-k8s.io/v1beta2", kind, name, "spec: {" + spec + "}");
}

// With a LocalQueue of the same name. `quota` follows `nominalQuota:` for CPU of the flavor f.
inline std::string cluster_queue(const std::string& name, const std::string& quota,
                                 const std::string& more = "") {
  return kueue_object("ClusterQueue", name,
                      "namespaceSelector: {}, resourceGroups: [{coveredResources: [cpu], flavors: "
                      "[{name: f, "
                      "resources: [{name: cpu, nominalQuota: " +
                          quota + "}]}]}], " + more) +
         kueue_object("LocalQueue", name, "clusterQueue: " + name);
}

inline std::string kueue_configuration(const std::string& body,
                                       const std::string& version = "v1beta2") {
  return "\n---\n{apiVersion: config.kueue.x-k8s.io/" + version + ", kind: Configuration, " + body +
         "}";
}

// `queues` are those below the root.
inline std::string queues_yaml(const std::string& queues, const std::string& partition = "") {
  return "\n---\nkind: ConfigMap\nmetadata: {name: yunikorn-configs}\ndata:\n  queues.yaml: |\n"
         "    partitions: [{name: default, queues: [{name: root, queues: [" +
         queues + "]}], " + partition + "}]";
}

// "TIME JOB" for each attempt's first progress.
inline Texts start_times(const Play& run) { return run.events("attemptStarted", {"time", "job"}); }

}  // namespace muster::test
