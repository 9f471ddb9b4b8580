#include "models/scenario/unmodelled.hpp"
#include "tests/support/gangs.hpp"

namespace muster::test {
namespace {

std::string kube_group(const std::string& policy, const std::string& more = "") {
  return object("scheduling.k8s.io/v1alpha2", "PodGroup", "g",
                "spec: {schedulingPolicy: {" + policy + "}, " + more + "}");
}

// Independent pods of one CPU that name the PodGroup g.
std::string members(const std::string& name, int count) {
  return fmt::format(
      "name: {}, batch: {{completions: {}, requests: {{cpu: 1}}, template: {{schedulingGroup: "
      "{{podGroupName: g}}}}}}",
      name, count);
}

std::int64_t bound_at_zero(const Play& run) {
  return std::ranges::count(run.events("podBound", {"time"}), "0");
}

TEST(KubeGang, BindsNoPodUnlessMinCountFit) {
  EXPECT_EQ(bound_at_zero(
                Play(under("kube", 3, 1, {members("a", 4)}) + kube_group("gang: {minCount: 4}"))),
            0);
}

TEST(KubeGang, BindsAllThatFitOnceMinCountDo) {
  const Play run(under("kube", 3, 1, {members("a", 4)}) + kube_group("gang: {minCount: 2}"));
  EXPECT_EQ(bound_at_zero(run), 3);
}

TEST(KubeGang, SchedulesABasicGroupPodByPod) {
  const Play run(under("kube", 3, 1, {members("a", 4)}) + kube_group("basic: {}"));
  EXPECT_THAT(run.events("podBound", {"time"}), ElementsAre("0", "0", "0", "100"));
}

TEST(KubeGang, KeepsPodsOutOfTheQueueUntilTheirGroupAndMinCountExist) {
  EXPECT_EQ(Play(under("kube", 9, 1, {members("a", 2)})).main_reason("a"),
            "its PodGroup does not exist");
  EXPECT_EQ(Play(under("kube", 9, 1, {members("a", 2)}) + kube_group("gang: {minCount: 3}"))
                .main_reason("a"),
            "fewer pods exist than minMember");
}

std::string beta_group(const std::string& more) {
  return object("scheduling.k8s.io/v1beta1", "PodGroup", "g",
                "spec: {schedulingPolicy: {gang: {minCount: 3}}, " + more + "}");
}

TEST(KubeGang, ReadsTheGroupsOfKubernetes137) {
  const std::string group = beta_group("disruptionMode: {single: {}}, priority: 0");
  EXPECT_EQ(bound_at_zero(Play(under("kube", 2, 1, {members("a", 3)}) + group)), 0);
  const Play fits(under("kube", 3, 1, {members("a", 3)}) + group);
  EXPECT_EQ(bound_at_zero(fits), 3);
  EXPECT_THAT(fits.warnings(), ElementsAre(HasSubstr("has no pricePerHour")));
}

TEST(KubeGang, TriesNoPodWhosePriorityIsNotItsGroups) {
  const std::string high = "priorityClassName: high";
  const auto run = [](const std::string& of_pods, const std::string& of_group) {
    return Play(under("kube", 3, 1, {members("a", 3) + of_pods}) + beta_group(of_group));
  };
  EXPECT_EQ(bound_at_zero(run(", " + high, high)), 3);
  EXPECT_EQ(bound_at_zero(run("", high)), 0);
  EXPECT_THAT(run(", " + high, "").main_reason("a"),
              testing::HasSubstr("differ from their PodGroup"));
}

TEST(KubeGang, WithholdsTheVerdictOnFieldsThatAreNotModelled) {
  const auto unmodelled = [](const std::string& field) {
    const Scenario scenario =
        scenario_of(under("kube", 3, 1, {members("a", 3)}) + beta_group(field));
    return unmodelled_for(scenario.workloads.at(0), scenario).size();
  };
  EXPECT_EQ(unmodelled("workloadRef: {workloadName: w, templateName: t}"), 0U);
  for (const char* field :
       {"disruptionMode: {all: {}}", "schedulingConstraints: {topology: [{key: rack}]}",
        "parentCompositePodGroupName: all", "resourceClaims: [{name: c}]",
        "preemptionPolicy: Never"})
    EXPECT_EQ(unmodelled(field), 1U) << field;
}

TEST(KubeGang, HoldsNothingForAGangThatDoesNotFit) {
  const Play run(
      under("kube-gang", 10, 1,
            {job("first", 1, 1), job("wide", 10, 1, "start: 1s"), job("late", 9, 1, "start: 2s")}));
  EXPECT_THAT(start_times(run), ElementsAre("0 first-1", "2 late-1", "102 wide-1"));
}

TEST(KubeGang, OrdersGangsAndSinglePodsInOneQueue) {
  const std::string single = "batch: {requests: {cpu: 2}}";
  const Play run(under("kube-gang", 1, 2,
                       {job("a", 2, 1, "priorityClassName: high"), job("old", 2, 1, "start: 1s"),
                        "name: pod, start: 2s, " + single, job("new", 2, 1, "start: 3s"),
                        "name: vip, start: 4s, priorityClassName: mid, " + single}));
  EXPECT_THAT(run.events("attemptStarted", {"job"}),
              ElementsAre("a-1", "vip-1", "old-1", "pod-1", "new-1"));
}

TEST(KubeGang, PassesOverAPodThatFitsNowhere) {
  const Play run(under("kube-gang", 1, 4,
                       {"name: a, gang: {minMember: 2, roles: [{name: huge, requests: {cpu: 9}}, "
                        "{name: w, replicas: 2, requests: {cpu: 1}}]}"}));
  EXPECT_EQ(bound_at_zero(run), 2);
  EXPECT_EQ(run["jobs.succeeded"], 1);
}

// The small pod takes the emptier, larger node, which is the only one for the large pod.
TEST(KubeGang, IsGreedyAndCanMissAPlacementThatExists) {
  const std::string text = under("kube-gang", 1, 1,
                                 {"name: a, gang: {roles: [{name: small, requests: {cpu: 1}}, "
                                  "{name: large, requests: {cpu: 4}}]}"});
  const std::string pools =
      "nodePools=[{name: s, count: 1, allocatable: {cpu: 1}}, {name: l, count: 1, allocatable: "
      "{cpu: 4}}]";
  EXPECT_EQ(Play(text, {pools})["jobs.succeeded"], 0);
  EXPECT_EQ(Play(text, {pools, "scheduler=fifo"})["jobs.succeeded"], 1);
}

TEST(KubeGang, CountsBoundPodsTowardsMinCount) {
  const Play run(under(
      "kube-gang", 3, 1,
      {job("other", 1, 1, "runtime: 50s"),
       "name: a, gang: {minMember: 2, roles: [{name: w, replicas: 3, requests: {cpu: 1}}]}"}));
  EXPECT_THAT(run.events("podBound", {"time", "job"}),
              ElementsAre("0 other-1", "0 a-1", "0 a-1", "50 a-1"));
}

TEST(KubeGang, WaitsWholeOnNominatedNodesWhileVictimsLeave) {
  const Play run(under("kube-gang", 2, 1,
                       {job("low", 1, 1), job("vip", 2, 1, "start: 9s, priorityClassName: high"),
                        job("late", 1, 1, "start: 10s")}),
                 {"timing={podShutdown: 20s}"});
  EXPECT_THAT(run.events("podBound", {"time", "job"}),
              ElementsAre("0 low-1", "29 vip-1", "29 vip-1", "129 late-1"));
  EXPECT_EQ(run["pods.preemptedInVain"], 0);
}

TEST(KubeGang, PreemptsPodByPodEvenForAGangThatCannotStart) {
  const Play run(under(
      "kube-gang", 2, 1,
      {job("peer", 1, 1, "priorityClassName: high, runtime: 1h"), job("low", 1, 1, "retries: 0"),
       job("vip", 2, 1, "start: 9s, priorityClassName: high")}));
  EXPECT_THAT(run.events("podLost", {"time", "job"}), ElementsAre("9 low-1"));
  EXPECT_EQ(run.of("low", "pods.preemptedInVain"), 1);
  EXPECT_EQ(run.of("vip", "wait.max"), 3591);
}

TEST(KubeGang, CannotHoldRoomForExecutors) {
  const Play run(under("kube-gang", 1, 3,
                       {spark_job("a", 1, "arrivals: {at: [0s, 0s]}", "minResources: auto")}));
  EXPECT_EQ(run["deadlocks"], 1);
  EXPECT_THAT(run.warnings(), Contains(HasSubstr("no such field")));
}

TEST(KubeGang, WarnsOfWhatOtherGatesWouldRead) {
  const Play run(
      under("kube", 1, 1, {members("a", 1)}) +
      kube_group("gang: {minCount: 1}",
                 "disruptionMode: PodGroup, schedulingConstraints: {topology: [{key: rack}]}"));
  EXPECT_THAT(run.warnings(),
              testing::IsSupersetOf({HasSubstr("disruptionMode is not modelled"),
                                     HasSubstr("schedulingConstraints is not modelled")}));
}

}  // namespace
}  // namespace muster::test
