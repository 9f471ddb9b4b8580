#pragma once

#include <string>

#include "tests/support/built.hpp"
#include "tests/support/command.hpp"

namespace muster::test {

inline const std::string kArgoNodes =
    "nodePools: [{name: p, count: 4, labels: {team: data}, allocatable: {cpu: 8, memory: 32Gi}}]\n";

// A document to append. Its entrypoint is `main`.
inline std::string argo_workflow(const std::string& templates, const std::string& more = "",
                                 const std::string& metadata = "name: a",
                                 const std::string& kind = "Workflow") {
  return object("argoproj.io/v1alpha1 " + kind,
                "entrypoint: main, templates: [" + templates + "], " + more, metadata);
}

// A template whose container requests `cpu`.
inline std::string argo_step(const std::string& name, const std::string& cpu = "1",
                             const std::string& more = "") {
  return "{name: " + name + ", container: {resources: {requests: {cpu: '" + cpu + "'}}}, " + more +
         "}";
}

// Runs a command on a Scenario with kArgoNodes and `body`.
inline Reply call_with_argo(Texts arguments, const std::string& body) {
  TempFolder folder;
  arguments.push_back(
      folder.write("s.yaml", "apiVersion: muster/v1\nkind: Scenario\n" + kArgoNodes + body));
  return call(std::move(arguments));
}

// "RULE WORKLOAD" for each finding of `check`.
inline Texts argo_findings(const std::string& body) {
  const Reply reply = call_with_argo({"check", "-o", "json"}, body);
  if (reply.status > 1) return {reply.err};
  Texts found;
  const nlohmann::json result = reply.json();
  for (const auto& each : result["findings"])
    found.push_back(each["rule"].get<std::string>() + " " + each["workload"].get<std::string>());
  return found;
}

}  // namespace muster::test
