#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "analysis/explain/explanation.hpp"
#include "tests/support/gangs.hpp"

// The shim's steps come at whole seconds. So a job that arrives at 0 has its pods, or its
// placeholders, on nodes at 3, and a gang's own pods at 4.
namespace muster::test {

// Annotations that make all of a job's pods members of one task group.
inline std::string task_group(int members, const std::string& cpu, const std::string& policy = "") {
  return fmt::format(
      R"(annotations: {{yunikorn.apache.org/task-group-name: g, yunikorn.apache.org/schedulingPolicyParameters: "{}", )"
      R"(yunikorn.apache.org/task-groups: '[{{"name": "g", "minMember": {}, "minResource": {{"cpu": "{}"}}}}]'}})",
      policy, members, cpu);
}

// "TIME POD" for the events of one role.
inline Texts of_role(const Play& run, const std::string& event, const std::string& role) {
  Texts found;
  for (const std::string& each : run.events(event, {"role", "time", "job"})) {
    if (each.starts_with(role + " ")) found.push_back(each.substr(role.size() + 1));
  }
  return found;
}

inline std::string single_pods(const std::string& name, int count, const std::string& more) {
  return fmt::format(
      "name: {}, runtime: 1h, retries: 9, batch: {{completions: {}, requests: {{cpu: 1}}}}, {}",
      name, count, more);
}

// What `explain` says that YuniKorn has against the job at that time.
inline Texts objections_to(const std::string& workload, const std::string& scenario, Millis at) {
  const Explanation answer = explain(scenario_of(scenario), {.job = workload + "-1", .at = at});
  const auto gate = std::ranges::find(answer.gates, "queueAdmission", &Gate::name);
  return gate == answer.gates.end() ? Texts() : gate->details;
}

}  // namespace muster::test
