#include <gmock/gmock.h>

#include <set>

#include "tests/support/play.hpp"

namespace muster::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::string two_pools(const std::string& first, const std::string& second, const std::string& pod) {
  return "nodePools:\n- {name: a, count: 1, " + first + "}\n- {name: b, count: 1, " + second +
         "}\nworkloads: [{name: j, runtime: 1h, " + gang(1, "cpu: 2, memory: 2Gi", pod) + "}]";
}

TEST(Kube, ChoosesTheNodeThatItsFiltersAndScoresFavour) {
  struct Case {
    const char* name;
    std::string pool_b;
    std::string pod;
    const char* node;
  };
  const std::string soft = "taints: [{key: k, effect: PreferNoSchedule}]";
  const std::string in_a = "{matchExpressions: [{key: z, operator: In, values: [a]}]}";
  for (const Case& each : std::vector<Case>{
           {"the emptier node wins", "", "", "b-1"},
           {"NoSchedule bars it", "taints: [{key: k, effect: NoSchedule}]", "", "a-1"},
           {"so does NoExecute", "taints: [{key: k, effect: NoExecute}]", "", "a-1"},
           {"PreferNoSchedule outweighs its room", soft, "", "a-1"},
           {"unless tolerated", soft, "tolerations: [{key: k, operator: Exists}]", "b-1"},
           {"and it is no bar", soft + ", labels: {z: b}", "nodeSelector: {z: b}", "b-1"},
           {"a preference outweighs room", "",
            "affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: "
            "1, preference: " +
                in_a + "}]}}",
            "a-1"},
           {"a requirement filters", "",
            "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
            "{nodeSelectorTerms: [" +
                in_a + "]}}}",
            "a-1"}}) {
    const Play run(two_pools("allocatable: {cpu: 4, memory: 4Gi}, labels: {z: a}",
                             "allocatable: {cpu: 16, memory: 16Gi}, " + each.pool_b, each.pod));
    EXPECT_THAT(run.events("podBound", {"node"}), ElementsAre(each.node)) << each.name;
  }
}

TEST(Kube, SpreadsTiesOverAllNodes) {
  const Play run(
      "horizon: 100m\nnodePools: [{name: n, count: 5, allocatable: {cpu: 4}}]\n"
      "workloads: [{name: j, arrivals: {every: 1m}, runtime: 1s, " +
      gang(1, "cpu: 1") + "}]");
  const Texts nodes = run.events("podBound", {"node"});
  EXPECT_EQ(std::set(nodes.begin(), nodes.end()).size(), 5);
}

std::string job_at(const std::string& name, const std::string& at, const std::string& priority,
                   int cpus) {
  return "\n- {name: " + name + ", arrivals: {at: [" + at +
         "]}, runtime: 1h, priorityClassName: " + priority + ", " +
         gang(1, "cpu: " + std::to_string(cpus)) + "}";
}

std::string on_nodes(int count, const std::string& jobs) {
  return "nodePools: [{name: n, count: " + std::to_string(count) +
         ", allocatable: {cpu: 8}}]\nworkloads:" + jobs + priority_classes();
}

TEST(Kube, ServesByPriorityAndLetsSmallPodsPass) {
  const Play run(on_nodes(1, job_at("first", "0s", "high", 6) + job_at("old", "1s", "low", 8) +
                                 job_at("vip", "2s", "polite", 8) +
                                 job_at("small", "3s", "low", 2)));
  EXPECT_THAT(run.events("podBound", {"time", "job"}),
              ElementsAre("0 first-1", "3 small-1", "3603 vip-1", "7203 old-1"));
  EXPECT_EQ(run["pods.preempted"], 0);
}

TEST(Kube, ReprievesTheOlderAndMoreImportantVictims) {
  const Play run(on_nodes(1, job_at("old", "0s", "low", 2) + job_at("young", "1m", "low", 2) +
                                 job_at("better", "2m", "mid", 4) +
                                 job_at("urgent", "10m", "high", 2)));
  EXPECT_THAT(run.events("podLost", {"pod", "cause", "preemptor", "workLost"}),
              ElementsAre("young-1-w-0 preempted urgent-1-w-0 540"));
}

TEST(Kube, PreemptsWhereTheHighestVictimIsLowest) {
  const Play run(on_nodes(2, job_at("one", "0s", "mid", 8) + job_at("two", "1s, 1s", "low", 4) +
                                 job_at("urgent", "10m", "high", 8)));
  EXPECT_THAT(run.events("podLost", {"job"}), ElementsAre("two-1", "two-2"));
}

TEST(Kube, EvictsNobodyWhenThatWouldNotMakeRoom) {
  const Play run(on_nodes(1, job_at("peer", "0s", "high", 4) + job_at("lesser", "0s", "low", 4) +
                                 job_at("urgent", "10m", "high", 6)));
  EXPECT_THAT(run.events("podLost", {}), IsEmpty());
}

