// What a fault, a restore and a hang cost a job.
#include <cmath>

#include "tests/support/built.hpp"
#include "tests/support/cloud.hpp"

namespace muster::test {
namespace {

constexpr double kHourInSeconds = 3600;

// The job starts on both nodes. One of them fails once, and a spare has come by then.
Play with_one_fault(const std::string& workloads, const std::string& detection = "20m") {
  const std::string shape = "allocatable: {cpu: 1, memory: 2Gi}, pricePerHour: 1";
  return Play("drain: 99d\nnodePools:\n- {name: good, count: 1, " + shape +
              "}\n- {name: bad, count: 1, " + shape +
              ", failures: {mtbf: 20h, repair: 999d, detection: " + detection +
              "}}\n- {name: spare, count: 0, " + shape +
              "}\nevents: [{at: 1m, resize: {pool: spare, count: 1}}]\n" + workloads);
}

double time_of_fault(const Play& run) {
  return std::stod(run.events("nodeFailed", {"time"}).at(0));
}

// 30m of work take two checkpoints of 5m. The loss at minute 27 undoes 10m of work and 2m of a
// checkpoint, and the one at minute 31 cuts the restore short after 2m.
TEST(TimeSpent, SplitsTheTurnaroundAndPutsRestoresUnderHeld) {
  const Play run(
      "nodePools: [{name: p, count: 1, allocatable: {cpu: 1}, pricePerHour: 60}]\n"
      "events: [{at: 27m, lose: {for: 0s}}, {at: 31m, lose: {for: 0s}}]\nworkloads:\n" +
      job("j", "runtime: 30m, retries: 2, checkpoint: {every: 10m, cost: 5m, restore: 3m}", 1,
          "cpu: 1"));
  for (const auto& [part, minutes] : {std::pair("work", 30),
                                      {"checkpoints", 12},
                                      {"restores", 2 + 3},
                                      {"rework", 10},
                                      {"slowdown", 0},
                                      {"queued", 2 + 2}}) {
    EXPECT_EQ(run.of("j", std::string("timeSpent.") + part), minutes * 60) << part;
  }
  EXPECT_EQ(run["turnaround.mean"], 61 * 60);
  EXPECT_NEAR(run["goodput"], 30.0 / 61, 1e-9);
  EXPECT_NEAR(run["cost.useful"], 30, 1e-9);
  EXPECT_NEAR(run["cost.held"], 17, 1e-9);
  EXPECT_NEAR(run["cost.lost"], 10, 1e-9);
}

TEST(TimeSpent, HasNoRestoreBeforeTheFirstCheckpoint) {
  const Play run(
      "nodePools: [{name: p, count: 1, allocatable: {cpu: 1}, provisionDelay: 0s}]\n"
      "events: [{at: 5m, lose: {for: 0s}}]\nworkloads:\n" +
      job("j", "runtime: 30m, retries: 1, checkpoint: {every: 10m, restore: 3m}", 1, "cpu: 1"));
  EXPECT_EQ(run["turnaround.mean"], 35 * 60);
}

TEST(TimeSpent, CountsMissingWorkersAsSlowdown) {
  const Play run(
      "nodePools: [{name: p, count: 1, allocatable: {cpu: 1}}]\nworkloads: [{name: j, runtime: 1h, "
      "gang: {minMember: 1, roles: [{name: w, replicas: 3, requests: {cpu: 1}}]}}]");
  EXPECT_EQ(run["timeSpent.work"], kHourInSeconds);
  EXPECT_EQ(run["timeSpent.slowdown"], 2 * kHourInSeconds);
}

TEST(Hang, HoldsAGangsNodesAndWritesNoCheckpointUntilDetection) {
  const Play run = with_one_fault(
      "workloads:\n" +
      job("j", "runtime: 300h, retries: 1, checkpoint: {every: 1m, restore: 7m}", 2, "cpu: 1"));
  const double rework = std::fmod(time_of_fault(run), 60) + 1200;
  EXPECT_NEAR(run["timeSpent.rework"], rework, 1e-3);
  EXPECT_NEAR(run["turnaround.mean"], 300 * kHourInSeconds + rework + 420, 1e-3);
  EXPECT_NEAR(run["cost.lost"], 2 * rework / kHourInSeconds, 1e-6);
  EXPECT_EQ(run["queued.max"], 0);
  EXPECT_EQ(run["pods.nodeFailed"], 1);
  EXPECT_EQ(run["pods.interrupted"], 0);
  EXPECT_THAT(run.events("attemptFailed", {"cause"}), ElementsAre("node-failed"));
}

// The job would have ended while the fault went unnoticed.
TEST(Hang, KeepsAJobFromFinishing) {
  const Play run = with_one_fault("workloads:\n" + job("j", "runtime: 300h", 2, "cpu: 1"), "400h");
  EXPECT_EQ(run["jobs.failedBy.nodeFailure"], 1);
  EXPECT_NEAR(run["makespan"], time_of_fault(run) + 400 * kHourInSeconds, 1e-3);
}

TEST(Hang, StopsOnlyTheIndependentPodThatIsOnTheNode) {
  const Play run = with_one_fault(one(
      "runtime: 300h, retries: 1, batch: {completions: 2, parallelism: 2, requests: {cpu: 1}}"));
  EXPECT_THAT(run.events("podReleased", {"time", "node"}), Contains("1080000 good-1"));
  EXPECT_NEAR(run["workLost"], time_of_fault(run) + 1200, 1e-3);
}

// The tasks stand still, so the delay adds its own length and nothing else.
TEST(Hang, PausesTheTasksOfASparkJob) {
  const auto turnaround = [](const std::string& detection) {
    const Play run(
        "drain: 99d\nnodePools:\n"
        "- {name: a, count: 1, allocatable: {cpu: 1, memory: 2Gi}, labels: {for: driver}}\n"
        "- {name: b, count: 2, allocatable: {cpu: 1, memory: 2Gi}, provisionDelay: 0s}\n"
        "- {name: c, count: 1, allocatable: {cpu: 1, memory: 2Gi}, failures: {mtbf: 40h, repair: "
        "999d, detection: " +
        detection +
        "}}\nevents: [{at: 1m, lose: {node: b-1, for: 0s}}]\n"
        "overlays: [{match: {role: driver}, nodeSelector: {for: driver}}]\n" +
        one("runtime: 600h, spark: {conf: {spark.executor.instances: 3}}"));
    EXPECT_EQ(run["pods.nodeFailed"], 1);
    return run["turnaround.mean"];
  };
  EXPECT_NEAR(turnaround("2h") - turnaround("0s"), 2 * kHourInSeconds, 1e-3);
}

// A Volcano Job tells a failed pod from a deleted one.
TEST(NodeFailure, IsAFailedPodToItsOperator) {
  const auto attempts = [](const std::string& event) {
    return with_one_fault("overlays: [{runtime: 300h}]\n" +
                          object("batch.volcano.sh/v1alpha1 Job",
                                 "policies: [{event: " + event +
                                     ", action: AbortJob}], tasks: [{name: w, replicas: 2, "
                                     "template: " +
                                     pod("cpu: 1") + "}]"));
  };
  EXPECT_EQ(attempts("PodFailed")["jobs.failedBy.nodeFailure"], 1);
  EXPECT_EQ(attempts("TaskCompleted")["jobs.succeeded"], 1);
}

}  // namespace
}  // namespace muster::test
