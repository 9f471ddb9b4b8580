#include "tests/scheduler/yunikorn/jobs.hpp"

namespace muster::test {
namespace {

TEST(YuniKornShim, SubmitsPodsAtItsThirdStepAndThoseOfAGangAtTheFourth) {
  const std::string scenario =
      under("yunikorn", 1, 9, {job("one", 1, 1, "start: 400ms"), job("gang", 2, 1, "start: 10s")}) +
      queues_yaml("{name: default}");
  EXPECT_THAT(start_times(Play(scenario)), ElementsAre("3 one-1", "14 gang-1"));
  EXPECT_THAT(start_times(Play(scenario + "\n  service.schedulingInterval: 5s")),
              ElementsAre("15 one-1", "30 gang-1"));
}

TEST(YuniKornShim, SubmitsALaterPodAtItsNextStep) {
  const Play run(under(
      "yunikorn", 1, 9,
      {"name: a, runtime: 10.5s, batch: {completions: 2, parallelism: 1, requests: {cpu: 1}}"}));
  EXPECT_THAT(run.events("podBound", {"time"}), ElementsAre("3", "14"));
}

// kube-scheduler preempts at 10, and the pod is created again after the retryDelay.
TEST(YuniKornShim, BeginsANewApplicationForAPodThatComesThirtySecondsAfterTheLast) {
  const auto bound_again_at = [](const std::string& delay) {
    const Play run(
        under("kube", 1, 1,
              {"name: a, retries: 1, retryDelay: " + delay +
                   ", batch: {completions: 1, requests: {cpu: 1}, schedulerName: yunikorn}",
               job("high", 1, 1, "priorityClassName: high, start: 10s, runtime: 1s")}));
    return run.events("podBound", {"time"}).at(2);
  };
  EXPECT_EQ(bound_again_at("29s"), "40");
  EXPECT_EQ(bound_again_at("30s"), "43");
}

// The gang has two of its three placeholders when kube-scheduler preempts one or both of them.
std::string gang_robbed_of(int placeholders) {
  return under("kube", 2, 1,
               {"name: a, " + gang(3, "cpu: 1", "schedulerName: yunikorn"),
                job("high", placeholders, 1, "priorityClassName: high, start: 10s")});
}

TEST(YuniKornShim, WaitsForTheTimeoutIfAnythingElseDeletesAPlaceholder) {
  EXPECT_EQ(of_role(Play(gang_robbed_of(1)), "podBound", "w").at(1), "903 a-1");
  EXPECT_THAT(objections_to("a", gang_robbed_of(1), kMinute),
              ElementsAre(HasSubstr("waits for its timeout at 15m2s")));
}

// The third placeholder has a node at 110.
TEST(YuniKornShim, StartsTheTimeoutAgainAfterATimeWithNoPlaceholderOnANode) {
  EXPECT_EQ(of_role(Play(gang_robbed_of(2)), "podBound", "w").at(2), "1010 a-1");
  EXPECT_THAT(objections_to("a", gang_robbed_of(2), kMinute),
              ElementsAre(HasSubstr("runs only while one of its placeholders has a node")));
}

TEST(YuniKornShim, ShowsAnAutoscalerNoPodThatItHasYetToSubmit) {
  const Play run(
      under("yunikorn", 1, 1, {job("a", 1, 1, "start: 8s")}) + queues_yaml("{name: default}"),
      {"autoscaler=cluster-autoscaler",
       "nodePools=[{name: n, min: 0, max: 1, pricePerHour: 1, allocatable: {cpu: 1}}]"});
  EXPECT_GE(std::stod(run.events("nodeLaunched", {"time"}).at(0)), 11);
}

}  // namespace
}  // namespace muster::test
