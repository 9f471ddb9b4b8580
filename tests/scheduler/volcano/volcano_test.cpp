#include <gmock/gmock.h>

#include <algorithm>

#include "scheduler/volcano/config.hpp"
#include "scheduler/volcano/session/proportion.hpp"
#include "tests/support/play.hpp"

namespace muster::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// One node of this many CPUs.
std::string under_volcano(int cpus, const Texts& workloads) {
  std::string text = "scheduler: volcano\nnodePools: [{name: n, count: 1, allocatable: {cpu: " +
                     std::to_string(cpus) + ", memory: 64Gi}}]\nworkloads:";
  for (const std::string& each : workloads) text += "\n- {runtime: 100s, " + each + "}";
  return text + priority_classes();
}

Texts starts(const Play& run) { return run.events("attemptStarted", {"time", "job"}); }

TEST(Volcano, AdmitsInOneCycleAndBindsInTheNext) {
  const Play run(under_volcano(4, {"name: a, start: 10300ms, " + gang(2, "cpu: 1")}));
  EXPECT_THAT(run.events("groupAdmitted", {"time"}), ElementsAre("11"));
  EXPECT_THAT(starts(run), ElementsAre("12 a-1"));
}

TEST(Volcano, OrdersByPriorityThenSecondThenName) {
  const std::string whole = gang(1, "cpu: 4");
  const Play run(
      under_volcano(4, {"name: z, start: 1100ms, " + whole, "name: y, start: 1900ms, " + whole,
                        "name: a, start: 2s, " + whole,
                        "name: vip, start: 50s, priorityClassName: high, " + whole}));
  EXPECT_THAT(run.events("attemptStarted", {"job"}), ElementsAre("y-1", "vip-1", "z-1", "a-1"));
}

TEST(Volcano, LetsSmallJobsPassAGangThatIsRefusedAtTheGate) {
  const Play run(
      under_volcano(4, {"name: a, " + gang(2, "cpu: 1"), "name: b, start: 5s, " + gang(4, "cpu: 1"),
                        "name: c, start: 9s, " + gang(1, "cpu: 1")}));
  EXPECT_THAT(starts(run), ElementsAre("1 a-1", "10 c-1", "111 b-1"));
  // The queue has no capability, so its limit is the cluster's size.
  EXPECT_THAT(run.main_reason("b"), HasSubstr("overcommit the cluster's cpu"));
}

TEST(Volcano, OvercommitCountsAGangTwiceInTheCycleAfterItsBinding) {
  // The first gang is bound at 1 s, and is Inqueue until the cycle of 2 s closes. The gate allows
  // 12 CPUs, and in that cycle it counts 5 used, 5 admitted and 5 asked for.
  const Play run(under_volcano(
      10, {"name: a, " + gang(1, "cpu: 5"), "name: b, start: 1500ms, " + gang(1, "cpu: 5")}));
  EXPECT_THAT(run.events("groupAdmitted", {"time", "job"}), ElementsAre("0 a-1", "3 b-1"));
}

TEST(Volcano, AdmitsOnSumsAndThenBindsNothingOfAGangThatCannotFit) {
  // Twelve CPUs in all, but no node takes two pods.
  const Play run(under_volcano(6, {"name: a, " + gang(3, "cpu: 4")}), {"nodePools.n.count=2"});
  EXPECT_EQ(run.events("groupAdmitted", {}).size(), 1);
  EXPECT_EQ(run["pods.bound"], 0);
}

TEST(Volcano, SharesSurplusPodsByDominantShare) {
  const auto elastic = [](const char* cpus) {
    return std::string("gang: {minMember: 1, roles: [{name: w, replicas: 9, requests: {cpu: ") +
           cpus + "}}]}";
  };
  const Play run(under_volcano(12, {"name: a, " + elastic("1"), "name: b, " + elastic("2")}));
  const Texts bound = run.events("podBound", {"time", "job"});
  EXPECT_EQ(std::ranges::count(bound, "1 a-1"), 6);
  EXPECT_EQ(std::ranges::count(bound, "1 b-1"), 3);
}

