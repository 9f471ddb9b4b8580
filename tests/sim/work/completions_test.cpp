#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/built.hpp"

namespace muster::test {
namespace {

using testing::ElementsAre;

std::string slots(int count) {
  return "nodePools: [{name: n, provisionDelay: 0s, count: " + std::to_string(count) +
         ", allocatable: {cpu: 1, memory: 2Gi}}]\n";
}

std::string losing_all_at(const Texts& times) {
  std::string events = "events: [";
  for (const std::string& time : times) events += "{at: " + time + ", lose: {for: 0s}}, ";
  return events + "]\n";
}

TEST(Batches, RunAsManyAtOnceAsParallelismAndRoomAllow) {
  const std::string batch =
      one("runtime: 10m, batch: {completions: 7, parallelism: 3, requests: {cpu: 1}}");
  for (const std::string scheduler : {"kube", "volcano", "fifo"}) {
    const Play run(slots(9) + batch, {"scheduler=" + scheduler});
    EXPECT_NEAR(run["makespan"], 1800, 1) << scheduler;
    EXPECT_EQ(run["pods.bound"], 7);
    EXPECT_EQ(run["jobs.succeeded"], 1);
    EXPECT_NEAR(Play(slots(2) + batch, {"scheduler=" + scheduler})["makespan"], 2400, 1)
        << scheduler;
  }
}

TEST(Batches, DrawARunTimeForEachPod) {
  // The longest of n exponential times has the mean 1 + 1/2 + ... + 1/n, and a deviation below 1.3.
  const Play run(slots(8) + one("arrivals: {every: 1d}, count: 200, runtime: {exponential: 1m}, "
                                "batch: {completions: 8, role: {requests: {cpu: 1}}}"));
  EXPECT_NEAR(run["turnaround.mean"] / 60, 2.718, 4 * 1.3 / std::sqrt(200));
}

TEST(Batches, GiveEachPodItsOwnRetries) {
  const std::string batch =
      slots(1) +
      one("runtime: 10m, retries: 1, batch: {completions: 2, parallelism: 1, requests: {cpu: 1}}");
  const Play one_each(losing_all_at({"4m", "20m"}) + batch);
  EXPECT_THAT(one_each.events("jobEnded", {"time", "result"}), ElementsAre("1800 succeeded"));
  EXPECT_EQ(one_each["workLost"], 600);
  EXPECT_THAT(Play(losing_all_at({"4m", "8m"}) + batch).events("jobEnded", {"time", "result"}),
              ElementsAre("480 failed"));
}

TEST(BatchJobs, ShareOneBackoffLimitAndWaitLongerUntilOneSucceeds) {
  const auto job = [](const std::string& more) {
    return slots(1) + losing_all_at({"4m", "20m"}) + "overlays: [{runtime: 10m}]\n" +
           object("batch/v1 Job", "completions: 2, template: " + pod("cpu: 1") + ", " + more);
  };
  EXPECT_THAT(Play(job("")).events("podBound", {"time"}), ElementsAre("0", "250", "850", "1210"));
  EXPECT_THAT(Play(job(""), {"events[1].at=8m"}).events("podBound", {"time"}),
              ElementsAre("0", "250", "500", "1100"));
  EXPECT_EQ(Play(job("backoffLimit: 1"))["jobs.failed"], 1);
  EXPECT_EQ(Play(job("backoffLimitPerIndex: 1"))["jobs.succeeded"], 1);
  EXPECT_EQ(Play(job("backoffLimit: 0, podFailurePolicy: {rules: [{action: Ignore, "
                     "onPodConditions: [{type: DisruptionTarget}]}]}"))["jobs.succeeded"],
            1);
}

TEST(BatchJobs, BackOffAsAWhole) {
  // Three failures make 40s for all three pods.
  const Play run(
      slots(3) + losing_all_at({"4m"}) + "overlays: [{runtime: 10m}]\n" +
      object("batch/v1 Job", "completions: 3, parallelism: 3, template: " + pod("cpu: 1")));
  EXPECT_THAT(run.events("podBound", {"time"}), ElementsAre("0", "0", "0", "280", "280", "280"));
}

TEST(MapTasks, FallBackPodByPodAndCanTolerateFailures) {
  const auto mapped = [](const std::string& config, const std::string& more) {
    return Play(
        "flyteConfig: {plugins: {k8s: {interruptible-node-selector: {spot: y}, "
        "non-interruptible-node-selector-requirement: {key: spot, operator: DoesNotExist}}}, "
        "propeller: {node-config: {" +
        config +
        "}}}\nevents: [{at: 4m, lose: {pool: spot, for: 0s}}]\n"
        "nodePools: [{name: base, count: 1, allocatable: {cpu: 1, memory: 2Gi}}, "
        "{name: spot, count: 1, provisionDelay: 0s, allocatable: {cpu: 1, memory: 2Gi}, labels: "
        "{spot: y}}]\n" +
        one("runtime: 10m, flyte: {interruptible: true, requests: {cpu: 1}, map_task: {size: 2, "
            "concurrency: 1, " +
            more + "}}"));
  };
  EXPECT_THAT(mapped("interruptible-failure-threshold: 1", "").events("podBound", {"pod", "node"}),
              ElementsAre("a-1-task-0 spot-1", "a-1-task-0 base-1", "a-1-task-1 spot-2"));
  const std::string no_retries =
      "max-node-retries-system-failures: 0, interruptible-failure-threshold: 0";
  EXPECT_EQ(mapped(no_retries, "")["jobs.failed"], 1);
  EXPECT_THAT(mapped(no_retries, "min_success_ratio: 0.5").events("jobEnded", {"time", "result"}),
              ElementsAre("840 succeeded"));
}

std::string diamond(const std::string& more, const std::string& of_left = "") {
  const std::string work = gang(1, "cpu: 1");
  return one(more + "workflow: {tasks: [{name: last, after: [left, right], runtime: 5m, " + work +
             "}, {name: first, runtime: 10m, " + work +
             "}, {name: left, after: [first], runtime: 20m, " + of_left + work +
             "}, {name: right, after: [first], runtime: 30m, " + work + "}]}");
}

TEST(WorkflowRuns, TakeTheirCriticalPath) {
  const Play run(slots(2) + diamond(""));
  EXPECT_EQ(run["workflows.a.turnaround.max"], 45 * 60);
  EXPECT_EQ(run["workflows.a.criticalPath.right"], 1);
  EXPECT_EQ(run["workflows.a.criticalPath.left"], 0);
  EXPECT_THAT(run.events("workflowEnded", {"criticalPath"}),
              ElementsAre(R"(["first","right","last"])"));
  // On one node the branches run in turn.
  EXPECT_EQ(Play(slots(1) + diamond(""))["makespan"], 65 * 60);
}

TEST(WorkflowRuns, SkipWhatFollowsAFailedTask) {
  const Play run(slots(2) + diamond("", "timeout: 1m, "));
  EXPECT_THAT(run.events("jobEnded", {"job", "result"}),
              ElementsAre("a-first-1 succeeded", "a-left-1 timed-out", "a-right-1 succeeded"));
  EXPECT_EQ(run["workflows.a.submitted"], 1);
  EXPECT_EQ(run["workflows.a.succeeded"], 0);
}

TEST(WorkflowRuns, HaveOneDeadlineAndOneLimitOnConcurrency) {
  const Play run(slots(9) + diamond("count: 2, maxConcurrent: 1, deadline: 80m, "));
  EXPECT_EQ(run["makespan"], 90 * 60);
  // Of the second run, `right` ends at minute 85 and `last` at 90.
  EXPECT_EQ(run["jobs.late"], 2);
}

TEST(WorkflowRuns, WaitWhileTheLimitOnConcurrencyHoldsThem) {
  const std::string two_runs = "count: 2, maxConcurrent: 1, ";
  const Play run(slots(9) + diamond(two_runs));
  EXPECT_EQ(run["wait.max"], 45 * 60);
  EXPECT_EQ(run["queued.max"], 45 * 60);
  const Play cut_off(slots(9) + diamond(two_runs) + "drain: 1m\n");
  EXPECT_EQ(cut_off["jobs.stuck"], 1);
}

// The first run times out at minute 20, as the second does while it is still held.
TEST(WorkflowRuns, TimeOutWhileHeldAndLeaveTheLimitAsItWas) {
  const Play run(slots(9) + diamond("arrivals: {at: [0s, 0s, 30m, 31m]}, maxConcurrent: 1, "
                                    "timeout: 20m, "));
  EXPECT_EQ(run["workflows.a.submitted"], 4);
  EXPECT_EQ(run["jobs.unfinished"], 0);
  // The fourth is held from minute 31 until the third times out at minute 50.
  EXPECT_THAT(run.events("attemptStarted", {"job", "time"}), testing::Contains("a-first-4 3000"));
}

TEST(DumpedJobs, KeepTheirPodsNamesOnARetry) {
  const auto member = [](const std::string& name, const std::string& cpu) {
    return object(
        "v1 Pod",
        "schedulerName: volcano, containers: [{resources: {requests: {cpu: " + cpu + "}}}]",
        "name: " + name + ", annotations: {scheduling.k8s.io/group-name: g}");
  };
  const Play run(slots(1) + losing_all_at({"1m"}) + "overlays: [{runtime: 5m, retries: 1}]\n" +
                 object("scheduling.volcano.sh/v1beta1 PodGroup", "minMember: 2", "name: g") +
                 member("x", "200m") + member("y", "300m"));
  EXPECT_THAT(run.events("podBound", {"pod"}), ElementsAre("x", "y", "x", "y"));
}

}  // namespace
}  // namespace muster::test
