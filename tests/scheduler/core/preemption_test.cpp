// One scheduler's preemption among the pods of another.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/play.hpp"
#include "tests/support/random_scenario.hpp"

namespace muster::test {
namespace {

// Two of low's five pods fit on each node, and the fifth waits for any room. High needs both pods
// of one node to go.
std::string high_after_low(const std::string& low, const std::string& high, int shutdown) {
  return fmt::format(R"(
timing: {{podShutdown: {}s}}
nodePools: [{{name: p, count: 2, allocatable: {{cpu: 8, memory: 32Gi}}}}]
workloads:
- name: low
  runtime: 10m
  gang: {{minMember: 1, roles: [{{name: w, replicas: 5, requests: {{cpu: 3}}, schedulerName: {}}}]}}
- {{name: high, start: 1m, runtime: 10m, priorityClassName: high, {}}})",
                     shutdown, low, gang(1, "cpu: 6", "schedulerName: " + high)) +
         priority_classes();
}

TEST(PreemptionBetweenSchedulers, GivesThePreemptorTheRoomOfItsVictims) {
  for (const char* high : {"kube", "coscheduling", "kube-gang"}) {
    for (const std::string& low : scheduler_names()) {
      for (const int shutdown : {0, 5}) {
        SCOPED_TRACE(fmt::format("{} preempts {} in {}s", high, low, shutdown));
        const Play run(high_after_low(low, high, shutdown));
        EXPECT_EQ(run.of("high", "wait.max"), shutdown);
        EXPECT_EQ(run["pods.preempted"], 2);
        EXPECT_EQ(run["jobs.succeeded"], 2);
      }
    }
  }
}

TEST(PreemptionBetweenSchedulers, IsNotDoneByVolcanoYuniKornOrFifo) {
  for (const char* high : {"volcano", "yunikorn", "fifo"}) {
    for (const std::string& low : scheduler_names()) {
      SCOPED_TRACE(fmt::format("{} beside {}", high, low));
      const Play run(high_after_low(low, high, 0));
      EXPECT_EQ(run["pods.preempted"], 0);
      EXPECT_EQ(run["jobs.succeeded"], 2);
    }
  }
}

TEST(PreemptionForAGang, EndsItsTurnThoughItsPodsMindEachOther) {
  // Both nodes are full. Each of high's pods may have to wait 20 s for a victim of its own.
  for (const std::string scheduler : {"coscheduling", "kube-gang"}) {
    const Play run(R"(
timing: {podShutdown: 20s}
nodePools: [{name: p, count: 2, allocatable: {cpu: 16}}]
workloads:
- {name: low, count: 4, runtime: 5m, retries: 9, gang: {roles: [{name: w, requests: {cpu: 7}}]}}
- name: high
  start: 1m
  runtime: 1m
  priorityClassName: high
  gang:
    roles:
    - {name: a, labels: {app: x}, requests: {cpu: 7}}
    - name: b
      labels: {app: x}
      requests: {cpu: 4}
      template: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
        {labelSelector: {matchLabels: {app: x}}, topologyKey: kubernetes.io/hostname}]}}})" +
                       priority_classes(),
                   {"scheduler=" + scheduler});
    EXPECT_EQ(run["jobs.succeeded"], 5) << scheduler;
    EXPECT_LE(run.of("high", "wait.max"), 40) << scheduler;
  }
}

TEST(PreemptionForAGang, DoesNotEvictAVictimsReplacementInTheSameInstant) {
  // At 1m high takes both nodes, of which one is free at once and the other after 20 s. YuniKorn
  // fills the first again. Pod affinity makes every binding wake the gang.
  for (const std::string scheduler : {"coscheduling", "kube-gang"}) {
    const Play run(R"(
timing: {podShutdown: 20s}
nodePools: [{name: p, count: 2, allocatable: {cpu: 8}}]
workloads:
- {name: slow, runtime: 5m, retries: 9, gang: {roles: [{name: w, requests: {cpu: 8}}]}}
- name: quick
  runtime: 5m
  retries: 1000000
  gang: {roles: [{name: w, requests: {cpu: 8}, schedulerName: yunikorn, template: {terminationGracePeriodSeconds: 0}}]}
- name: high
  start: 1m
  runtime: 1m
  priorityClassName: high
  gang: {roles: [{name: w, replicas: 2, requests: {cpu: 8}}]}
- name: sociable
  start: 1h
  runtime: 1m
  gang: {roles: [{name: w, labels: {app: x}, template: {affinity: {podAffinity: {
    requiredDuringSchedulingIgnoredDuringExecution: [
      {labelSelector: {matchLabels: {app: x}}, topologyKey: kubernetes.io/hostname}]}}}}]})" +
                       priority_classes(),
                   {"scheduler=" + scheduler});
    EXPECT_EQ(run.of("high", "wait.max"), 20) << scheduler;
    EXPECT_EQ(run["jobs.succeeded"], 4) << scheduler;
  }
}

TEST(TwoSchedulersInOneJob, ExecutorsGoSinglyToAKubeSchedulerThatHasCoscheduling) {
  const Play run(R"(
scheduler: volcano
nodePools: [{name: p, count: 1, allocatable: {cpu: 8, memory: 32Gi}}]
workloads: [{name: a, runtime: 1m, spark: {conf: {spark.kubernetes.executor.scheduler.name: kube}}}]
---
{apiVersion: scheduling.x-k8s.io/v1alpha1, kind: PodGroup, metadata: {name: g}, spec: {minMember: 1}})");
  EXPECT_EQ(run["jobs.succeeded"], 1);
}

TEST(EndlessInstant, NamesTheJobTheNodeAndTheTaint) {
  const std::string scenario =
      "nodePools: [{name: p, count: 1, allocatable: {cpu: 8}, taints: [{key: k, effect: "
      "NoExecute}]}]\nworkloads: [{name: a, runtime: 1m, retries: 1000000, " +
      gang(1, "cpu: 1",
           "tolerations: [{operator: Exists, effect: NoExecute, tolerationSeconds: 0}]") +
      "}]";
  EXPECT_THAT(
      [&] { Play{scenario}; },
      testing::ThrowsMessage<InputError>(testing::AllOf(
          testing::HasSubstr("s.yaml:2: at 0s, pods of the job a-1 are bound and evicted from p-1"),
          testing::ContainsRegex("NoExecute taint .k. for 0 seconds"))));
}

}  // namespace
}  // namespace muster::test
