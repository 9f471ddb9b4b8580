#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "document/json.hpp"
#include "document/yaml.hpp"
#include "import/snapshot/contents.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"

namespace muster::test {

inline std::string dumped_node(const std::string& name, const std::string& labels,
                               const std::string& size = "cpu: 16, memory: 60Gi",
                               const std::string& spec = "") {
  return fmt::format(
      "---\n{{apiVersion: v1, kind: Node, metadata: {{name: {0}, labels: {{kubernetes.io/hostname: "
      "{0}, {1}}}}},"
      " spec: {{{3}}}, status: {{allocatable: {{{2}, pods: 58}}}}}}\n",
      name, labels, size, spec);
}

// `metadata` and `spec` are further entries.
inline std::string dumped_pod(const std::string& name, const std::string& owner,
                              const std::string& requests, const std::string& metadata = "",
                              const std::string& spec = "") {
  return fmt::format(
      "---\n{{apiVersion: v1, kind: Pod, metadata: {{name: {0}, namespace: ml, uid: {0},"
      " creationTimestamp: '2026-03-02T09:00:00Z', ownerReferences: [{1}], {3}}},"
      " spec: {{nodeName: a, containers: [{{name: main, resources: {{requests: {{{2}}}}}}}], {4}}},"
      " status: {{phase: Running, startTime: '2026-03-02T09:00:00Z'}}}}\n",
      name, owner, requests, metadata, spec);
}

// What `muster snapshot` keeps of YAML documents.
inline std::string snapshot_of_documents(const std::string& documents) {
  std::string text;
  for (Value& each : parse_yaml(documents, Origin::of("dump.yaml")))
    text += "---\n" + json_text(snapshot_of_object(std::move(each)).value_or(Value())) + "\n";
  return text;
}

// What init makes of a dump, which must also run.
struct Initialised {
  // `histories` are the texts of further inputs.
  explicit Initialised(const std::string& dump, const std::vector<std::string>& histories = {},
                       const std::string& horizon = "2d") {
    std::vector<std::string> command = {"init", folder.write("dump.yaml", dump)};
    for (const std::string& each : histories)
      command.push_back(folder.write(fmt::format("history-{}", command.size()), each));
    const Reply reply = call(command);
    warnings = reply.err;
    command.insert(command.end(), {"-o", "json"});
    EXPECT_EQ(reply.status, 0) << reply.err;
    text = reply.out;
    documents = call(command).json()["items"];
    scenario = documents[0];
    const Reply run = call(
        {"run", folder.write("first.yaml", text), "-o", "json", "--set", "horizon=" + horizon});
    EXPECT_EQ(run.status, 0) << run.err << text;
    if (run.status == 0) result = run.json();
  }

  // "name count" or "name min..max", and "spot" where it is.
  [[nodiscard]] std::vector<std::string> pools() const {
    std::vector<std::string> all;
    for (const auto& pool : scenario.value("nodePools", nlohmann::json::array())) {
      const std::string size = pool.contains("count")
                                   ? pool["count"].dump()
                                   : pool["min"].dump() + ".." + pool["max"].dump();
      all.push_back(fmt::format("{} {}{}", pool["name"].get<std::string>(), size,
                                pool.contains("spot") ? " spot" : ""));
    }
    return all;
  }

  TempFolder folder;
  std::string text;
  std::string warnings;
  nlohmann::json documents;
  nlohmann::json scenario;
  nlohmann::json result;
};

}  // namespace muster::test
