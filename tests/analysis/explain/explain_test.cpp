#include <gmock/gmock.h>

#include "analysis/explain/explanation.hpp"
#include "base/text.hpp"
#include "tests/support/command.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"
#include "tests/support/karpenter.hpp"
#include "tests/support/play.hpp"

namespace muster::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Kind = Verdict::Kind;

// "GATE: DETAIL" for each detail of each gate that blocks.
Texts blocks_of(const Explanation& answer) {
  Texts lines;
  for (const Gate& gate : answer.gates) {
    for (const std::string& detail : gate.details) {
      if (gate.blocks) lines.push_back(gate.name + ": " + detail);
    }
  }
  return lines;
}

std::string nodes_of_four(int count, const std::string& workloads) {
  return "nodePools: [{name: n, count: " + std::to_string(count) +
         ", allocatable: {cpu: 4, memory: 16Gi}}]\nworkloads:" + workloads;
}

TEST(Explain, OffersATolerationThatLetsKarpenterLaunchANode) {
  const nlohmann::json answer =
      answer_on(on_demand_pool(of_types("m6i.2xlarge"), "EC2NodeClass",
                               "taints: [{key: own, effect: NoSchedule}]") +
                    lone_pod("cpu: 1"),
                {"explain", "--job", "j"});
  EXPECT_EQ(answer["verdict"]["outcome"], "never");
  EXPECT_THAT(answer["fix"].dump(), HasSubstr("tolerate own:NoSchedule"));
}

TEST(Explain, ShowsSparksSumAndAChangeThatWorks) {
  const std::string text =
      call({"explain", in_source_tree("scenarios/why-pending.yaml"), "--job", "features"}).out;
  EXPECT_THAT(text, HasSubstr("7296Mi = 4096 heap + 1200 overhead + 2000 PySpark"));
  EXPECT_THAT(text, HasSubstr("the roomiest node that it may use has 7100Mi free"));
  EXPECT_THAT(text, testing::ContainsRegex("executor +general +6 +too small in memory"));
  EXPECT_THAT(text, HasSubstr("Verdict: never fits"));
  EXPECT_THAT(text,
              testing::EndsWith("let its executor pods tolerate dedicated=highmem:NoSchedule\n"));
}

TEST(Explain, ReportsEveryGateThatBlocks) {
  const Explanation answer = explain(
      scenario_of("scheduler: volcano\n" +
                  nodes_of_four(2, " [{name: j, queue: q, " + gang(2, "cpu: 5") + "}]") +
                  queue("q", "capability: {cpu: 6}") +
                  "\n---\n{kind: ResourceQuota, metadata: {name: r}, spec: {hard: {cpu: 7}}}"),
      {.job = "j"});
  EXPECT_THAT(blocks_of(answer),
              testing::IsSupersetOf(
                  {"quota: requests.cpu of ResourceQuota r: 10 more + 0 used = 10, above 7",
                   "queueAdmission: cpu: minResources asks for 10 + 0 admitted = 10, above the "
                   "queue's capability of 6",
                   "queueAdmission: cpu: minResources asks for 10 + 0 admitted = 10, above what "
                   "overcommit leaves of 9600m",
                   "gangMinimum: it needs 2 more pods at once, and 0 would be placed"}));
  EXPECT_TRUE(answer.gates.back().blocks);
  EXPECT_EQ(answer.verdict.kind, Kind::kNeverFits);
  EXPECT_EQ(answer.fix, std::nullopt);
}

TEST(Explain, TellsFragmentationFromShortageAndNamesTheJobsToOutlast) {
  // Three nodes each hold one job, which ends after 1, 2 or 3 hours.
  const auto with_busy_nodes = [](int cpus_taken) {
    std::string workloads;
    for (const std::string hours : {"2", "1", "3"}) {
      workloads += "\n- {name: h" + hours + ", runtime: " + hours + "h, " +
                   gang(1, "cpu: " + std::to_string(cpus_taken)) + "}";
    }
    workloads += "\n- {name: late, start: 1m, runtime: 1h, " + gang(1, "cpu: 4") + "}";
    return explain(scenario_of(nodes_of_four(3, workloads)),
                   {.pod = "late-1-w-0", .at = 5 * kMinute});
  };
  EXPECT_THAT(blocks_of(with_busy_nodes(3)),
              ElementsAre(HasSubstr("has 1 free (shortage: 3 is free in all)")));
  const Explanation answer = with_busy_nodes(2);
  EXPECT_THAT(blocks_of(answer),
              ElementsAre(HasSubstr("has 2 free (fragmentation: 6 is free in all)")));
  EXPECT_EQ(answer.verdict.kind, Kind::kWhenJobsEnd);
  EXPECT_THAT(answer.verdict.others, ElementsAre("h1-1"));
  EXPECT_EQ(answer.fix, "lower the cpu that its w pods request to 2");
}

