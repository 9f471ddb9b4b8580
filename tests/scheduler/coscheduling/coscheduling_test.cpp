#include "tests/support/gangs.hpp"

namespace muster::test {
namespace {

const std::string kInGroup = "labels: {scheduling.x-k8s.io/pod-group: g}";

std::string plugin_group(const std::string& spec) {
  return object("scheduling.x-k8s.io/v1alpha1", "PodGroup", "g", "spec: {" + spec + "}");
}

std::string plugin_profile(const std::string& args, const std::string& name = "default-scheduler") {
  return "\n---\n{apiVersion: kubescheduler.config.k8s.io/v1, kind: KubeSchedulerConfiguration, "
         "profiles: [{schedulerName: " +
         name +
         ", plugins: {multiPoint: {enabled: [{name: Coscheduling}]}, queueSort: {enabled: [{name: "
         "Coscheduling}], disabled: [{name: '*'}]}}, "
         "pluginConfig: [{name: Coscheduling, args: {" +
         args + "}}]}]}";
}

// Independent pods of one CPU, which only a PodGroup ties together.
std::string replicas(const std::string& name, int count, const std::string& more) {
  return fmt::format("name: {}, batch: {{completions: {}, requests: {{cpu: 1}}}}, {}", name, count,
                     more);
}

// So many slots, of which one is taken for 1000s, and a gang that wants them all.
std::string nearly_fits(int pods, const std::string& more = "") {
  return under("coscheduling", pods, 1,
               {job("first", 1, 1, "runtime: 1000s"), job("wide", pods, 1, "start: 1s, " + more),
                job("late", 1, 1, "start: 2s, runtime: 5s")});
}

TEST(Coscheduling, BindsAllOfTheMinimumOrNone) {
  const Play run(under("coscheduling", 4, 1, {job("a", 3, 1, "arrivals: {at: [0s, 0s]}")}));
  EXPECT_THAT(run.events("podBound", {"time"}), ElementsAre("0", "0", "0", "100", "100", "100"));
}

TEST(Coscheduling, RunsAsManyAsFitOnceTheMinimumDoes) {
  const auto bound_at_once = [](int minimum) {
    return std::ranges::count(Play(under("kube", 3, 1, {replicas("a", 6, kInGroup)}) +
                                   plugin_group(fmt::format("minMember: {}", minimum)))
                                  .events("podBound", {"time"}),
                              "0");
  };
  EXPECT_EQ(bound_at_once(2), 3);
  EXPECT_EQ(bound_at_once(3), 3);
  EXPECT_EQ(bound_at_once(4), 0);
}

TEST(Coscheduling, OrdersByPriorityAndThenByCreation) {
  const Play run(
      under("coscheduling", 2, 1,
            {job("a", 2, 1, "priorityClassName: high"), job("z", 2, 1, "start: 1s"),
             job("b", 2, 1, "start: 2s"), job("vip", 2, 1, "start: 3s, priorityClassName: mid")}));
  EXPECT_THAT(start_times(run), ElementsAre("0 a-1", "100 vip-1", "200 z-1", "300 b-1"));
}

TEST(Coscheduling, TriesNothingUntilTheMinimumExists) {
  const Play run(under("coscheduling", 9, 1, {replicas("a", 2, kInGroup)}) +
                 plugin_group("minMember: 3"));
  EXPECT_EQ(run["pods.bound"], 0);
  EXPECT_EQ(run.main_reason("a"), "fewer pods exist than minMember");
}

TEST(Coscheduling, NeverStartsPodsWhosePodGroupIsMissing) {
  const Play run(under("coscheduling", 9, 1, {replicas("a", 2, kInGroup), replicas("b", 1, "")}));
  EXPECT_THAT(start_times(run), ElementsAre("0 b-1"));
  EXPECT_EQ(run.main_reason("a"), "its PodGroup does not exist");
}

TEST(Coscheduling, HoldsAGroupBackUntilMinResourcesIsFree) {
  const Play run(under("coscheduling", 4, 1,
                       {job("first", 2, 1), replicas("a", 1, "start: 1s, " + kInGroup)}) +
                 plugin_group("minMember: 1, minResources: {cpu: 3}"));
  EXPECT_THAT(start_times(run), ElementsAre("0 first-1", "100 a-1"));
  EXPECT_THAT(run.main_reason("a"), HasSubstr("minResources is above the free cpu"));
}

TEST(Coscheduling, CountsAGroupsOwnPodsTowardsMinResources) {
  const Play run(under("coscheduling", 1, 3, {spark_job("a", 1, "", "minResources: auto")}),
                 {"timing={podStartup: 2m}"});
  EXPECT_THAT(start_times(run), ElementsAre("240 a-1"));
}

// Each job needs 3 of the 4, and the second driver still finds 3 free.
TEST(Coscheduling, ReservesNothingByMinResources) {
  const Play run(under("coscheduling", 1, 4,
                       {spark_job("a", 1, "arrivals: {at: [0s, 0s]}", "minResources: auto")}),
                 {"timing={podStartup: 10s}"});
  EXPECT_THAT(
      run.events("podBound", {"time", "pod"}),
      ElementsAre("0 a-1-driver", "0 a-2-driver", "10 a-1-executor-0", "120 a-2-executor-0"));
}

TEST(Coscheduling, ReleasesAGangThatLacksMoreThanATenth) {
  EXPECT_EQ(Play(nearly_fits(9)).of("late", "wait.max"), 0);
}

TEST(Coscheduling, HoldsNodesUnboundUntilThePermitTimeout) {
  const Play run(nearly_fits(10));
  EXPECT_THAT(start_times(run), ElementsAre("0 first-1", "61 late-1", "1000 wide-1"));
  EXPECT_THAT(run.events("podBound", {"time", "job"}), testing::Contains("1000 wide-1").Times(10));
  EXPECT_THAT(run.main_reason("wide"), HasSubstr("hold nodes, unbound"));
}

// With `vip` on one of its nine nodes it lacks a fifth, and holds none.
TEST(Coscheduling, ReleasesAWaitingGangWhenAHigherPriorityTakesOneOfItsNodes) {
  const Play run(under("coscheduling", 10, 1,
                       {job("first", 1, 1, "runtime: 1000s"), job("wide", 10, 1, "start: 1s"),
                        job("late", 1, 1, "start: 2s, runtime: 5s"),
                        job("vip", 1, 1, "start: 10s, priorityClassName: high")}));
  EXPECT_THAT(start_times(run), ElementsAre("0 first-1", "10 vip-1", "10 late-1", "1000 wide-1"));
}

TEST(Coscheduling, TakesItsTimeoutFromTheGroupOrElseThePlugin) {
  const std::string profile = plugin_profile("permitWaitingTimeSeconds: 30");
  EXPECT_EQ(start_times(Play(nearly_fits(10) + profile)).at(1), "31 late-1");
  EXPECT_EQ(start_times(Play(nearly_fits(10, kInGroup) + profile +
                             plugin_group("minMember: 10, scheduleTimeoutSeconds: 10")))
                .at(1),
            "11 late-1");
}

TEST(Coscheduling, TakesItsRejectPercentageFromThePlugin) {
  EXPECT_EQ(
      Play(nearly_fits(10) + plugin_profile("podGroupRejectPercentage: 0")).of("late", "wait.max"),
      0);
  EXPECT_EQ(
      Play(nearly_fits(3) + plugin_profile("podGroupRejectPercentage: 100")).of("late", "wait.max"),
      59);
}

TEST(Coscheduling, SendsAGangThatTimedOutToTheBack) {
  const Play run(under("coscheduling", 10, 1,
                       {job("first", 1, 1, "runtime: 1000s"), job("wide", 10, 1, "start: 1s"),
                        job("next", 9, 1, "start: 2s")}));
  EXPECT_EQ(start_times(run).at(1), "61 next-1");
}

TEST(Coscheduling, BacksOffARejectedGroupIfToldTo) {
  const std::string jobs =
      under("coscheduling", 2, 1, {job("a", 1, 1, "runtime: 10s"), job("b", 2, 1, "start: 1s")});
  EXPECT_EQ(start_times(Play(jobs)).at(1), "10 b-1");
  EXPECT_EQ(start_times(Play(jobs + plugin_profile("podGroupBackoffSeconds: 45"))).at(1), "46 b-1");
}

TEST(Coscheduling, PreemptsPodByPodUnlessMinResourcesStopsItFirst) {
  const Texts jobs = {job("low", 1, 1, "arrivals: {at: [0s, 0s]}, retries: 1"),
                      job("vip", 2, 1, "start: 9s, priorityClassName: high, " + kInGroup)};
  EXPECT_EQ(
      Play(under("coscheduling", 2, 1, jobs) + plugin_group("minMember: 2")).of("vip", "wait.max"),
      0);
  EXPECT_EQ(
      Play(under("coscheduling", 2, 1, jobs) + plugin_group("minMember: 2, minResources: {cpu: 2}"))
          .of("vip", "wait.max"),
      91);
}

TEST(Coscheduling, ServesOnlyTheProfilesThatEnableIt) {
  const auto bound = [](const std::string& scheduler) {
    const Play run(under(scheduler, 2, 1, {job("a", 3, 1)}) + plugin_profile("", "batch"));
    EXPECT_THAT(run.warnings(), testing::Not(Contains(HasSubstr("not modelled"))));
    return run["pods.bound"];
  };
  EXPECT_EQ(bound("batch"), 0);
  EXPECT_EQ(bound("kube"), 2);
}

TEST(Coscheduling, EndsARunInWhichAGangOnlyTimesOut) {
  const Play run(under("coscheduling", 9, 1, {job("a", 10, 1)}));
  EXPECT_EQ(run["duration"], 8 * 60);
  EXPECT_FALSE(run.outcome().cut_short);
}

}  // namespace
}  // namespace muster::test
