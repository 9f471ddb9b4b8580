#include "tests/support/recordings.hpp"

#include <gmock/gmock.h>

#include <set>

#include "document/json.hpp"
#include "import/objects/pod_reader.hpp"
#include "tests/support/built.hpp"
#include "tests/support/errors.hpp"

namespace muster::test {
namespace {

using nlohmann::json;

Built recorded_task(const json& recorded) {
  const json config_map = {{"kind", "ConfigMap"},
                           {"metadata", {{"name", "flyte-config"}, {"namespace", "flyte"}}},
                           {"data", {{"config.yaml", recorded["config"].dump()}}}};
  std::string body = one("namespace: ml-production, flyte: " + recorded["flyte"].dump()) + "---\n" +
                     config_map.dump();
  for (const json& each : recorded.value("podTemplates", json::array()))
    body += "\n---\n" + each.dump();
  return Built(body, {{"task.json", recorded.value("task", json()).dump()}}, recorded["attempt"]);
}

PodTemplate recorded_pod(const json& spec) {
  Notes notes;
  return read_pod(parse_json(spec.dump(), Origin::of("the recording")).front(), notes);
}

// The order of tolerations and terms means nothing, and neither do repeats.
std::set<std::string> placement_of(const PodTemplate& pod) {
  std::set<std::string> facts;
  for (const Toleration& each : pod.constraints.tolerations) {
    if (!each.key.starts_with("node.kubernetes.io/")) facts.insert("tolerates " + each.text());
  }
  for (const auto& [key, value] : pod.constraints.node_selector) facts.insert(key + "=" + value);
  for (const NodeSelectorTerm& term : pod.constraints.affinity.required)
    facts.insert("requires " + term.text());
  for (const auto& [weight, term] : pod.constraints.affinity.preferred)
    facts.insert("prefers by " + std::to_string(weight) + " " + term.text());
  return facts;
}

// No operator ran for the recordings.
PodTemplate without_operators_containers(PodTemplate pod) {
  const std::set<std::string> added = {"autoscaler", "init-pytorch", "kubectl-delivery",
                                       "wait-gcs-ready"};
  for (auto* list : {&pod.containers, &pod.init_containers})
    std::erase_if(*list, [&](const Container& each) { return added.contains(each.name); });
  return pod;
}

void expect_recorded_role(const Role& role, const json& recorded) {
  const PodTemplate pod = without_operators_containers(role.pod);
  const PodTemplate real = recorded_pod(recorded["spec"]);
  EXPECT_EQ(role.replicas, recorded["replicas"].get<int>());
  EXPECT_EQ(describe(requests_of(pod)), describe(requests_of(real)));
  EXPECT_EQ(describe(limits_of(pod)), describe(limits_of(real)));
  EXPECT_EQ(placement_of(pod), placement_of(real));
  EXPECT_EQ(pod.pod_affinity, real.pod_affinity);
  EXPECT_EQ(pod.spread, real.spread);
  EXPECT_EQ(pod.scheduler_name.empty() ? "default-scheduler" : pod.scheduler_name,
            real.scheduler_name);
  EXPECT_EQ(pod.priority_class_name, real.priority_class_name);
  EXPECT_EQ(pod.runtime_class_name, real.runtime_class_name);
}

// Flyte gives Spark a SparkApplication, whose pods are sized as Spark's own recordings test.
void expect_recorded_application(const Built& built, const json& application) {
  const json manifest = {{"apiVersion", "sparkoperator.k8s.io/v1beta2"},
                         {"kind", "SparkApplication"},
                         {"metadata", {{"name", "job"}}},
                         {"spec", application}};
  const Built real(one("manifest: " + manifest.dump()));
  EXPECT_EQ(built.roles(), real.roles());
  for (const std::string role : {"driver", "executor"}) {
    EXPECT_EQ(built.requests(role), real.requests(role));
    EXPECT_EQ(describe(limits_of(built[role].pod)), describe(limits_of(real[role].pod)));
    EXPECT_EQ(placement_of(built[role].pod), placement_of(real[role].pod));
    EXPECT_EQ(built[role].scheduler, real[role].scheduler);
  }
}

TEST(Flyte, BuildsThePodsThatRealFlyteBuiltAndRefusesWhatItRefused) {
  const std::map<std::string, std::string> refusals = {
      {"register", "Flyte refuses this task"},
      {"build", "PodTemplate|no container|no workers"},
      {"pod-rejected", "Kubernetes refuses the"}};
  const auto cases = recordings("flyte.jsonl");
  ASSERT_GT(cases.size(), 170);
  for (const json& recorded : cases) {
    SCOPED_TRACE(recorded["name"].get<std::string>());
    const json& expected = recorded["expected"];
    if (expected.contains("error")) {
      EXPECT_THAT(error_of([&] { return recorded_task(recorded); }),
                  testing::ContainsRegex(refusals.at(expected["stage"])));
      continue;
    }
    const Built built = recorded_task(recorded);
    if (expected.contains("sparkApplication")) {
      expect_recorded_application(built, expected["sparkApplication"]);
      continue;
    }
    const JobTemplate& job_template = built.job().job_template;
    ASSERT_EQ(job_template.roles.size(), expected["roles"].size());
    for (const Role& role : job_template.roles)
      expect_recorded_role(role, expected["roles"].at(role.name));
  }
}

}  // namespace
}  // namespace muster::test