TEST(Volcano, DividesAContendedClusterByQueueWeight) {
  const std::string jobs = "count: 8, " + gang(1, "cpu: 1");
  const Play run(
      under_volcano(8, {"name: a, queue: light, " + jobs, "name: b, queue: heavy, " + jobs}) +
      queue("light", "weight: 1") + queue("heavy", "weight: 3"));
  // The overcommit gate admits 9 of 9.6 CPUs: all of the first queue's, and one of the other's.
  EXPECT_EQ(std::ranges::count(run.events("groupAdmitted", {"time"}), "0"), 9);

  const std::string elastic =
      "gang: {minMember: 1, roles: [{name: w, replicas: 8, requests: {cpu: 1}}]}";
  const Play shared(
      under_volcano(8, {"name: a, queue: light, " + elastic, "name: b, queue: heavy, " + elastic}) +
      queue("light", "weight: 1") + queue("heavy", "weight: 3"));
  EXPECT_EQ(std::ranges::count(shared.events("podBound", {"time", "job"}), "1 a-1"), 2);
  EXPECT_EQ(std::ranges::count(shared.events("podBound", {"time", "job"}), "1 b-1"), 6);
}

TEST(Volcano, HoldsAQueueToItsCapabilityAndOutOfAnothersGuarantee) {
  const std::string jobs = "name: a, queue: q, count: 3, " + gang(1, "cpu: 2");
  const auto in_turn = ElementsAre("1 a-1", "1 a-2", "102 a-3");
  EXPECT_THAT(starts(Play(under_volcano(8, {jobs}) + queue("q", "capability: {cpu: 5}"))), in_turn);
  EXPECT_THAT(starts(Play(under_volcano(8, {jobs}) + queue("q", "") +
                          queue("idle", "guarantee: {resource: {cpu: 3}}"))),
              in_turn);
}

TEST(Volcano, IgnoresAJobWhoseQueueIsMissing) {
  const Play run("horizon: 1h\n" +
                 under_volcano(8, {"name: a, queue: nowhere, " + gang(1, "cpu: 1")}));
  EXPECT_EQ(run["jobs.unfinished"], 1);
  EXPECT_EQ(run.main_reason("a"), "its queue does not exist");
  EXPECT_THAT(run.warnings(), testing::Contains(HasSubstr("\"nowhere\"")));
}

TEST(Volcano, BackfillsPodsThatRequestNothingOntoAFullNode) {
  const Play run(
      under_volcano(4, {"name: a, " + gang(1, "cpu: 4"), "name: b, start: 5s, " + gang(2, "")}));
  EXPECT_THAT(starts(run), ElementsAre("1 a-1", "6 b-1"));
}

TEST(Volcano, KeepsARunningDriversReservationFromOtherJobs) {
  // The driver binds at 0 and runs at 30, when its two executors are created.
  const Play run("timing: {podStartup: 30s}\n" +
                 under_volcano(3, {"name: s, spark: {minResources: auto}",
                                   "name: t, start: 5s, " + gang(1, "cpu: 1")}));
  EXPECT_THAT(starts(run), ElementsAre("60 s-1", "191 t-1"));
}

TEST(Volcano, PreemptsWithinAQueueAndBindsOnceTheVictimsHaveGone) {
  const std::string elastic =
      "gang: {minMember: 1, roles: [{name: w, replicas: 4, requests: {cpu: 1}}]}";
  const Play run(
      "timing: {podShutdown: 5s}\n" +
      under_volcano(4, {"name: a, " + elastic,
                        "name: vip, start: 10s, priorityClassName: high, " + gang(2, "cpu: 1")}) +
      volcano_conf("enqueue, allocate, preempt",
                   {{"priority", "gang"}, {"predicates", "proportion"}}));
  EXPECT_THAT(run.events("podLost", {"time", "pod", "preemptor"}),
              ElementsAre("11 a-1-w-3 vip-1-w-0", "11 a-1-w-2 vip-1-w-1"));
  EXPECT_THAT(starts(run), ElementsAre("1 a-1", "16 vip-1"));
}

