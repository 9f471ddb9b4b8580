// The time queued, the goodput and the causes of failure.
#include <gtest/gtest.h>

#include "tests/support/files.hpp"
#include "tests/support/play.hpp"

namespace muster::test {
namespace {

const std::string kOneNodeOfFourCpus = "nodePools: [{name: p, count: 1, allocatable: {cpu: 4}}]\n";

// The low job runs for 10m, waits for the high one's 3h, and then takes its whole hour.
std::string preempted_after_ten_minutes(const std::string& settings) {
  return kOneNodeOfFourCpus + "workloads:\n- {name: low, runtime: 1h, " + settings +
         gang(1, "cpu: 4") +
         "}\n- {name: high, start: 10m, runtime: 3h, priorityClassName: high, " +
         gang(1, "cpu: 4") + "}\n" + priority_classes();
}

TEST(Queued, CountsTheTimeAfterAPreemptionWhichTheWaitDoesNot) {
  const Play run(preempted_after_ten_minutes("retries: 1, "));
  EXPECT_EQ(run.of("low", "wait.max"), 0);
  EXPECT_EQ(run.of("low", "queued.max"), 3 * 3600);
  EXPECT_EQ(run["queued.mean"], 1.5 * 3600);
  EXPECT_NEAR(run.of("low", "goodput"), 60.0 / 250, 1e-12);
  EXPECT_NEAR(run["goodput"], (60.0 + 180) / (250 + 180), 1e-12);
}

TEST(Queued, EndsWithTheWaitWhenAJobTimesOut) {
  const Play run(kOneNodeOfFourCpus +
                 "horizon: 30d\nworkloads: [{name: j, runtime: 1h, timeout: 10m, " +
                 gang(1, "cpu: 8") + "}]");
  EXPECT_EQ(run["wait.max"], 600);
  EXPECT_EQ(run["queued.max"], 600);
  EXPECT_EQ(run["jobs.failedBy.timeout"], 1);
  EXPECT_EQ(run["jobs.stuck"], 0);
}

TEST(Goodput, IsNothingForAJobThatFails) {
  const Play run(preempted_after_ten_minutes(""));
  EXPECT_EQ(run.of("low", "goodput"), 0);
  EXPECT_EQ(run["jobs.failedBy.preemption"], 1);
}

// The job of 3 GPUs keeps all of its hour, and that of 1 GPU needs 90 minutes for its one.
TEST(Goodput, WeighsJobsByTheirGpus) {
  const Play run(
      "nodePools: [{name: p, count: 1, allocatable: {cpu: 64, nvidia.com/gpu: 4}}]\nworkloads:\n"
      "- {name: a, runtime: 1h, " +
      gang(1, "cpu: 1, nvidia.com/gpu: 3") +
      "}\n- {name: b, runtime: 1h, checkpoint: {every: 30m, cost: 30m}, " +
      gang(1, "cpu: 60, nvidia.com/gpu: 1") + "}");
  EXPECT_NEAR(run["goodput"], (3.0 + 1) / (3 + 1.5), 1e-12);
}

// Four independent pods of an hour could run at once, and the node holds two.
TEST(Goodput, FallsForAJobThatRunsBelowItsFullSize) {
  const std::string batch =
      "workloads: [{name: j, runtime: 1h, batch: {completions: 4, requests: {cpu: 2}";
  EXPECT_EQ(Play(kOneNodeOfFourCpus + batch + "}}]")["goodput"], 0.5);
  EXPECT_EQ(Play(kOneNodeOfFourCpus + batch + ", parallelism: 2}}]")["goodput"], 1);
}

TEST(Goodput, CountsTheWorkOfAJobThatTheDrainCutsOff) {
  const Play run(kOneNodeOfFourCpus +
                 "horizon: 1h\ndrain: 1h\nworkloads: [{name: j, runtime: 9d, checkpoint: {every: "
                 "45m, cost: 15m}, " +
                 gang(1, "cpu: 4") + "}]");
  EXPECT_NEAR(run["goodput"], 0.75, 1e-9);
  EXPECT_EQ(run["jobs.stuck"], 0);
}

// The first job has done 10m of its hour when the second takes its node for 30m.
TEST(ReplayedJob, IsSubmittedAgainAfterAPreemptionUnlessItIsGivenRetries) {
  TempFolder folder;
  const std::string file = folder.write("t.csv", "at,for,cpu,rank\n0,3600,4,1\n600,1800,4,2\n");
  const std::string body =
      kOneNodeOfFourCpus + "workloads: [{name: t, trace: {file: " + file +
      ", format: csv, columns: {submit: at, runtime: for, cpu: cpu, priority: rank}}}]";
  const Play run(body);
  EXPECT_EQ(run["jobs.succeeded"], 2);
  EXPECT_EQ(run["queued.max"], 1800);
  EXPECT_EQ(run["turnaround.max"], 600 + 1800 + 3600);
  EXPECT_EQ(Play(body, {"workloads.t.retries=0"})["jobs.failedBy.preemption"], 1);
}

}  // namespace
}  // namespace muster::test
