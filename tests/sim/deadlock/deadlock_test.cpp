#include <gmock/gmock.h>

#include "tests/support/play.hpp"

namespace muster::test {
namespace {

// Two of these drivers leave no room for an executor on a node of three CPUs.
std::string sparks(const std::string& name, const std::string& more = "") {
  return "\n- {name: " + name + ", count: 2, runtime: 10m, " + more +
         " spark: {conf: {spark.executor.cores: 2, spark.executor.instances: 1, "
         "spark.kubernetes.node.selector.for: " +
         name + "}}}";
}

std::string two_nodes(const std::string& workloads) {
  return "nodePools:\n- {name: x, count: 1, allocatable: {cpu: 3, memory: 16Gi}, labels: {for: a}}"
         "\n- {name: y, count: 1, allocatable: {cpu: 3, memory: 16Gi}, labels: {for: "
         "b}}\nworkloads:" +
         workloads;
}

TEST(Deadlock, NamesWhoHoldsWhatAndWaitsForWhat) {
  const Play run(two_nodes(sparks("a")));
  ASSERT_EQ(run.outcome().deadlocks.size(), 1);
  const Deadlock::Member& second = run.outcome().deadlocks[0].members.at(1);
  EXPECT_EQ(second.job, "a-2");
  EXPECT_EQ(second.holds.at(0).role, "driver");
  EXPECT_THAT(second.holds.at(0).nodes, testing::ElementsAre("x-1"));
  EXPECT_EQ(describe(second.waits_for.at(0).requests), "cpu 2, memory 1408Mi");
}

TEST(Deadlock, OnSeparateNodesCountsSeparately) {
  const Play run(two_nodes(sparks("a") + sparks("b")));
  EXPECT_EQ(run["deadlocks"], 2);
  EXPECT_EQ(run.of("b", "deadlocks"), 1);
}

TEST(Deadlock, IsFoundWhileOtherJobsStillRun) {
  const Play run("drain: 0s\nhorizon: 1m\n" +
                 two_nodes(sparks("a") + "\n- {name: long, runtime: 9h, " +
                           gang(1, "cpu: 1", "nodeSelector: {for: b}") + "}"));
  EXPECT_EQ(run["deadlocks"], 1);
}

TEST(Deadlock, IsNotAWaitForAJobThatWillFinish) {
  const Play run("drain: 0s\nhorizon: 1m\n" +
                     two_nodes("\n- {name: long, runtime: 9h, " +
                               gang(1, "cpu: 2", "nodeSelector: {for: a}") + "}" + sparks("a")),
                 {"nodePools.x.allocatable.cpu=4"});
  EXPECT_EQ(run["jobs.neverStarted"], 2);
  EXPECT_EQ(run["deadlocks"], 0);
}

TEST(Deadlock, IsNotJobsThatCouldNeverFit) {
  const Play run(two_nodes(sparks("a")), {R"(workloads.a.spark.conf["spark.executor.cores"]=3)"});
  EXPECT_EQ(run["jobs.unfinished"], 2);
  EXPECT_EQ(run["deadlocks"], 0);
}

TEST(Deadlock, CountsOnceThoughATimeoutBreaksIt) {
  const Play run(two_nodes(sparks("a", "timeout: 1h,")));
  EXPECT_THAT(run.events("deadlockFound", {"time"}), testing::ElementsAre("3600"));
}

TEST(Deadlock, CountsThoughAPreemptionBreaksIt) {
  const std::string urgent = "\n- {name: u, start: 5h, runtime: 1m, priorityClassName: high, " +
                             gang(1, "cpu: 2", "nodeSelector: {for: a}") + "}";
  const Play run(two_nodes(sparks("a") + urgent) + priority_classes());
  EXPECT_THAT(run.events("deadlockFound", {"time"}), testing::ElementsAre("18000"));
  EXPECT_EQ(run.of("a", "jobs.succeeded"), 1);
}

TEST(Deadlock, CanBeOverAQueuesShareOnAnEmptyCluster) {
  const Play run("scheduler: volcano\n" + two_nodes(sparks("a", "queue: q,")) +
                     queue("q", "capability: {cpu: 3}"),
                 {"nodePools.x.count=9"});
  ASSERT_EQ(run["deadlocks"], 1);
  EXPECT_EQ(run.outcome().deadlocks[0].members[0].why.reason, Reason::kQueueCapability);
}

TEST(Deadlock, TakesPartialGangsUnderKubeButNotUnderVolcano) {
  // Each gang needs both nodes, and takes first the one that the other needs last.
  const auto crossed = [](const std::string& name, const std::string& first,
                          const std::string& last) {
    return "\n- {name: " + name +
           ", runtime: 1m, gang: {roles: [{name: p, priorityClassName: polite, requests: {cpu: 3}, "
           "nodeSelector: {for: " +
           first + "}}, {name: q, requests: {cpu: 3}, nodeSelector: {for: " + last + "}}]}}";
  };
  const std::string scenario =
      two_nodes(crossed("g", "a", "b") + crossed("h", "b", "a")) + priority_classes();
  EXPECT_EQ(Play(scenario)["deadlocks"], 1);
  EXPECT_EQ(Play(scenario, {"scheduler=volcano"})["jobs.succeeded"], 2);
}

}  // namespace
}  // namespace muster::test
