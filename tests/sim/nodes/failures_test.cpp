// Nodes that fail, and what the Fleet and the bill make of them.
#include <cmath>
#include <map>
#include <set>

#include "base/text.hpp"
#include "tests/support/cloud.hpp"

namespace muster::test {
namespace {

std::string failing_pool(const std::string& size, const std::string& failures,
                         const std::string& more = "") {
  return "nodePools: [{name: p, " + size + ", allocatable: {cpu: 1}, pricePerHour: 2, " + more +
         "failures: {" + failures + "}}]\n";
}

std::vector<double> times_of(const Play& run, const std::string& kind) {
  std::vector<double> times;
  for (const std::string& time : run.events(kind, {"time"})) times.push_back(std::stod(time));
  return times;
}

TEST(DumpedJob, GoesBackToItsCheckpointWhenItsOnlyPodIsLost) {
  const Play run(
      R"(overlays: [{match: {workload: "*"}, runtime: 5h, checkpoint: {every: 1h, restore: 10m}}]
events: [{at: 90m, lose: {node: a}}]
---
{apiVersion: v1, kind: Node, metadata: {name: a}, status: {allocatable: {cpu: 1}}}
---
{apiVersion: v1, kind: Node, metadata: {name: b}, status: {allocatable: {cpu: 1}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: p, uid: p, ownerReferences: [{kind: Job, name: j, controller: true}]},
 spec: {nodeName: a, containers: [{name: c}]}, status: {phase: Running}})");
  EXPECT_NEAR(run["workLost"], 30 * 60, 2);
  EXPECT_NEAR(run["timeSpent.restores"], 10 * 60, 2);
}

TEST(Failures, MakeAWaitOneForAFullClusterWhileNoNodeIsLeft) {
  const Play run(failing_pool("count: 1", "mtbf: 5h, repair: 1h") +
                 "workloads: [{name: j, runtime: 50h, retries: 99, checkpoint: {every: 1m}, " +
                 gang(1, "cpu: 1") + "}]");
  ASSERT_GT(run["nodes.failed"], 0);
  EXPECT_NEAR(run["waited.full"], 3600 * run["nodes.failed"], 60);
}

TEST(NextFault, IsAPoissonProcessThatDoesNotDependOnWhenItIsAsked) {
  const RandomStream draws(7);
  constexpr int kFaults = 20'000;
  Millis time = 0;
  int long_gaps = 0;
  for (int fault = 0; fault < kFaults; ++fault) {
    const Millis next = next_fault(draws, kDay, time);
    ASSERT_EQ(next_fault(draws, kDay, (time + next) / 2), next);
    long_gaps += next - std::exchange(time, next) > kDay ? 1 : 0;
  }
  EXPECT_NEAR(to_hours(time) / kFaults, 24, 0.5);
  EXPECT_NEAR(1.0 * long_gaps / kFaults, std::exp(-1), 0.01);
}

// A node works for 9h and is then away for 1h, so 100 nodes have 2,400 faults in 10 days.
TEST(Failures, KeepAFixedPoolsNodesAndItsBill) {
  const Play run("horizon: 10d\n" + failing_pool("count: 100", "mtbf: 9h, repair: 1h"));
  EXPECT_NEAR(run["nodes.failed"], 2400, 140);
  EXPECT_NEAR(run["nodes.hoursUnderRepair"], run["nodes.failed"], 25);
  EXPECT_NEAR(run["resourceHours.cpu.available"], 24'000 - run["nodes.hoursUnderRepair"], 1e-6);
  EXPECT_NEAR(run["cost.total"], 100 * 240 * 2, 1e-6);
  EXPECT_NEAR(run["pools.p.nodeHours"], 100 * 240, 1e-6);
  for (const std::string count : {"interrupted", "removed", "launched"})
    EXPECT_EQ(run["nodes." + count], 0) << count;
}

TEST(Failures, AreDetectedAndThenRepairedUnderTheSameName) {
  const Play run("horizon: 30d\n" +
                 failing_pool("count: 1", "mtbf: 2d, repair: 1h, detection: 5m"));
  const double fault = times_of(run, "nodeFailed").at(0);
  EXPECT_NEAR(times_of(run, "failureDetected").at(0), fault + 300, 1e-6);
  EXPECT_NEAR(times_of(run, "nodeRepaired").at(0), fault + 3900, 1e-6);
  EXPECT_THAT(run.events("nodeRepaired", {"node"}), testing::Each("p-1"));
  EXPECT_THAT(run.events("failureDetected", {"action"}), testing::Each("repair"));
}

TEST(Failures, StrikeTheSameNodesAtTheSameTimesInEveryVariant) {
  const std::string scenario = "horizon: 20d\n" + failing_pool("count: 4", "mtbf: 5d, repair: 1s");
  const Texts faults = Play(scenario).events("nodeFailed", {"time", "node"});
  ASSERT_GT(faults.size(), 5);
  const Play other(scenario + "workloads:\n" + job("j", "runtime: 1d, retries: 99", 2, "cpu: 1"),
                   {"nodePools.p.count=6", "nodePools.p.failures.repair=5s"});
  EXPECT_THAT(other.events("nodeFailed", {"time", "node"}), testing::IsSupersetOf(faults));
  EXPECT_NE(Play(scenario, {}, {.seed = 2}).events("nodeFailed", {"time", "node"}), faults);
}

// Each of 3 racks fails once in 10 days and a few hours.
TEST(Failures, TakeEveryNodeOfARackAndNoOther) {
  const Play run("horizon: 1000d\n" +
                 failing_pool("count: 12", "domains: [{label: x.io/rack, mtbf: 10d, repair: 4h}]",
                              "topology: [{label: x.io/rack, nodes: 4}], "));
  std::map<std::string, std::set<std::string>> nodes_by_fault;
  const Texts faults = run.events("nodeFailed", {"domain", "time"});
  const Texts nodes = run.events("nodeFailed", {"node"});
  for (std::size_t index = 0; index < faults.size(); ++index)
    nodes_by_fault[faults[index]].insert(nodes[index]);
  EXPECT_NEAR(static_cast<double>(nodes_by_fault.size()), 295, 50);
  for (const auto& [fault, struck] : nodes_by_fault) {
    EXPECT_EQ(struck.size(), 4) << fault;
    EXPECT_EQ(struck.contains("p-5"), fault.starts_with("p-rack-2 ")) << fault;
  }
}

TEST(Failures, KeepARepairedNodeOutWhileItsRackIsDown) {
  const Play run(
      "horizon: 100d\n" +
      failing_pool("count: 20",
                   "mtbf: 1d, repair: 1d, domains: [{label: r, mtbf: 10d, repair: 999d}]",
                   "labels: {r: a}, "));
  EXPECT_LT(times_of(run, "nodeRepaired").back(), times_of(run, "nodeFailed").back());
}

TEST(Failures, ReplaceAnAutoscaledNodeButRepairOneWithinThePoolsMin) {
  const auto with_pool = [](const std::string& size, const std::string& autoscaler) {
    return Play("autoscaler: " + autoscaler + "\n" + failing_pool(size, "mtbf: 10h, repair: 1d") +
                "workloads:\n" +
                job("j", "runtime: 100h, retries: 99, checkpoint: {every: 1s}", 1, "cpu: 1"));
  };
  for (const std::string autoscaler : {"cluster-autoscaler", "karpenter"}) {
    const Play replaced = with_pool("min: 0, max: 1", autoscaler);
    ASSERT_GT(replaced["nodes.failed"], 2);
    EXPECT_EQ(replaced["nodes.launched"], replaced["nodes.failed"] + 1);
    EXPECT_EQ(replaced["nodes.hoursUnderRepair"] + replaced["nodes.removed"], 0);
    EXPECT_LT(replaced["queued.max"], replaced["nodes.launched"] * 150);
    const Play repaired = with_pool("min: 1, max: 1", autoscaler);
    EXPECT_EQ(repaired["nodes.launched"], 0);
    EXPECT_NEAR(repaired["queued.max"], repaired["nodes.failed"] * 86'400, 1e-3);
  }
}

TEST(Failures, SendAnAutoscalerToAZoneThatIsUp) {
  const Play run(
      "autoscaler: cluster-autoscaler\nclusterAutoscaler: {expander: priority}\nnodePools:\n"
      "- {name: a, min: 0, max: 1, priority: 2, labels: {z: a}, allocatable: {cpu: 1}, failures: "
      "{domains: [{label: z, mtbf: 10h, repair: 999d}]}}\n"
      "- {name: b, min: 0, max: 1, priority: 1, allocatable: {cpu: 1}}\nworkloads:\n" +
      job("j", "runtime: 200h, retries: 1", 1, "cpu: 1"));
  EXPECT_THAT(run.events("podBound", {"node"}), ElementsAre("a-1", "b-1"));
  EXPECT_EQ(run["jobs.succeeded"], 1);
}

// Faults come at twice the rate of interruptions, and each is counted as what it is.
TEST(Failures, AreCountedApartFromSpotInterruptions) {
  const Play run("horizon: 10d\n" +
                 failing_pool("count: 50", "mtbf: 10h, repair: 1s",
                              "provisionDelay: 0s, spot: {lifetime: {exponential: 20h}}, "));
  EXPECT_NEAR(run["nodes.failed"], 1200, 110);
  EXPECT_NEAR(run["nodes.interrupted"], 600, 80);
}

TEST(Failures, ReachNodeObjectsAndKarpentersNodesFromTheTopLevel) {
  const std::string node = "\n---\n{kind: Node, status: {allocatable: {cpu: 1}}, metadata: {name: ";
  const Play dump("horizon: 30d\nfailures: [{match: {labels: {gpu: h100}}, mtbf: 1d, repair: 1h}]" +
                  node + "a, labels: {gpu: h100}}}" + node + "b}}");
  EXPECT_GT(dump["nodes.failed"], 10);
  EXPECT_THAT(dump.events("nodeFailed", {"node"}), testing::Each("a"));
  const Play bought("cloud: {provider: aws}\nfailures: {mtbf: 5h}\nworkloads:\n" +
                    job("j", "runtime: 50h, retries: 99, checkpoint: {every: 1m}", 1, "cpu: 1") +
                    "---\n{kind: NodePool, metadata: {name: k}, spec: {template: {spec: "
                    "{requirements: [{key: node.kubernetes.io/instance-type, operator: In, values: "
                    "[m5.large]}]}}}}");
  EXPECT_GT(bought["nodes.failed"], 2);
  EXPECT_THAT(bought.events("failureDetected", {"action"}), testing::Each("replace"));
  EXPECT_EQ(bought["jobs.succeeded"], 1);
}

TEST(Failures, KeepARunGoingOnlyForAJobThatRepairsWouldLetStart) {
  for (const std::string scheduler : {"kube", "volcano", "fifo"}) {
    const std::string cluster = "scheduler: " + scheduler + "\ndrain: 999d\n" +
                                failing_pool("count: 2", "mtbf: 10h, repair: 2d, detection: 1h");
    const Play waits(cluster + "workloads:\n" +
                     job("j", "runtime: 30h, retries: 99, checkpoint: {every: 1m}", 2, "cpu: 1"));
    EXPECT_GT(waits["nodes.failed"], 1);
    EXPECT_EQ(waits["jobs.succeeded"], 1) << scheduler;
    EXPECT_EQ(waits["deadlocks"], 0) << scheduler;
    const Play never(cluster + "workloads:\n" + job("j", "runtime: 1h", 1, "cpu: 2"));
    EXPECT_LT(never["duration"], 60) << scheduler;
  }
}

TEST(Failures, AreRefusedWithTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"repair: 1h", "mtbf"},
      {"mtbf: 0s, repair: 1h", "mtbf"},
      {"mtbf: 1d", "do not say how long a repair takes"},
      {"domains: [{label: rack, mtbf: 1d, repair: 1h}]", "none of these nodes has the label"},
      {"mtbf: 1ms, repair: 0s", "nodes would fail"}};
  for (const auto& [failures, message] : cases) {
    const std::string scenario = "horizon: 30d\n" + failing_pool("count: 9", failures);
    EXPECT_THAT(error_of([&] { return Play(scenario).log(); }), HasSubstr(message)) << failures;
  }
  EXPECT_THAT(
      Play("horizon: 1h\nfailures: {mtbf: 1d}\n" + failing_pool("count: 1", "mtbf: 1d, repair: 1h"))
          .warnings(),
      Contains(HasSubstr("apply to no node")));
}

}  // namespace
}  // namespace muster::test
