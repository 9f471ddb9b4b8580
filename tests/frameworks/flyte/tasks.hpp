#pragma once

#include <gmock/gmock.h>

#include <string>

#include "base/text.hpp"
#include "tests/support/built.hpp"

// Pieces of scenarios with one Flyte task.
namespace muster::test::flyte {

inline std::string k8s(const std::string& settings, const std::string& more = "") {
  return "flyteConfig: {plugins: {k8s: {" + settings + "}}, " + more + "}\n";
}

inline std::string task(const std::string& settings) { return one("flyte: {" + settings + "}"); }

inline std::string task_in(const std::string& name_space, const std::string& settings = "") {
  return one("namespace: " + name_space + ", flyte: {" + settings + "}");
}

// A document to append. `name` may be followed by more metadata.
inline std::string pod_template(const std::string& name, const std::string& spec) {
  return "\n---\n{apiVersion: v1, kind: PodTemplate, metadata: {name: " + name +
         "}, template: {spec: {" + spec + "}}}\n";
}

inline std::string requiring(const std::string& key) {
  return "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
         "{nodeSelectorTerms: [{matchExpressions: [{key: " +
         key + ", operator: Exists}]}]}}}";
}

inline std::string assumptions_of(const Built& built) {
  return joined(built.scenario().notes.assumptions(), "\n");
}

inline const std::string kSpot = "interruptible-tolerations: [{key: spot, operator: Exists}], ";
inline const std::string kLimits =
    "task_resources: {defaults: {cpu: 500m, memory: 300Mi}, limits: {cpu: 4, memory: 8Gi, gpu: 2}}";

}  // namespace muster::test::flyte
