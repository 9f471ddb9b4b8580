#pragma once

#include <fmt/format.h>

#include <set>
#include <string>

#include "base/text.hpp"
#include "tests/support/built.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"

// Small objects for the tests of what `check` judges.
namespace muster::test::gate {

inline const std::string kNode =
    "---\n{apiVersion: v1, kind: Node, metadata: {name: n1}, status: {allocatable: {cpu: 8, "
    "memory: 32Gi}}}\n";

inline std::string object(const std::string& version, const std::string& kind,
                          const std::string& metadata, const std::string& rest) {
  return fmt::format("---\n{{apiVersion: {}, kind: {}, metadata: {{name: {}}}, {}}}\n", version,
                     kind, metadata, rest);
}

// `more` is further fields, each with a comma after it.
inline std::string pod_spec(int cores, const std::string& more = "") {
  return fmt::format("{{{} containers: [{{name: c, resources: {{requests: {{cpu: {}}}}}}}]}}", more,
                     cores);
}

inline std::string batch_job(const std::string& metadata, int cores, const std::string& more = "",
                             const std::string& pod_metadata = "") {
  return object("batch/v1", "Job", metadata,
                fmt::format("spec: {{template: {{metadata: {{{}}}, spec: {}}}}}", pod_metadata,
                            pod_spec(cores, more)));
}

inline Reply reply_to(Texts command, const std::string& objects) {
  TempFolder folder;
  command.insert(command.end(), {folder.write("in.yaml", objects), "-o", "json"});
  return call(command);
}

// "WORKLOAD RULE" for each error, in alphabetical order, or else why the inputs are refused.
inline std::string errors_in(const Reply& reply) {
  if (reply.status == 2) return "refused: " + reply.err;
  std::set<std::string> errors;
  const nlohmann::json result = reply.json();
  for (const auto& finding : result["findings"]) {
    if (finding["severity"] == "error")
      errors.insert(finding["workload"].get<std::string>() + " " +
                    finding["rule"].get<std::string>());
  }
  return joined({errors.begin(), errors.end()}, ", ");
}

inline std::string errors_of(const std::string& objects) {
  return errors_in(reply_to({"check"}, kNode + objects));
}

}  // namespace muster::test::gate