TEST(Volcano, UnderCapacityAQueueBorrowsAndGivesBackWhatItDoesNotDeserve) {
  const std::string elastic =
      "gang: {minMember: 1, roles: [{name: w, replicas: 8, requests: {cpu: 1}}]}";
  const auto evicted_for = [&](int pods) {
    return Play(under_volcano(8, {"name: a, queue: x, " + elastic,
                                  "name: b, queue: y, start: 10s, " + gang(pods, "cpu: 1")}) +
                queue("x", "deserved: {cpu: 5}") + queue("y", "deserved: {cpu: 3}") +
                volcano_conf("enqueue, allocate, reclaim",
                             {{"gang", "predicates", "capacity"}}))["pods.preempted"];
  };
  EXPECT_EQ(evicted_for(3), 3);
  EXPECT_EQ(evicted_for(4), 0);
}

TEST(Volcano, AnOverdueGangPassesTheGateAndHoldsNodes) {
  const Texts jobs = {"name: a, " + gang(1, "cpu: 2"), "name: big, start: 5s, " + gang(2, "cpu: 2"),
                      "name: c, start: 50s, " + gang(1, "cpu: 2")};
  const Play run(under_volcano(4, jobs) +
                 volcano_conf("enqueue, allocate", {{"sla, arguments: {sla-waiting-time: 20s}"},
                                                    {"gang", "predicates", "proportion"}}));
  EXPECT_THAT(run.events("groupAdmitted", {"time", "job"}), testing::Contains("25 big-1"));
  EXPECT_THAT(run.events("attemptStarted", {"job"}), ElementsAre("a-1", "big-1", "c-1"));
}

TEST(Volcano, WarnsByNameOfWhatItDoesNotModelAndTakesPathsIntoItsConfiguration) {
  const std::string scenario =
      "horizon: 1h" +
      volcano_conf("allocate, shuffle", {{"predicates", "numa-aware", "overcommit"}});
  EXPECT_THAT(scenario_of(scenario).notes.warnings(),
              ElementsAre("s.yaml:9: Volcano's action shuffle is not modelled",
                          "s.yaml:11: Volcano's plugin numa-aware is not modelled"));
  const Scenario changed = scenario_of(
      scenario,
      {R"(objects.ConfigMap.conf.data["volcano-scheduler.conf"].tiers[0].plugins.overcommit.arguments={overcommit-factor: 2})"});
  EXPECT_EQ(volcano::config_in(changed.settings).overcommit_factor, 2);
}

TEST(Proportion, LendsWhatAQueueCannotUse) {
  using volcano::Floats;
  const auto cpus = [](double count) { return Floats(Floats::Constant(1, count)); };
  std::vector<volcano::QueueAttr> claims = {
      {.weight = 2, .request = cpus(10), .guarantee = cpus(0), .limit = cpus(100)},
      {.weight = 1, .request = cpus(99), .guarantee = cpus(0), .limit = cpus(30)},
      {.weight = 1, .request = cpus(99), .guarantee = cpus(0), .limit = cpus(100)}};
  const std::vector<volcano::QueueAttr*> pointers = {claims.data(), &claims[1], &claims[2]};

  volcano::divide_by_weight(cpus(100), pointers);

  EXPECT_EQ(claims[0].deserved[0], 10);
  EXPECT_EQ(claims[1].deserved[0], 30);
  EXPECT_NEAR(claims[2].deserved[0], 60, volcano::kTolerance);
}

}  // namespace
}  // namespace muster::test
