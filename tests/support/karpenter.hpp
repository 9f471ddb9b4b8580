#pragma once

#include <string>

#include "tests/support/cloud.hpp"
#include "tests/support/command.hpp"

// Karpenter's objects, and what `explain` and `check` say of one pod under them.
namespace muster::test {

// An entry of a NodePool's requirements.
inline std::string among(const std::string& key, const std::string& values) {
  return "{key: " + key + ", operator: In, values: [" + values + "]}";
}

inline std::string of_types(const std::string& types) {
  return among("node.kubernetes.io/instance-type", types);
}

inline std::string of_families(const std::string& families) {
  return among("karpenter.k8s.aws/instance-family", families);
}

// A NodePool of on-demand nodes, called main. Its node class is called own.
inline std::string on_demand_pool(const std::string& requirements,
                                  const std::string& class_kind = "EC2NodeClass",
                                  const std::string& more = "") {
  return "\n---\n{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: main}, spec: "
         "{template: {spec: {nodeClassRef: {kind: " +
         class_kind + ", name: own}, requirements: [" +
         among("karpenter.sh/capacity-type", "on-demand") + ", " + requirements + "], " + more +
         "}}}}";
}

inline std::string node_class(const std::string& fields, const std::string& kind = "EC2NodeClass") {
  return "\n---\n{kind: " + kind + ", metadata: {name: own}, " + fields + "}";
}

// A cordoned Node, so that only new nodes can take a pod.
inline std::string seen_node(const std::string& name, const std::string& labels,
                             const std::string& status) {
  return "\n---\n{apiVersion: v1, kind: Node, metadata: {name: " + name + ", labels: {" + labels +
         "}}, spec: {unschedulable: true}, status: {" + status + "}}";
}

// A Job of one pod, called j unless `name` says otherwise. `more` goes into the pod's spec.
inline std::string lone_pod(const std::string& limits, const std::string& more = "",
                            const std::string& name = "j") {
  return "\n---\n{apiVersion: batch/v1, kind: Job, metadata: {name: " + name +
         "}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, resources: "
         "{limits: {" +
         limits + "}}}], " + more + "}}}}";
}

inline nlohmann::json answer_on(const std::string& body, Texts command) {
  TempFolder folder;
  command.insert(
      command.end(),
      {folder.write("s.yaml", "apiVersion: muster/v1\nkind: Scenario\n" + body), "-o", "json"});
  const Reply reply = call(command);
  EXPECT_NE(reply.out, "") << reply.err;
  return reply.json();
}

// The outcome that `explain` gives for the job j, and then each error of `check` and each finding
// of its rule not-checked.
inline std::string judged(const std::string& body) {
  std::string text = answer_on(body, {"explain", "--job", "j"})["verdict"]["outcome"];
  const nlohmann::json checked = answer_on(body, {"check"});
  for (const auto& finding : checked["findings"]) {
    const std::string severity = finding["severity"];
    const std::string rule = finding["rule"];
    if (severity == "error" || rule == "not-checked")
      text.append(", " + severity).append(" " + rule);
  }
  return text;
}

inline const std::string kLaunched = "whenNodesCome";
inline const std::string kNeverLaunched = "never, error never-fits";
inline const std::string kNotJudged = "unknown, error not-checked";

// The first offering of that type.
inline NodePool offering_in(const std::string& body, const std::string& type) {
  for (const NodePool& pool : scenario_of(body).pools) {
    if (pool.karpenter_pool && pool.label(kInstanceTypeLabel) == type) return pool;
  }
  ADD_FAILURE() << "no offering of " << type;
  return {};
}

}  // namespace muster::test
