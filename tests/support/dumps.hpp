#pragma once

#include <fmt/format.h>

#include <string>

#include "tests/support/karpenter.hpp"

// Objects as a cluster stores them, in the namespace ns, and what `explain` says of them.
namespace muster::test {

// The dump is taken at noon, as the node's heartbeat shows.
inline std::string dumped_node(const std::string& name, int cpus, const std::string& labels = "",
                               const std::string& spec = "") {
  return fmt::format(
      "\n---\n{{apiVersion: v1, kind: Node, metadata: {{name: {}, labels: {{{}}}}}, spec: {{{}}}, "
      "status: {{allocatable: {{cpu: {}, memory: 64Gi}}, conditions: [{{type: Ready, status: "
      "'True', lastHeartbeatTime: '2026-03-01T12:00:00Z'}}]}}}}",
      name, labels, spec, cpus);
}

inline std::string stored_as(const std::string& name, const std::string& time) {
  return fmt::format("name: {0}, namespace: ns, uid: {0}, creationTimestamp: '2026-03-01T{1}Z'",
                     name, time);
}

inline std::string owned_by(const std::string& kind, const std::string& name) {
  return fmt::format("ownerReferences: [{{kind: {}, name: {}, controller: true}}]", kind, name);
}

struct DumpedPod {
  std::string name;
  int cpus = 1;
  // Empty for a pending pod.
  std::string node;
  std::string metadata;
  std::string spec;
  // The default is Running with a node, and Pending without.
  std::string status;
  std::string created = "11:59:50";

  [[nodiscard]] std::string yaml() const {
    const std::string phase = node.empty() ? "phase: Pending" : "phase: Running";
    return fmt::format(
        "\n---\n{{apiVersion: v1, kind: Pod, metadata: {{{}, {}}}, spec: {{nodeName: '{}', "
        "containers: [{{name: c, resources: {{requests: {{cpu: {}}}}}}}], {}}}, status: {{{}}}}}",
        stored_as(name, created), metadata, node, cpus, spec, status.empty() ? phase : status);
  }
};

inline std::string refused_with(const std::string& message) {
  return "phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: "
         "Unschedulable, message: '" +
         message + "'}]";
}

inline std::string event_on(const std::string& pod, const std::string& source,
                            const std::string& reason, const std::string& message) {
  return fmt::format(
      "\n---\n{{apiVersion: v1, kind: Event, metadata: {{name: {0}.1, namespace: ns}}, "
      "involvedObject: {{kind: Pod, name: {0}, namespace: ns}}, source: {{component: {1}}}, "
      "reason: {2}, message: '{3}', lastTimestamp: '2026-03-01T11:59:55Z'}}",
      pod, source, reason, message);
}

// The entries of the triage, by job.
inline nlohmann::json triage_of(const std::string& body, const Texts& flags = {}) {
  Texts command = {"explain"};
  command.insert(command.end(), flags.begin(), flags.end());
  const nlohmann::json answer = answer_on(body, command);
  nlohmann::json jobs = nlohmann::json::object();
  for (const nlohmann::json& job : answer["jobs"]) jobs[job["job"].get<std::string>()] = job;
  return jobs;
}

// Such as "never quota 2/11".
inline std::string gist_of(const nlohmann::json& job) {
  if (job.is_null()) return "not listed";
  return fmt::format("{} {} {}/{}", job["outcome"].get<std::string>(),
                     job["cause"].is_null() ? "-" : job["cause"].get<std::string>(),
                     job["running"].get<int>(), job["wanted"].get<int>());
}

}  // namespace muster::test
