// `fifo` behind a ResourceQuota.

#include <gmock/gmock.h>

#include "analysis/explain/explanation.hpp"
#include "tests/support/play.hpp"

namespace muster::test {
namespace {

using testing::ElementsAre;

// One node, and a quota on the namespace `capped`.
std::string behind_quota(int cpus, const std::string& hard, const Texts& workloads) {
  std::string text = "scheduler: fifo\nnodePools: [{name: p, count: 1, allocatable: {cpu: " +
                     std::to_string(cpus) + ", memory: 64Gi}}]\nworkloads:";
  for (const std::string& each : workloads) text += "\n- {runtime: 100s, retries: 3, " + each + "}";
  return text +
         "\n---\n{kind: ResourceQuota, metadata: {name: q, namespace: capped}, spec: {hard: {" +
         hard + "}}}";
}

Texts starts_of(const Play& run) { return run.events("attemptStarted", {"time", "job"}); }

TEST(FifoBehindAQuota, LetsARetryTakeItsQuotaBackFromLaterJobs) {
  // The node is away from 10 s to 20 s, and then takes one job at a time.
  const Play run(
      behind_quota(8, "requests.cpu: 20",
                   {"name: a, namespace: capped, count: 4, " + gang(2, "cpu: 4"),
                    "name: b, start: 5s, " + gang(1, "cpu: 1")}),
      {"nodePools.p.provisionDelay=0s", "events=[{at: 10s, lose: {pool: p, for: 10s}}]"});
  EXPECT_THAT(starts_of(run),
              ElementsAre("0 a-1", "20 a-1", "120 a-2", "220 a-3", "320 a-4", "420 b-1"));
}

TEST(FifoBehindAQuota, DoesNotLetPartsOfTwoGangsHoldIt) {
  // Four of small's pods fit beside first. Big needs the whole quota.
  const Play run(behind_quota(32, "requests.cpu: 12",
                              {"name: first, namespace: capped, " + gang(1, "cpu: 8"),
                               "name: big, namespace: capped, start: 1s, " + gang(2, "cpu: 6"),
                               "name: small, namespace: capped, start: 2s, " + gang(8, "cpu: 1")}));
  EXPECT_THAT(starts_of(run), ElementsAre("0 first-1", "100 big-1", "200 small-1"));
  EXPECT_EQ(run.main_reason("small"), "a ResourceQuota refuses its pods");
}

TEST(FifoBehindAQuota, GivesAnElasticGangThePodsThatItCanPlace) {
  // Beside first there is quota for the pod of elastic that no node takes, and then for late's.
  // With one of its two pods, elastic takes 200 s.
  const Play run(behind_quota(
      32, "requests.cpu: 10",
      {"name: first, namespace: capped, " + gang(1, "cpu: 4"),
       "name: elastic, namespace: capped, start: 1s, gang: {minMember: 1, roles: [{name: a, "
       "requests: {cpu: 1}, nodeSelector: {no: such}}, {name: b, requests: {cpu: 8}}]}",
       "name: late, namespace: capped, start: 2s, " + gang(1, "cpu: 4")}));
  EXPECT_THAT(starts_of(run), ElementsAre("0 first-1", "100 elastic-1", "300 late-1"));
}

TEST(FifoBehindAQuota, KeepsNoOtherNamespaceWaiting) {
  const Play run(behind_quota(32, "pods: 3",
                              {"name: a, namespace: capped, count: 2, " + gang(2, "cpu: 1"),
                               "name: b, start: 5s, " + gang(1, "cpu: 1")}));
  EXPECT_THAT(starts_of(run), ElementsAre("0 a-1", "5 b-1", "100 a-2"));
}

TEST(FifoBehindAQuota, PassesOverAJobThatItCouldNeverHold) {
  const Play run(behind_quota(32, "pods: 3",
                              {"name: huge, namespace: capped, " + gang(4, "cpu: 1"),
                               "name: a, namespace: capped, start: 5s, " + gang(3, "cpu: 1")}));
  EXPECT_THAT(starts_of(run), ElementsAre("5 a-1"));
  EXPECT_THAT(run.events("jobEnded", {"job", "result"}),
              ElementsAre("a-1 succeeded", "huge-1 unfinished"));
}

TEST(FifoBehindAQuota, PassesOverAJobThatDoesNotFitBesidePodsThatStay) {
  const Play run(
      behind_quota(32, "pods: 3",
                   {"name: large, namespace: capped, " + gang(3, "cpu: 1"),
                    "name: a, namespace: capped, start: 5s, " + gang(2, "cpu: 1")}) +
      "\n---\n{kind: Pod, metadata: {name: web, namespace: capped}, spec: {nodeName: p-1, "
      "containers: [{name: c}]}, status: {phase: Running}}");
  EXPECT_THAT(starts_of(run), ElementsAre("5 a-1"));
}

TEST(FifoBehindAQuota, NeverTakesADriverThatCameLastForAnIdleExecutor) {
  // Only the executors fit beside first. Spark gives two of them back in its second stage.
  const Play run(behind_quota(
      32, "requests.cpu: 8",
      {"name: first, namespace: capped, " + gang(1, "cpu: 5"),
       "name: etl, namespace: capped, start: 1s, spark: {stages: [{executors: 3}, {executors: 1}], "
       "conf: {spark.driver.cores: 4, spark.executor.instances: 3, "
       "spark.dynamicAllocation.enabled: "
       "true, spark.dynamicAllocation.executorIdleTimeout: 2s, "
       "spark.dynamicAllocation.shuffleTracking.timeout: 0}}"}));
  EXPECT_THAT(run.events("jobEnded", {"time", "result"}),
              ElementsAre("100 succeeded", "200 succeeded"));
}

TEST(ExplainBehindAQuota, CountsOnTheQuotaOfPodsThatAreLeaving) {
  // From 100 s to 120 s the executor of a job that has ended holds one of the two places.
  const Scenario scenario = scenario_of(
      behind_quota(32, "pods: 2",
                   {"name: etl, namespace: capped, spark: {conf: {spark.executor.instances: 1}}",
                    "name: next, namespace: capped, start: 1h, " + gang(2, "cpu: 1")}),
      {"timing={podShutdown: 20s}"});
  EXPECT_EQ(explain(scenario, {.job = "next", .at = 110 * kSecond}).verdict.kind,
            Verdict::Kind::kFitsNow);
}

}  // namespace
}  // namespace muster::test
