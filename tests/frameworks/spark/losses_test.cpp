#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/play.hpp"

namespace muster::test {
namespace {

// A job of 100 minutes on two executors. Its default stages are 45 minutes of
// short tasks, a scan of 16 tasks of 2.5 minutes, two tasks of 25 minutes, and two of 10.
Play struck(const std::string& events, const std::string& conf = "", const std::string& spark = "",
            const std::string& workload = "") {
  return Play(fmt::format(R"(nodePools:
- {{name: d, count: 1, allocatable: {{cpu: 1, memory: 4Gi}}, labels: {{d: y}}}}
- {{name: a, count: 1, allocatable: {{cpu: 1, memory: 4Gi}}, provisionDelay: 0s}}
- {{name: b, count: 1, allocatable: {{cpu: 1, memory: 4Gi}}, provisionDelay: 0s}}
events: [{}]
workloads:
- {{name: w, runtime: 100m, {} spark: {{{} conf: {{spark.kubernetes.driver.node.selector.d: y,
   spark.executor.instances: 2, spark.executor.maxNumFailures: 99, {}}}}}}})",
                          events, workload, spark, conf));
}

std::string loss_at(const std::string& time, const std::string& pool = "pool: a, ") {
  return "{at: " + time + ", lose: {" + pool + "for: 0s}}, ";
}

std::string drain_at(const std::string& time) {
  return "{at: " + time + ", drain: {pool: a}}, {at: " + time + ", resize: {pool: b, count: 2}}";
}

double minutes_of(const Play& run) { return run["makespan"] / 60; }

TEST(DefaultStages, ALossCostsMoreTheMoreShuffleOutputIsStillNeeded) {
  EXPECT_EQ(minutes_of(struck("")), 100);
  // Only the ten seconds of the running task.
  EXPECT_EQ(struck(loss_at("10s"))["makespan"], 6010);
  // Eleven scan tasks are left, and the new executor runs six of them.
  EXPECT_EQ(minutes_of(struck(loss_at("56m"))), 56 + 15 + 35);
  // The new executor runs eight scan tasks again, and then its long task.
  EXPECT_EQ(minutes_of(struck(loss_at("70m"))), 70 + 20 + 35);
  // The same eight, of which two end by minute 100, and then both long tasks in turn.
  EXPECT_EQ(minutes_of(struck(loss_at("95m"))), 100 + 7.5 + 35);
}

TEST(DefaultStages, AreStatedAsAnAssumption) {
  EXPECT_THAT(struck(loss_at("1m")).assumptions(),
              testing::Contains(testing::HasSubstr("without an eventLog gets default stages")));
}

TEST(DefaultStages, EachOfTheUsersStagesHasThemAndKeepsItsWidth) {
  // The second half has a scan of 10 minutes from minute 72.5, on one executor. It runs again from
  // its start, one task at a time.
  const Play run = struck(loss_at("76m") + loss_at("76m", "pool: b, "), "",
                          "stages: [{executors: 2}, {executors: 1}],");
  EXPECT_EQ(minutes_of(run), 76 + 10 + 17.5);
}

TEST(DefaultStages, GiveWayToAReworkWindowOrACheckpoint) {
  EXPECT_EQ(minutes_of(struck(loss_at("60m"), "", "reworkWindow: 6m,")), 100 + 3);
  EXPECT_EQ(minutes_of(struck(loss_at("50m"), "", "", "checkpoint: {every: 20m},")), 100 + 5);
}

TEST(ExecutorLoss, SavedShuffleOutputLeavesOnlyTheRunningTaskToRedo) {
  const std::string drain = drain_at("70m");
  const std::string migrates =
      "spark.decommission.enabled: true, spark.storage.decommission.enabled: true";
  EXPECT_EQ(minutes_of(struck(drain, migrates)), 70 + 35);
  EXPECT_EQ(minutes_of(struck(drain, migrates, "migrationTime: 45s,")), 70 + 20 + 35);
  EXPECT_EQ(minutes_of(struck(loss_at("70m"), migrates)), 70 + 20 + 35);
  EXPECT_EQ(minutes_of(struck(loss_at("70m"),
                              "spark.shuffle.manager: org.apache.spark.shuffle.RssShuffleManager")),
            70 + 35);
}

TEST(ExecutorLoss, ATaskThatEndsWithinTheWarningOfADecommissioningFinishes) {
  const Play run =
      struck(drain_at("89m40s"),
             "spark.decommission.enabled: true, spark.storage.decommission.enabled: true");
  EXPECT_EQ(minutes_of(run), 100);
  EXPECT_EQ(run["workLost"], 0);
}

TEST(ExecutorLoss, AStageThatKeepsLosingItsInputFailsTheAttempt) {
  // After each loss of both executors the scan takes 20 minutes, and the next stage runs for 10.
  std::string events;
  for (const char* time : {"70m", "100m", "130m", "160m"})
    events += loss_at(time) + loss_at(time, "pool: b, ");
  EXPECT_THAT(struck(events).events("jobEnded", {"time", "result"}),
              testing::ElementsAre("9600 failed"));
  EXPECT_NEAR(minutes_of(struck(events, "spark.stage.maxConsecutiveAttempts: 5")), 160 + 55, 0.1);
  EXPECT_NEAR(minutes_of(struck(events, "", "", "retries: 1,")), 160 + 100, 0.1);
}

}  // namespace
}  // namespace muster::test
