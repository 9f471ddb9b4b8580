#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/play.hpp"

namespace muster::test {
namespace {

using testing::ElementsAre;

std::string on_slots(int count, const std::string& workload) {
  return "nodePools: [{name: n, count: " + std::to_string(count) +
         ", allocatable: {cpu: 1, memory: 8Gi}}]\nworkloads: [{name: j, " + workload + "}]";
}

// One steady node, and one that is lost after 100 minutes and replaced 10 later.
std::string with_spot(const std::string& workload) {
  return "nodePools:\n- {name: steady, count: 1, allocatable: {cpu: 2, memory: 8Gi}, labels: "
         "{steady: y}}\n"
         "- {name: spot, count: 1, allocatable: {cpu: 1, memory: 8Gi}, provisionDelay: 10m,"
         " spot: {lifetime: 100m, notice: 0s}}\nworkloads: [{name: j, " +
         workload + "}]";
}

TEST(Jobs, PercentilesAreByNearestRank) {
  const Play run(on_slots(1, "count: 10, runtime: 10s, " + gang(1, "cpu: 1")));
  EXPECT_EQ(run["wait.mean"], 45);
  EXPECT_EQ(run["wait.p50"], 40);
  EXPECT_EQ(run["wait.p95"], 90);
  EXPECT_EQ(run["turnaround.p50"], 50);
  EXPECT_EQ(run["makespan"], 100);
}

TEST(Jobs, WarmUpIsLeftOutAndNothingArrivesAtTheHorizon) {
  const Play run("horizon: 60s\nwarmup: 20s\n" +
                 on_slots(1, "arrivals: {every: 10s}, runtime: 15s, " + gang(1, "cpu: 1")));
  // Those at 20, 30, 40 and 50 s wait 10, 15, 20 and 25.
  EXPECT_EQ(run["jobs.submitted"], 4);
  EXPECT_EQ(run["wait.mean"], 17.5);
  EXPECT_EQ(run["pods.bound"], 6);
}

TEST(Jobs, OneThatNeverStartsWaitsToTheEnd) {
  const Play run("horizon: 1h\n" +
                 on_slots(1, "start: 10m, deadline: 9h, runtime: 1m, " + gang(1, "cpu: 2")));
  EXPECT_EQ(run["wait.max"], 3000);
  EXPECT_EQ(run["duration"], 3600);
  EXPECT_EQ(run["jobs.late"], 1);
  EXPECT_TRUE(std::isnan(run["turnaround.mean"]));
  EXPECT_TRUE(std::isnan(run["makespan"]));
}

TEST(Jobs, DrainCutsTheRunShort) {
  const Play run("horizon: 1h\ndrain: 1h\n" +
                 on_slots(1, "deadline: 9h, runtime: 5h, " + gang(1, "cpu: 1")));
  EXPECT_EQ(run["duration"], 7200);
  EXPECT_EQ(run["jobs.unfinished"], 1);
  EXPECT_EQ(run["jobs.late"], 0);
  EXPECT_EQ(run["resourceHours.cpu.allocated"], 2);
  EXPECT_TRUE(run.outcome().cut_short);
}

TEST(Jobs, ADeadlineMarksAndATimeoutEnds) {
  const Play run(
      on_slots(1, "count: 4, runtime: 10s, deadline: 10s, timeout: 25s, " + gang(1, "cpu: 1")));
  EXPECT_THAT(run.events("jobEnded", {"time", "result", "late"}),
              ElementsAre("10 succeeded false", "20 succeeded true", "25 timed-out true",
                          "25 timed-out true"));
  EXPECT_EQ(run["jobs.failedFraction"], 0.5);
  EXPECT_EQ(run["workLost"], 5);
}

TEST(Jobs, WaitTheirTurnUnderMaxConcurrent) {
  const Play run(on_slots(9, "count: 5, maxConcurrent: 2, runtime: 10s, " + gang(1, "cpu: 1")));
  EXPECT_THAT(run.events("attemptStarted", {"time"}), ElementsAre("0", "0", "10", "10", "20"));
  EXPECT_EQ(run.main_reason("j"), "its workload is at maxConcurrent");
}

TEST(Jobs, AnElasticGangRunsInProportionToItsPods) {
  const Play run(on_slots(
      3,
      "runtime: 60s, gang: {minMember: 2, roles: [{name: w, replicas: 4, requests: {cpu: 1}}]}"));
  EXPECT_EQ(run["makespan"], 80);
}

TEST(Jobs, ALostPodFailsTheAttemptAndFreesTheRest) {
  const Play run(with_spot("runtime: 2h, " + gang(3, "cpu: 1")));
  EXPECT_THAT(run.events("podReleased", {"time", "ending"}),
              ElementsAre("6000 deleted", "6000 deleted", "6000 interrupted"));
  EXPECT_EQ(run["jobs.failed"], 1);
  EXPECT_EQ(run["pods.interrupted"], 1);
}

TEST(Jobs, ResumeFromTheLastWholeCheckpoint) {
  // Stretches of 30 + 5 minutes: two are saved by minute 100, and 30 minutes are lost. From minute
  // 110 there remain 30 + 5 + 30.
  const Play run(with_spot("runtime: 2h, retries: 1, checkpoint: {every: 30m, cost: 5m}, " +
                           gang(3, "cpu: 1")));
  EXPECT_EQ(run["makespan"], 175 * 60);
  EXPECT_EQ(run["workLost"], 30 * 60);
  EXPECT_EQ(run["attempts"], 2);
}

TEST(Jobs, ARetryWaitsForTheOldPodsAndThenItsDelay) {
  const Play run("timing: {podShutdown: 20s}\n" +
                 with_spot("runtime: 2h, retries: 2, retryDelay: 1m, " + gang(3, "cpu: 1")));
  EXPECT_THAT(run.events("attemptBegan", {"time"}), ElementsAre("0", "6080", "12680"));
  EXPECT_EQ(run["jobs.failed"], 1);
}

TEST(Jobs, FinishingAsTheNodeIsLostIsSuccess) {
  EXPECT_EQ(Play(with_spot("runtime: 100m, " + gang(3, "cpu: 1")))["jobs.succeeded"], 1);
}

TEST(SparkJobs, CreateExecutorsOnlyOnceTheDriverRuns) {
  const Play run("timing: {podStartup: 10s}\n" + on_slots(3, "runtime: 1m, spark: {}"));
  EXPECT_THAT(run.events("podBound", {"time", "role"}),
              ElementsAre("0 driver", "10 executor", "10 executor"));
  EXPECT_EQ(run["wait.max"], 20);
}

TEST(SparkJobs, ReplaceALostExecutorAndRedoItsLastWork) {
  // Of 240 executor-minutes, 200 are done at the loss and 6 undone. One executor does 10 more, and
  // two need 18 minutes for the last 36.
  const Play run(
      with_spot("runtime: 2h, spark: {reworkWindow: 6m, conf: "
                "{spark.kubernetes.driver.node.selector.steady: y}}"));
  EXPECT_EQ(run["makespan"], 128 * 60);
  EXPECT_EQ(run["attempts"], 1);
  EXPECT_EQ(run["roles.executor.pods.interrupted"], 1);
  EXPECT_THAT(run.events("podLost", {"workLost"}), ElementsAre("180"));
}

TEST(SparkJobs, FailWithTheirDriver) {
  const Play run(
      with_spot("runtime: 2h, spark: {conf: {spark.kubernetes.executor.node.selector.steady: y}}"),
      {"nodePools.steady.taints=[{key: k, effect: NoSchedule}]",
       "overlays=[{match: {role: executor}, tolerations: [{operator: Exists}]}]"});
  EXPECT_EQ(run["jobs.failed"], 1);
  EXPECT_EQ(run["roles.driver.pods.interrupted"], 1);
  EXPECT_EQ(run["roles.executor.pods.interrupted"], 0);
}

TEST(Taints, NoExecuteEvictsWhenTheTolerationRunsOut) {
  const auto tolerating = [](const std::string& seconds, const std::string& more) {
    return Play(
        more +
            on_slots(
                1,
                "runtime: 1h, " +
                    gang(1, "cpu: 1",
                         "tolerations: [{operator: Exists, effect: NoExecute, tolerationSeconds: " +
                             seconds + "}]")),
        {"nodePools.n.taints=[{key: k, effect: NoExecute}]"});
  };
  EXPECT_THAT(tolerating("90", "").events("podLost", {"time", "cause"}), ElementsAre("90 evicted"));
  EXPECT_EQ(tolerating("3601", "")["jobs.succeeded"], 1);
  EXPECT_EQ(tolerating("0", "timing: {podStartup: 1s}\n")["jobs.failed"], 1);
}

TEST(Randomness, OneWorkloadDoesNotDisturbAnother) {
  const std::string random =
      "arrivals: {poisson: 20/h}, runtime: {exponential: 5m}, " + gang(1, "cpu: 1");
  const std::string alone = "horizon: 5h\n" + on_slots(99, random);
  const std::string company =
      "workloads=[{name: other, " + random + "}, {name: j, " + random + "}]";
  EXPECT_EQ(Play(alone).of("j", "turnaround.mean"),
            Play(alone, {company}).of("j", "turnaround.mean"));
  EXPECT_NE(Play(alone).of("j", "turnaround.mean"),
            Play(alone, {}, {.seed = 2}).of("j", "turnaround.mean"));
}

}  // namespace
}  // namespace muster::test
