#include <gmock/gmock.h>

#include "tests/support/built.hpp"

namespace muster::test {
namespace {

using testing::ElementsAre;

// The driver has a node of its own, and each executor takes a node of the pool n.
std::string spark_on(int nodes, const std::string& conf, const std::string& more = "",
                     const std::string& runtime = "10m") {
  return "nodePools:\n- {name: d, count: 1, allocatable: {cpu: 1, memory: 4Gi}, labels: {d: y}}\n- "
         "{name: n, provisionDelay: 0s, count: " +
         std::to_string(nodes) + ", allocatable: {cpu: 1, memory: 4Gi}}\n" +
         one("runtime: " + runtime +
             ", spark: {conf: {spark.kubernetes.driver.node.selector.d: y, " + conf + "}, " + more +
             "}");
}

// "TIME: COUNT" for each instant at which executors were bound or released.
Texts executor_steps(const Play& run, const std::string& kind) {
  std::map<double, int> counts;
  for (const std::string& event : run.events(kind, {"time", "role"})) {
    if (event.ends_with("executor")) ++counts[std::stod(event)];
  }
  Texts steps;
  for (const auto& [time, count] : counts)
    steps.push_back(std::to_string(static_cast<int>(time)) + ": " + std::to_string(count));
  return steps;
}

TEST(SparkAllocation, ComesInBatchesAndWorkBeginsAtFourFifths) {
  const Play run(spark_on(25, "spark.executor.instances: 25"));
  EXPECT_THAT(executor_steps(run, "podBound"), ElementsAre("0: 10", "1: 10", "2: 5"));
  EXPECT_EQ(run["wait.max"], 1);
  // 20 work for a second, and 25 for the other 14,980 executor-seconds.
  EXPECT_EQ(run["makespan"], 2 + 599.2);
}

TEST(SparkAllocation, BeginsShortHandedAfterItsWait) {
  EXPECT_EQ(Play(spark_on(3, "spark.executor.instances: 4"))["wait.max"], 30);
  EXPECT_EQ(
      Play(spark_on(
          3,
          "spark.executor.instances: 4, spark.scheduler.maxRegisteredResourcesWaitingTime: 2min"))
          ["wait.max"],
      120);
  EXPECT_EQ(
      Play(spark_on(
          3, "spark.executor.instances: 4, spark.scheduler.minRegisteredResourcesRatio: 0.75"))
          ["wait.max"],
      0);
}

TEST(SparkAllocation, KeepsToMaxPendingPods) {
  const Play run(
      "timing: {podStartup: 5s}\n" +
      spark_on(5, "spark.executor.instances: 5, spark.kubernetes.allocation.maxPendingPods: 2"));
  EXPECT_THAT(executor_steps(run, "podBound"), ElementsAre("5: 2", "10: 2", "15: 1"));
}

TEST(SparkAllocation, ReplacesATerminatingExecutorOnlyOnceItIsGone) {
  const Play run(
      "timing: {podShutdown: 20s}\nevents: [{at: 1m, drain: {pool: n}}, {at: 1m, resize: {pool: n, "
      "count: 2}}]\n" +
      spark_on(1, "spark.executor.instances: 1"));
  EXPECT_THAT(run.events("podBound", {"time", "pod"}),
              ElementsAre("0 a-1-driver", "0 a-1-executor-0", "80 a-1-executor-1"));
}

TEST(SparkFailures, EndTheJobPastTheLimitUnlessThePodsWereDeleted) {
  const auto struck = [](const std::string& disruption, const std::string& conf) {
    std::string events = "events: [";
    for (const char* minute : {"1", "2", "3", "4"})
      events += std::string("{at: ") + minute + "m, " + disruption + "}, {at: " + minute +
                "m1s, uncordon: {}}, ";
    return Play(events + "]\n" + spark_on(1, "spark.executor.instances: 1, " + conf));
  };
  const std::string lose = "lose: {pool: n, for: 0s}";
  EXPECT_THAT(struck(lose, "").events("jobEnded", {"time", "result"}), ElementsAre("240 failed"));
  EXPECT_EQ(struck(lose, "spark.executor.maxNumFailures: 4")["jobs.succeeded"], 1);
  EXPECT_EQ(struck(lose, "spark.executor.failuresValidityInterval: 150s")["jobs.succeeded"], 1);
  EXPECT_EQ(struck("drain: {pool: n}", "")["jobs.succeeded"], 1);
}

const std::string kDynamic =
    "spark.dynamicAllocation.enabled: true, spark.dynamicAllocation.maxExecutors: 10, ";

TEST(DynamicAllocation, DoublesItsStepEachSecond) {
  const Play run(spark_on(20, kDynamic));
  EXPECT_THAT(executor_steps(run, "podBound"), ElementsAre("1: 1", "2: 2", "3: 4", "4: 3"));
  // 1 + 3 + 7 of the 6,000 executor-seconds are done by then.
  EXPECT_EQ(run["makespan"], 4 + 598.9);
}

TEST(DynamicAllocation, GivesIdleExecutorsBackUnlessShuffleDataHoldsThem) {
  const std::string conf = kDynamic + "spark.dynamicAllocation.initialExecutors: 10, ";
  const std::string stages = "stages: [{weight: 1, executors: 50}, {weight: 4, executors: 2}]";
  const Play held(spark_on(20, conf, stages));
  EXPECT_THAT(executor_steps(held, "podReleased"), ElementsAre("600: 10"));
  const Play freed(
      spark_on(20, conf + "spark.dynamicAllocation.shuffleTracking.timeout: 0s", stages));
  EXPECT_THAT(executor_steps(freed, "podReleased"), ElementsAre("180: 8", "600: 2"));
}

TEST(DynamicAllocation, GivesBackExecutorsThatNeverHadWork) {
  const Play run(spark_on(20, kDynamic + "spark.dynamicAllocation.initialExecutors: 10",
                          "stages: [{executors: 3}]"));
  EXPECT_THAT(executor_steps(run, "podReleased"), ElementsAre("60: 7", "600: 3"));
}

TEST(SparkStages, UseNoMoreExecutorsThanTheyHaveWorkFor) {
  // With 2 of 4 executors the wide half takes twice as long, and the narrow half no longer.
  const Play run(
      spark_on(2, "spark.executor.instances: 4", "stages: [{executors: 4}, {executors: 1}]"));
  EXPECT_EQ(run["makespan"], 30 + 600 + 300);
}

TEST(SparkDecommissioning, SavesTheReworkIfNoticeAndGracePeriodAllow) {
  const auto work_lost = [](const std::string& notice, const std::string& conf,
                            const std::string& more = "") {
    return Play(spark_on(1, "spark.executor.instances: 1, " + conf, "reworkWindow: 5m, " + more),
                {"nodePools.n.spot={lifetime: 9m, notice: " + notice + "}"})["workLost"];
  };
  const std::string on =
      "spark.decommission.enabled: true, spark.storage.decommission.enabled: true, ";
  EXPECT_EQ(work_lost("1m", on), 0);
  // Each node's last five minutes are done again.
  EXPECT_EQ(work_lost("1m", ""), 300);
  EXPECT_EQ(work_lost("20s", on), 300);
  EXPECT_EQ(work_lost("1m", on, "migrationTime: 45s"), 300);
  EXPECT_EQ(work_lost("1m", on + "spark.kubernetes.executor.terminationGracePeriodSeconds: 60",
                      "migrationTime: 45s"),
            0);
}

}  // namespace
}  // namespace muster::test
