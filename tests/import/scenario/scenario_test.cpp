#include <gmock/gmock.h>

#include "tests/support/errors.hpp"
#include "tests/support/play.hpp"

namespace muster::test {
namespace {

const char* const kSound = R"(nodePools:
  - {name: base, count: 2, allocatable: {cpu: 4, memory: 16Gi}, pricePerHour: 1}
  - {name: spot, count: 3, allocatable: {cpu: 4, memory: 16Gi}, pricePerHour: 1}
workloads:
  - name: etl
    runtime: 10m
    labels: {team: data}
    spark: {conf: {spark.executor.instances: 3}}
  - name: train
    runtime: 1h
    gang: {roles: [{name: worker, replicas: 2, requests: {cpu: 1}}]}
---
{kind: PriorityClass, metadata: {name: high}, value: 5})";

TEST(ScenarioErrors, GiveTheLineTheCauseAndARemedy) {
  struct Case {
    std::string from;
    std::string to;
    std::string message;
  };
  for (const auto& [from, to, message] : std::vector<Case>{
           {"nodePools", "nodepool",
            R"(s.yaml:1: unknown key "nodepool"; did you mean "nodePools"?)"},
           {"count: 3", "count: -3",
            R"(s.yaml:3: count is "-3", which is too small; use at least 0)"},
           {"count: 3", "count: 2.5", "s.yaml:3: count is \"2.5\", which is no whole number"},
           {"count: 3", "count: 999999", "s.yaml:3: the cluster would have over 1000000 nodes"},
           {"16Gi", "16GB", R"(s.yaml:2: memory is "16GB", which is no Kubernetes quantity)"},
           {"name: spot", "name: base", R"(s.yaml:3: two pools are called "base")"},
           {"count: 2", "count: 2, taints: [{key: k, effect: noschedule}]",
            R"(s.yaml:2: effect is "noschedule", which is not known; did you mean "NoSchedule"?)"},
           {"10m", "10", R"(s.yaml:6: runtime is "10", which has no unit; write 10s, 10m or 10h)"},
           {"runtime: 1h", "retries: 1", R"(s.yaml:9: workload "train" has no runtime)"},
           {"runtime: 1h", "spark: {}", "s.yaml:11: spark and gang are both given"},
           {"labels: {team: data}", "arrivals: {poisson: 12}",
            "s.yaml:7: poisson is \"12\", which is no rate"},
           {"labels: {team: data}", "arrivals: {every: 1m}",
            "s.yaml:5: the jobs of \"etl\" never stop"},
           {"labels: {team: data}", "priorityClassName: hihg",
            R"(s.yaml:5: there is no PriorityClass "hihg"; did you mean "high"?)"},
           {"instances: 3", "memory: 1.5g", R"(s.yaml:8: spark.executor.memory is "1.5g")"},
           {"gang: {", "gang: {minMember: 3, ",
            "s.yaml:11: minMember is \"3\", which is too large; use at most 2"},
           {"replicas: 2", "tolerations: [{value: x}]", "s.yaml:11: this toleration has no key"},
           {"replicas: 2", "schedulerName: vulcano",
            R"(s.yaml:9: the scheduler "vulcano" is not modelled; use one of kube, volcano)"},
           {"kind: PriorityClass, ", "",
            "s.yaml:15: this is neither a Scenario nor a Kubernetes object"}}) {
    std::string text = kSound;
    text.replace(text.find(from), from.size(), to);
    EXPECT_THAT(error_of([&] { return Play(text); }), testing::StartsWith(message));
  }
}

TEST(ScenarioWarnings, NameEachSettingThatDoesNothing) {
  EXPECT_THAT(Play(kSound).warnings(), testing::IsEmpty());
  for (const auto& [setting, name] : std::vector<std::pair<std::string, std::string>>{
           {"nodePools.base.pricePerHour=null", "pricePerHour"},
           {"workloads.etl.queue=q", "names a queue"},
           {"workloads.etl.spark.minResources=auto", "minResources"},
           {"workloads.etl.spark.conf[spark.kubernetes.enablePodGroup]=true",
            "released Spark ignores"},
           {"workloads.etl.spark.conf[spark.decommission.enabled]=true",
            "spark.decommission.enabled"},
           {"workloads.train.gang.roles[0].requests.memory=512m", "did you mean Mi"},
           {"workloads.train.gang.roles[0].requests.cpus=1", "no node has"},
           {"workloads.train.gang.roles[0].template={spec: {resourceClaims: [{}]}}",
            "resourceClaims"},
           {"workloads.train.gang.roles[0].template={spec: {toleration: []}}", "tolerations"},
           {"overlays=[{match: {role: executors}}]", "matches no pod"},
           {"workloads.etl.spark.conf[spark.executor.memroy]=9g",
            "did you mean spark.executor.memory?"},
           {"workloads.train.gang.roles[0].template={containers: [{resource: {}}]}", "resources"},
           {"workloads.train.gang.roles[0].requests[a.com/gpu]=0.5", "rounded up"},
           {"workloads.etl.annotations={scheduling.volcano.sh/queue-name: q}", "names a queue"}}) {
    EXPECT_THAT(Play(kSound, {setting}).warnings(), testing::Contains(testing::HasSubstr(name)));
  }
}

TEST(Overrides, FollowNamesIndexesQuotesAndStars) {
  const auto counts = [](const Texts& overrides) {
    std::vector<int> found;
    for (const NodePool& pool : scenario_of(kSound, overrides).pools) found.push_back(pool.count);
    return found;
  };
  EXPECT_THAT(counts({"nodePools.spot.count=9"}), testing::ElementsAre(2, 9));
  EXPECT_THAT(counts({"nodePools[0].count=9"}), testing::ElementsAre(9, 3));
  EXPECT_THAT(counts({"nodePools.*.count=9", "nodePools.base.count=010"}),
              testing::ElementsAre(10, 9));
  EXPECT_THAT(counts({"nodePools.base=null"}), testing::ElementsAre(3));

  const Scenario scenario =
      scenario_of(kSound, {R"(workloads.*.spark.conf["spark.executor.instances"]=7)",
                           "objects.PriorityClass.high.value=8"});
  EXPECT_EQ(scenario.workloads[0].templates[0].workers(), 7);
  EXPECT_EQ(scenario.admission.priority_classes.at("high").value, 8);
}

TEST(Overrides, NeedTheirParentToExist) {
  for (const auto& [setting, message] : std::vector<std::pair<std::string, std::string>>{
           {"nodePools.spto.count=1",
            R"(--set nodePools.spto.count: nodePools has no "spto"; did you mean "spot"?)"},
           {"nodePools[2].count=1", "nodePools has no such entry"},
           {"timing.podStartup=1s", "has no \"timing\""},
           {"objects.Queue.a.spec=1", "objects has no \"Queue\""},
           {"nodePools.spot.cont=1", R"(--set nodePools.spot.cont: unknown key "cont")"},
           {"workloads.etl.retriez=null", "unknown key \"retriez\""},
           {"a..b=1", "is not a path"},
           {"horizon", "there is no value"}}) {
    EXPECT_THAT(error_of([&, &text = setting] { return scenario_of(kSound, {text}); }),
                testing::HasSubstr(message));
  }
}

TEST(Overlays, EditTheMatchingPodsInOrder) {
  const Scenario scenario = scenario_of(kSound, {R"(overlays=[
      {match: {workload: "e*", role: executor}, tolerations: [{key: a}], nodeSelector: {pool: x}},
      {match: {labels: {team: data}}, tolerations: [{key: b}], nodeSelector: {pool: y}, retries: 4},
      {match: {queue: default, role: Worker}, requests: {memory: 1Gi}}])"});
  const auto& spark = scenario.workloads[0].templates[0].roles;
  EXPECT_EQ(spark[0].pod.constraints.tolerations.size(), 1);
  EXPECT_EQ(spark[1].pod.constraints.tolerations.size(), 2);
  EXPECT_EQ(spark[1].pod.constraints.node_selector.at("pool"), "y");
  EXPECT_EQ(scenario.workloads[0].policy.retries, 4);
  EXPECT_EQ(scenario.workloads[1].policy.retries, std::nullopt);
  EXPECT_EQ(describe(requests_of(scenario.workloads[1].templates[0].roles[0].pod)),
            "cpu 1, memory 1Gi");
}

}  // namespace
}  // namespace muster::test
