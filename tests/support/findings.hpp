#pragma once

#include <string>

#include "base/text.hpp"
#include "tests/support/built.hpp"
#include "tests/support/command.hpp"

namespace muster::test {

// What `check` says of a Scenario with this body.
class Checked {
 public:
  explicit Checked(const std::string& body, const std::string& base = "") {
    const std::string header = "apiVersion: muster/v1\nkind: Scenario\n";
    TempFolder folder;
    Texts command = {"check", folder.write("s.yaml", header + body)};
    if (!base.empty())
      command.insert(command.end(), {"--base", folder.write("b.yaml", header + base)});
    text = call(command).out;
    command.insert(command.end(), {"-o", "json"});
    reply = call(command);
  }

  // The first finding of the rule, or an empty object.
  [[nodiscard]] nlohmann::json first(const std::string& rule) const {
    const nlohmann::json result = reply.json();
    for (const auto& finding : result["findings"]) {
      if (finding["rule"] == rule) return finding;
    }
    return nlohmann::json::object();
  }
  [[nodiscard]] std::string remedy(const std::string& rule) const {
    return first(rule).value("remedy", "");
  }
  [[nodiscard]] std::string message(const std::string& rule) const {
    return first(rule).value("message", "");
  }

  // The rules of the errors and warnings, with spaces between.
  [[nodiscard]] std::string faults() const {
    if (reply.out.empty()) return reply.err;
    const nlohmann::json result = reply.json();
    Texts rules;
    for (const auto& finding : result["findings"]) {
      if (finding["severity"] != "note") rules.push_back(finding["rule"]);
    }
    return joined(rules, " ");
  }

  Reply reply;
  std::string text;
};

// `text` with the first `old` replaced. It throws if there is none.
inline std::string edited(std::string text, const std::string& old, const std::string& with) {
  return text.replace(text.find(old), old.size(), with);
}

// A Kubeflow SparkApplication called a.
inline std::string spark_application(const std::string& driver, const std::string& executor = "",
                                     const std::string& more = "") {
  return object("sparkoperator.k8s.io/v1beta2 SparkApplication",
                "driver: {" + driver + "}, executor: {" + executor + "}, " + more);
}

// A pool of two nodes with 4 CPUs each.
inline std::string small_pool(const std::string& name, const std::string& more = "") {
  return "- {name: " + name + ", count: 2, allocatable: {cpu: 4, memory: 16Gi}, " + more + "}\n";
}

inline std::string tainted_with(const std::string& key) {
  return "taints: [{key: " + key + ", effect: NoSchedule}]";
}

inline std::string toleration_for(const std::string& key) {
  return "tolerations: [{key: " + key + ", operator: Exists}]";
}

}  // namespace muster::test