TEST(Kube, KeepsTheNominatedRoomWhileVictimsShutDown) {
  // Four CPUs stand free while the victim leaves, but they are promised.
  const Play run("timing: {podShutdown: 5m}\n" +
                 on_nodes(1, job_at("victim", "0s", "low", 4) +
                                 job_at("urgent", "100s", "high", 8) +
                                 job_at("sneak", "110s", "mid", 4)));
  // The grace period of 30 s cuts the shutdown short.
  EXPECT_THAT(run.events("podBound", {"time", "job"}),
              ElementsAre("0 victim-1", "130 urgent-1", "3730 sneak-1"));
}

TEST(Kube, RetriesASpreadPodWhenTheEmptiestNodeIsLost) {
  const Play run(
      "events: [{at: 5m, lose: {pool: tiny}}]\nnodePools:\n- {name: big, count: 1, allocatable: "
      "{cpu: 8}}\n"
      "- {name: tiny, count: 1, allocatable: {cpu: 1}}\nworkloads: [{name: j, count: 2, runtime: "
      "1h, " +
      gang(1, "cpu: 2",
           "labels: {a: b}, topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: "
           "DoNotSchedule, "
           "topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {a: b}}}]") +
      "}]");
  EXPECT_THAT(run.events("podBound", {"time"}), ElementsAre("0", "300"));
}

TEST(Fifo, LetsNothingOvertakeAndBindsOnlyWholeGangs) {
  const Play run(
      "scheduler: fifo\nnodePools: [{name: n, count: 3, allocatable: {cpu: 1}}]\nworkloads:"
      "\n- {name: a, runtime: 100s, " +
      gang(2, "cpu: 1") +
      "}"
      "\n- {name: b, start: 1s, runtime: 100s, " +
      gang(3, "cpu: 1") +
      "}"
      "\n- {name: c, start: 2s, runtime: 10s, " +
      gang(1, "cpu: 1") + "}");
  EXPECT_THAT(run.events("podBound", {"time", "job"}),
              ElementsAre("0 a-1", "0 a-1", "100 b-1", "100 b-1", "100 b-1", "200 c-1"));
  EXPECT_EQ(run.outcome().waiting.at(2).at({Reason::kBehind}), 98 * kSecond);
}

TEST(Fifo, TakesASparkJobWholeAndSoCannotDeadlock) {
  const Play run(
      "scheduler: fifo\nnodePools: [{name: n, count: 1, allocatable: {cpu: 3, memory: 16Gi}}]\n"
      "workloads: [{name: s, count: 3, runtime: 10m, spark: {}}]");
  EXPECT_EQ(run["makespan"], 1800);
}

TEST(Fifo, PlacesTheLargestPodFirst) {
  const Play run(
      "scheduler: fifo\nnodePools:\n- {name: big, count: 1, allocatable: {cpu: 8}}\n- {name: "
      "small, count: 1, allocatable: {cpu: 2}}\n"
      "workloads: [{name: j, runtime: 1m, gang: {roles: [{name: m, requests: {cpu: 1}}, {name: w, "
      "requests: {cpu: 8}}]}}]");
  EXPECT_EQ(run["jobs.succeeded"], 1);
}

TEST(Schedulers, GiveAReasonToJobsThatWaitBehindLikeOnes) {
  const std::string scenario =
      on_nodes(1, job_at("a", "0s, 0s", "low", 8) + job_at("b", "1m", "low", 8));
  EXPECT_THAT(Play(scenario).main_reason("b"), testing::HasSubstr("not enough free cpu"));
  const Play run(scenario, {"scheduler=volcano"});
  EXPECT_LE(run.outcome().waiting.at(1).at({Reason::kCycle}), 2 * kSecond);
}

TEST(Schedulers, ShareNodesAndAreChosenByName) {
  const std::string scenario =
      "nodePools: [{name: n, count: 1, allocatable: {cpu: 4}}]\nworkloads:"
      "\n- {name: v, runtime: 100s, " +
      gang(1, "cpu: 3", "schedulerName: volcano") +
      "}"
      "\n- {name: k, runtime: 100s, " +
      gang(1, "cpu: 3") + "}";
  // kube-scheduler goes first, and its pod counts against Volcano's overcommit gate.
  EXPECT_THAT(Play(scenario).events("podBound", {"time", "job"}), ElementsAre("0 k-1", "101 v-1"));
  EXPECT_THAT(Play(scenario, {"schedulerOverride=fifo"}).events("podBound", {"time", "job"}),
              ElementsAre("0 v-1", "100 k-1"));
}

}  // namespace
}  // namespace muster::test