TEST(Explain, NamesTheRolesThatCompeteForAPool) {
  const Explanation answer = explain(scenario_of(R"(nodePools:
- {name: ssd, count: 2, allocatable: {cpu: 4}, labels: {disk: ssd}}
- {name: plain, count: 50, allocatable: {cpu: 4}}
workloads:
- name: j
  gang:
    roles:
    - {name: a, replicas: 2, requests: {cpu: 4}, nodeSelector: {disk: ssd}}
    - {name: b, replicas: 3, requests: {cpu: 4}, nodeSelector: {disk: ssd}}
    - {name: c, replicas: 9, requests: {cpu: 4}})"),
                                     {.job = "j"});
  EXPECT_THAT(
      blocks_of(answer),
      testing::Contains(
          "gangMinimum: shortage of cpu: a and b compete for ssd, with 20 needed and 8 free"));
  EXPECT_EQ(answer.nodes.size(), 6);
  EXPECT_EQ(answer.fix, "drop the node selector disk=ssd from its b pods");
}

TEST(Explain, OffersTheFewestNodesThatWork) {
  const std::string scenario = nodes_of_four(0, " [{name: j, " + gang(7, "cpu: 2") + "}]");
  EXPECT_EQ(explain(scenario_of(scenario), {.job = "j"}).fix, "add 4 nodes to the pool n");
  EXPECT_EQ(explain(scenario_of(scenario, {"nodePools.n.count=3"}), {.job = "j"}).fix,
            "lower minMember to 6");
}

std::string pod_object(const std::string& name, const std::string& metadata = "",
                       const std::string& spec = "") {
  return "\n---\n{kind: Pod, metadata: {name: " + name + ", " + metadata +
         "}, spec: {containers: [{resources: {requests: {cpu: 3}}}], " + spec + "}}";
}

TEST(Explain, AccountsForQuotasRivalsLeaversAndNodesOnTheirWay) {
  const std::string node = nodes_of_four(1, " []");
  const auto ask = [&](const std::string& objects) {
    return explain(scenario_of(node + objects + pod_object("p")), {.pod = "p"});
  };
  EXPECT_THAT(
      blocks_of(ask("\n---\n{kind: ResourceQuota, metadata: {name: r}, spec: {hard: {cpu: 1}}}")),
      ElementsAre(testing::StartsWith("quota:")));
  EXPECT_THAT(blocks_of(ask(pod_object("older"))),
              ElementsAre(testing::StartsWith("competition:")));
  EXPECT_TRUE(ask(pod_object("leaver", "deletionTimestamp: 2024-01-01", "nodeName: n-1"))
                  .verdict.after_departures);

  const Scenario growing =
      scenario_of("events: [{at: 1h, resize: {pool: n, count: 1}}]\n" +
                  nodes_of_four(0, " [{name: j, runtime: 1m, " + gang(1, "cpu: 1") + "}]"));
  EXPECT_EQ(explain(growing, {.job = "j-1", .at = 61 * kMinute}).verdict.kind,
            Kind::kWhenNodesCome);
  EXPECT_THAT(explain(growing, {.job = "j-1", .at = kMinute}).notes.warnings(),
              testing::Contains(HasSubstr("does not look ahead")));
}

TEST(Explain, SaysWhenItFitsNowByPreemptingOrRunsAlready) {
  const Scenario scenario = scenario_of(
      nodes_of_four(1, "\n- {name: small, runtime: 1h, " + gang(1, "cpu: 3") +
                           "}\n- {name: vip, start: 9h, runtime: 1h, priorityClassName: high, " +
                           gang(1, "cpu: 2") + "}") +
      priority_classes());
  EXPECT_EQ(explain(scenario, {.job = "vip"}).verdict.kind, Kind::kFitsNow);
  EXPECT_THAT(explain(scenario, {.job = "vip", .at = kMinute}).verdict.others,
              ElementsAre("default/small-1-w-0"));
  EXPECT_EQ(explain(scenario, {.job = "small-1", .at = kMinute}).verdict.kind, Kind::kPlaced);
  EXPECT_THAT(error_of([&] { return explain(scenario, {.job = "vipp"}); }),
              HasSubstr("did you mean \"vip\"?"));
}

}  // namespace
}  // namespace muster::test
