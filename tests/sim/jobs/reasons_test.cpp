#include <gmock/gmock.h>

#include "tests/sim/autoscaling/karpenter_scenarios.hpp"

namespace muster::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Key;
using testing::Pair;

// Seconds by the code of the reason. The few seconds of a scheduler's cycles are left out.
std::map<std::string, double> by_code(const WaitingTimes& times) {
  std::map<std::string, double> seconds;
  for (const auto& [why, time] : times) {
    if (why.reason != Reason::kCycle && why.reason != Reason::kStartup)
      seconds[std::string(code_of(why.reason))] += time / kSecond;
  }
  return seconds;
}

auto about(double seconds) { return testing::DoubleNear(seconds, 15); }

// With one executor of ten, its minute of work takes ten.
std::string ten_executors(int cores, const std::string& more = "", const std::string& conf = "") {
  return "- {name: j, runtime: 1m, " + more +
         "spark: {conf: {spark.executor.instances: 10, spark.executor.cores: " +
         std::to_string(cores) + conf + "}}}\n";
}

std::string fixed_nodes(int count, int cpu) {
  return "horizon: 2h\nnodePools: [{name: p, count: " + std::to_string(count) +
         ", allocatable: {cpu: " + std::to_string(cpu) + ", memory: 256Gi}}]\nworkloads:\n";
}

std::string growing_pool(int most, const std::string& more = "") {
  return "horizon: 2h\nautoscaler: cluster-autoscaler\nnodePools: [{name: p, min: 0, max: " +
         std::to_string(most) + ", provisionDelay: 2m, allocatable: {cpu: 4, memory: 64Gi}" + more +
         "}]\nworkloads:\n";
}

const std::string kQuotaOfThreeCpus =
    "---\n{kind: ResourceQuota, metadata: {name: q}, spec: {hard: {requests.cpu: 3}}}\n";

TEST(BelowFullSize, NamesWhatKeptNineOfTenExecutorsAway) {
  for (const auto& [code, scenario] : std::vector<std::pair<std::string, std::string>>{
           {"quota", fixed_nodes(1, 64) + ten_executors(2) + kQuotaOfThreeCpus},
           {"insufficient", fixed_nodes(1, 4) + ten_executors(2)},
           {"queue-capability", "scheduler: volcano\n" + fixed_nodes(1, 64) +
                                    ten_executors(2, "queue: q, ") +
                                    queue("q", "capability: {cpu: 3}")},
           {"autoscaler-limit", growing_pool(1) + ten_executors(2)}}) {
    const Play run(scenario);
    EXPECT_THAT(by_code(run.outcome().below_size.at(0)), ElementsAre(Pair(code, about(600))));
    EXPECT_NEAR(by_code(run.outcome().pods_lacking.at(0))[code], 9 * 600, 9 * 15) << code;
  }
}

TEST(BelowFullSize, IsFragmentationOnlyIfTheFreeTotalWouldHoldThePods) {
  // Each node of 7 CPUs holds one executor of 4, and has 3 left. The driver takes 1.
  const auto reasons = [](int nodes) {
    return by_code(Play(fixed_nodes(nodes, 7) + ten_executors(4)).outcome().below_size.at(0));
  };
  EXPECT_THAT(reasons(6), ElementsAre(Key("fragmented")));
  EXPECT_THAT(reasons(5), ElementsAre(Key("insufficient")));
  EXPECT_THAT(reasons(10), IsEmpty());
}

TEST(BelowFullSize, CountsOnlyWhatADynamicJobAsksForAtTheTime) {
  const auto play = [](const std::string& executors) {
    return Play(fixed_nodes(1, 64) +
                "- {name: j, runtime: 10m, spark: {conf: {spark.dynamicAllocation.enabled: true, "
                "spark.dynamicAllocation.maxExecutors: 100}, stages: [{weight: 1, executors: " +
                executors + "}]}}\n" + kQuotaOfThreeCpus);
  };
  // The quota holds the driver and two executors.
  EXPECT_THAT(by_code(play("4").outcome().below_size.at(0)), ElementsAre(Key("quota")));
  const Play run = play("2");
  EXPECT_EQ(run["jobs.succeeded"], 1);
  EXPECT_THAT(by_code(run.outcome().below_size.at(0)), IsEmpty());
}

TEST(WaitReasons, AreNewNodesFromTheRefusalUntilThePodIsBound) {
  const std::string one = job("j", "runtime: 10m", 1, "cpu: 3");
  for (const Play& run : {Play(growing_pool(5) + one), Play(with_jobs(one) + node_pool())})
    EXPECT_THAT(by_code(run.outcome().waiting.at(0)), ElementsAre(Key("nodes-coming")));
}

TEST(WaitReasons, AreTheLimitOnlyForTheJobThatGetsNoNode) {
  // One job waits for a scan of 10s and a boot of 2m. The other also waits for the first's 10m.
  const Play run(growing_pool(1) + job("j", "runtime: 10m, arrivals: {at: [0s, 0s]}", 1, "cpu: 3"));
  EXPECT_THAT(by_code(run.outcome().waiting.at(0)),
              ElementsAre(Pair("autoscaler-limit", about(730)), Pair("nodes-coming", about(130))));
}

TEST(WaitReasons, AreNewNodesBehindVolcanosGateIfTheAutoscalerSeesAPod) {
  const std::string volcano = "scheduler: volcano\n" + growing_pool(20);
  EXPECT_EQ(Play(volcano + ten_executors(2)).main_reason("j"),
            "waiting for new nodes to be launched and to boot");
  // A gang's pods are created only once it is admitted.
  EXPECT_THAT(by_code(Play(volcano + job("j", "runtime: 1m", 1, "cpu: 1")).outcome().waiting.at(0)),
              ElementsAre(Key("cluster-gate")));
}

TEST(WaitReasons, AreTheProvidersCapacityWhereItRefusesNodes) {
  EXPECT_THAT(Play(growing_pool(5, ", spot: {capacity: 0}") + job("j", "runtime: 1m", 1, "cpu: 1"))
                  .main_reason("j"),
              HasSubstr("the provider has no capacity"));
}

TEST(WaitReasons, NameTheResourceOfANodePoolsLimit) {
  const Play run(with_jobs(job("j", "runtime: 10m, arrivals: {at: [0s, 0s]}", 1, "cpu: 3")) +
                 node_pool("limits: {cpu: 4}"));
  EXPECT_EQ(run.main_reason("j"), "the autoscaler is at its limit of cpu");
}

TEST(WaitReasons, AreWhatKeepsAPodOffANewNodeIfNoneWillCome) {
  EXPECT_THAT(
      by_code(Play(growing_pool(5) + job("j", "runtime: 1m", 1, "cpu: 9")).outcome().waiting.at(0)),
      ElementsAre(Key("too-large")));
  EXPECT_THAT(by_code(Play(growing_pool(5, ", taints: [{key: k, effect: NoSchedule}]") +
                           job("j", "runtime: 1m", 1, "cpu: 1"))
                          .outcome()
                          .waiting.at(0)),
              ElementsAre(Key("taint")));
}

TEST(WaitReasons, OfADriverAreNotThoseOfAnotherJobsExecutors) {
  // The first driver takes the only CPU, and its executor fits on no node. The second waits for it.
  const Play run(fixed_nodes(1, 1) + ten_executors(2, "arrivals: {at: [0s, 1h]}, "));
  EXPECT_THAT(by_code(run.outcome().waiting.at(0)),
              ElementsAre(Pair("insufficient", about(3600)), Pair("too-large", about(7200))));
}

}  // namespace
}  // namespace muster::test
