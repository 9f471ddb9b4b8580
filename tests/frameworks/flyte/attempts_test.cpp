#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/play.hpp"

namespace muster::test {
namespace {

using testing::ElementsAre;

// The node has room for two tasks of one CPU.
Play flyte_run(const std::string& runtime, const std::string& task, const std::string& more = "") {
  return Play(fmt::format(R"(
nodePools: [{{name: n, count: 1, provisionDelay: 0s, allocatable: {{cpu: 2, memory: 8Gi}}}}]
workloads: [{{name: w, runtime: {}, flyte: {{requests: {{cpu: 1}}, {}}}}}]
{})",
                          runtime, task, more));
}

Texts endings(const Play& run) { return run.events("jobEnded", {"time", "result"}); }

TEST(FlyteTimeouts, StartAgainWithEachAttemptUntilTwiceTheTimeout) {
  const std::string loss = "{at: 30m, lose: {pool: n, for: 0s}}";
  EXPECT_THAT(endings(flyte_run("45m", "timeout: 1h", "events: [" + loss + "]")),
              ElementsAre("4500 succeeded"));
  // The fourth attempt begins at minute 90, and would end at 135.
  EXPECT_THAT(endings(flyte_run("45m", "timeout: 1h",
                                "events: [" + loss + ", {at: 60m, lose: {pool: n, for: 0s}}, " +
                                    "{at: 90m, lose: {pool: n, for: 0s}}]")),
              ElementsAre("7200 timed-out"));
}

TEST(FlyteTimeouts, SpendTheTasksRetriesAndNotTheSystems) {
  // The node is away until minute 70, so the first attempt waits, and the second is in time.
  const std::string away = "events: [{at: 0s, lose: {pool: n, for: 70m}}]";
  EXPECT_THAT(endings(flyte_run("45m", "timeout: 1h", away)), ElementsAre("3600 timed-out"));
  const Play retried = flyte_run("45m", "timeout: 1h, retries: 1", away);
  EXPECT_THAT(retried.events("attemptFailed", {"time", "cause"}), ElementsAre("3600 timeout"));
  EXPECT_THAT(endings(retried), ElementsAre("6900 succeeded"));
}

TEST(FlyteTimeouts, DefaultToThePlatformsDeadlines) {
  const auto with = [](const std::string& deadlines) {
    return endings(flyte_run(
        "3h", "retries: 2",
        "flyteConfig: {propeller: {node-config: {default-deadlines: {" + deadlines + "}}}}"));
  };
  EXPECT_THAT(with("node-execution-deadline: 10m"), ElementsAre("1800 timed-out"));
  EXPECT_THAT(with("node-active-deadline: 10m"), ElementsAre("600 timed-out"));
  EXPECT_THAT(with("node-active-deadline: 0s"), ElementsAre("10800 succeeded"));
}

TEST(FlyteTimeouts, AreForEachPodOfAMapTask) {
  EXPECT_THAT(endings(flyte_run("45m", "timeout: 1h, map_task: {size: 8, concurrency: 2}")),
              ElementsAre("10800 succeeded"));
  // The third pod waits until minute 45, and is cut short at 60. Its retry takes 45 more.
  EXPECT_THAT(endings(flyte_run("45m", "timeout: 1h, map_task: {size: 3}")),
              ElementsAre("3600 timed-out"));
  EXPECT_THAT(endings(flyte_run("45m", "timeout: 1h, retries: 1, map_task: {size: 3}")),
              ElementsAre("6300 succeeded"));
}

TEST(FlyteQuotas, FailARefusedTaskThatWouldFillThem) {
  const auto two_tasks_under = [](const std::string& cpus) {
    return Play(R"(
nodePools: [{name: n, count: 1, allocatable: {cpu: 8, memory: 8Gi}}]
workloads: [{name: w, count: 2, runtime: 1m, flyte: {requests: {cpu: 2}}}]
---
{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {limits.cpu: )" +
                cpus + "}}}");
  };
  EXPECT_THAT(endings(two_tasks_under("3")), ElementsAre("60 succeeded", "120 succeeded"));
  EXPECT_THAT(endings(two_tasks_under("2")), ElementsAre("0 failed", "60 succeeded"));
  const Play too_large = two_tasks_under("1");
  EXPECT_THAT(endings(too_large), ElementsAre("0 failed", "0 failed"));
  EXPECT_THAT(too_large.warnings(),
              testing::Contains(testing::HasSubstr("raise the quota above 2")));
}

TEST(FlyteRay, AFailedTasksClusterIsDeletedAtOnce) {
  const Play run(R"(
nodePools:
- {name: a, count: 1, allocatable: {cpu: 2, memory: 8Gi}}
- {name: b, count: 1, allocatable: {cpu: 1500m, memory: 8Gi}, labels: {b: y}}
events: [{at: 10m, lose: {pool: a}}]
overlays: [{match: {role: worker}, nodeSelector: {b: y}}]
workloads:
- {name: w, runtime: 1h, retries: 0, flyte: {type: ray, requests: {cpu: 1},
   task_config: {worker_node_config: [{group_name: g, replicas: 1}]}}})");
  EXPECT_THAT(endings(run), ElementsAre("600 failed"));
  EXPECT_THAT(run.events("podReleased", {"time"}), testing::Each("600"));
}

}  // namespace
}  // namespace muster::test
