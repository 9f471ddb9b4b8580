#include <gmock/gmock.h>

#include "import/inputs.hpp"
#include "models/kube/pod_group.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/play.hpp"
#include "tests/support/recordings.hpp"

namespace muster {
namespace {

using nlohmann::json;

Scenario scenario_for(const json& recorded) {
  test::TempFolder folder;
  const json files = recorded.value("files", json::object());
  for (const auto& [name, text] : files.items()) folder.write(name, text);
  const json workload = {{"name", "job"},
                         {"spark", {{"type", recorded["type"]}, {"conf", recorded["conf"]}}}};
  const json scenario = {
      {"apiVersion", "muster/v1"}, {"kind", "Scenario"}, {"workloads", {workload}}};
  return Inputs::read({folder.write("scenario.json", scenario.dump())}).scenario();
}

void expect_as_recorded(const PodTemplate& pod, const json& recorded) {
  ResourceList requests;
  for (const auto& [resource, text] : recorded["requests"].items()) {
    requests[resource] = Quantity::parse(text.get<std::string>()).value_or(Quantity());
  }
  EXPECT_EQ(describe(requests_of(pod)), describe(requests));
  EXPECT_EQ(json(pod.constraints.node_selector), recorded["nodeSelector"]);
  EXPECT_EQ(pod.constraints.tolerations.size(), recorded["tolerations"].size());
  EXPECT_EQ(json(pod.scheduler_name.empty() ? "default-scheduler" : pod.scheduler_name),
            recorded["schedulerName"]);
  EXPECT_EQ(json(pod.priority_class_name), recorded["priorityClassName"]);
}

TEST(Spark, BuildsThePodsThatRealSparkBuiltAndRefusesWhatItRefused) {
  const auto cases = test::recordings("spark.jsonl");
  ASSERT_GT(cases.size(), 60);
  for (const json& recorded : cases) {
    SCOPED_TRACE(recorded["name"].get<std::string>());
    const json& expected = recorded["expected"];
    if (expected.contains("error")) {
      EXPECT_THAT(test::error_of([&] { return scenario_for(recorded); }),
                  testing::HasSubstr(": spark."));
      continue;
    }
    const JobTemplate job_template = scenario_for(recorded).workloads.at(0).templates.at(0);
    expect_as_recorded(job_template.roles.at(0).pod, expected["driver"]);
    expect_as_recorded(job_template.roles.at(1).pod, expected["executor"]);
    EXPECT_EQ(job_template.roles.at(1).replicas, expected["executors"].get<int>());
  }
}

std::string minimum_of(const std::string& workload) {
  const JobTemplate job_template =
      test::scenario_of("workloads: [{name: a, " + workload + "}]").workloads[0].templates[0];
  std::vector<const Role*> members;
  members.reserve(job_template.roles.size());
  for (const Role& role : job_template.roles) members.push_back(&role);
  const PodGroup group = pod_group_for(job_template, members);
  return std::to_string(group.min_member) + ": " +
         describe(group.min_resources.value_or(ResourceList()));
}

TEST(PodGroup, CoversWhatEachKindOfJobAsksFor) {
  // Each Spark pod is 1 CPU and 1024 + 384 MiB, and there are three.
  EXPECT_EQ(minimum_of("spark: {}"), "1: cpu 1, memory 1408Mi");
  EXPECT_EQ(minimum_of("spark: {minResources: auto}"), "1: cpu 3, memory 4224Mi");
  EXPECT_EQ(minimum_of("spark: {minResources: {cpu: 2}}"), "1: cpu 2");
  const std::string enabled = "spark: {conf: {spark.kubernetes.enablePodGroup: true, ";
  EXPECT_EQ(minimum_of(enabled + "spark.kubernetes.podgroup.min.cpu: 4}}"),
            "1: cpu 4, memory 4224Mi");
  EXPECT_EQ(minimum_of(enabled + "spark.kubernetes.podgroup.min.memory: 8G}}"),
            "1: cpu 3, memory 8Gi");
  EXPECT_EQ(minimum_of("gang: {minMember: 3, roles: [{name: a, requests: {cpu: 5}},"
                       " {name: b, replicas: 9, requests: {cpu: 2}}]}"),
            "3: cpu 9");
}

}  // namespace
}  // namespace muster
