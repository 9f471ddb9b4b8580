#include "tests/scheduler/yunikorn/jobs.hpp"

namespace muster::test {
namespace {

Texts preempted_for_b(const std::string& a, const std::string& b, const std::string& of_a = "",
                      const std::string& partition = "") {
  const Play run(under("yunikorn", 4, 1,
                       {single_pods("a", 4, "queue: a, " + of_a),
                        single_pods("b", 4, "queue: b, start: 10s")}) +
                     queues_yaml("{name: a, " + a + "}, {name: b, " + b + "}", partition),
                 {"drain=10m"});
  return run.events("podLost", {"time", "pod"});
}

TEST(YuniKorn, PreemptsTheNewestAfterItsDelayUpToAGuaranteeAndDownToOne) {
  const std::string two = "resources: {guaranteed: {vcore: 2}}";
  EXPECT_EQ(preempted_for_b("", two).size(), 2);
  EXPECT_THAT(preempted_for_b("resources: {guaranteed: {vcore: 3}}", two),
              ElementsAre(testing::StartsWith("40 a-1")));
  EXPECT_THAT(preempted_for_b("", two + ", properties: {preemption.delay: 5s}"),
              testing::Each(testing::StartsWith("15 ")));
}

TEST(YuniKorn, DoesNotPreemptWithoutAGuaranteeOrPastAFenceOrAHigherPriority) {
  const std::string two = "resources: {guaranteed: {vcore: 2}}";
  EXPECT_THAT(preempted_for_b("", ""), IsEmpty());
  EXPECT_THAT(preempted_for_b("", two + ", properties: {preemption.policy: fence}"), IsEmpty());
  EXPECT_THAT(preempted_for_b("properties: {preemption.policy: disabled}", two), IsEmpty());
  EXPECT_THAT(preempted_for_b("", two, "priorityClassName: low"), IsEmpty());
  EXPECT_THAT(preempted_for_b("", two, "", "preemption: {enabled: false}"), IsEmpty());
}

// So many pods of so many CPUs, in the queue a, which run for an hour.
std::string borrowers(int count, int cpus, const std::string& more = "") {
  return fmt::format(
      "name: a, queue: a, runtime: 1h, retries: 9, batch: {{completions: {}, requests: {{cpu: "
      "{}}}}}, {}",
      count, cpus, more);
}

// One pod in the queue b, whose delay runs out at 40.
std::string claimant(int cpus, const std::string& more = "") {
  return job("b", 1, cpus, "queue: b, start: 10s, " + more);
}

std::string guarantee_of_b(int cpus) {
  return queues_yaml(
      fmt::format("{{name: a}}, {{name: b, resources: {{guaranteed: {{vcore: {}}}}}}}", cpus));
}

Texts loss_times(const Play& run) { return run.events("podLost", {"time"}); }

TEST(YuniKornPreemption, TakesAtMostTwoVictimsAndOnlyOnce) {
  const std::string scenario =
      under("yunikorn", 1, 4, {borrowers(4, 1), claimant(4)}) + guarantee_of_b(4);
  const Play run(scenario);
  EXPECT_THAT(loss_times(run), ElementsAre("40", "40"));
  EXPECT_THAT(start_times(run), Contains("3603 b-1"));
  EXPECT_THAT(
      objections_to("b", scenario, 20 * kSecond),
      ElementsAre("its w needs 4 victims on n-1, but YuniKorn takes only 2, and only once"));
  EXPECT_THAT(objections_to("b", scenario, kMinute),
              ElementsAre(HasSubstr("lets a pod preempt only once")));
}

TEST(YuniKornPreemption, RefusesALoneVictimThatIsSmallerThanThePod) {
  const std::string scenario =
      under("yunikorn", 1, 4, {borrowers(1, 2), claimant(4)}) + guarantee_of_b(4);
  EXPECT_THAT(loss_times(Play(scenario)), IsEmpty());
  EXPECT_THAT(objections_to("b", scenario, kMinute),
              ElementsAre(HasSubstr("refuses a lone victim that is smaller")));
}

// One victim and the free CPU would do.
TEST(YuniKornPreemption, TakesASecondVictimThatItDoesNotNeed) {
  const Play run(under("yunikorn", 1, 4, {borrowers(3, 1), claimant(2)}) + guarantee_of_b(4));
  EXPECT_THAT(loss_times(run), ElementsAre("40", "40"));
}

TEST(YuniKornPreemption, TakesNoVictimThatIsLargerThanTheRestOfTheGuarantee) {
  const std::string jobs = under("yunikorn", 1, 4, {borrowers(1, 4), claimant(1)});
  EXPECT_THAT(loss_times(Play(jobs + guarantee_of_b(4))), ElementsAre("40"));
  EXPECT_THAT(loss_times(Play(jobs + guarantee_of_b(3))), IsEmpty());
  EXPECT_THAT(
      objections_to("b", jobs + guarantee_of_b(3), kMinute),
      ElementsAre(HasSubstr("larger than what is left of the guarantee of the queue root.b")));
}

// b is within its guarantee from 103, when its first job ends on the small node. The attempts of
// the second are at 40, 55 and so on.
TEST(YuniKornPreemption, MakesAnAttemptEveryFifteenSeconds) {
  const Play run(under("yunikorn", 1, 1,
                       {borrowers(1, 2), job("first", 1, 1, "queue: b, start: 1s, runtime: 99s"),
                        claimant(2)}) +
                     guarantee_of_b(2),
                 {"nodePools=[{name: large, count: 1, allocatable: {cpu: 2}}, {name: small, count: "
                  "1, allocatable: {cpu: 1}}]"});
  EXPECT_THAT(loss_times(run), ElementsAre("115"));
}

// No preemptor counts against the guarantee until it has a node.
TEST(YuniKornPreemption, OvershootsTheGuaranteeWhileVictimsShutDown) {
  const std::string scenario =
      under("yunikorn", 4, 1, {borrowers(4, 1), single_pods("b", 4, "queue: b, start: 10s")}) +
      guarantee_of_b(2);
  EXPECT_EQ(loss_times(Play(scenario, {"drain=1m"})).size(), 2);
  EXPECT_EQ(loss_times(Play(scenario, {"drain=1m", "timing={podShutdown: 5s}"})).size(), 4);
}

// At 4, waiting reserves the large node. Only a higher priority can cancel that, from 2h3s.
TEST(YuniKornPreemption, PassesOverANodeThatAnotherPodHasReserved) {
  const auto scenario = [](const std::string& priority) {
    return under("yunikorn", 1, 1,
                 {job("a", 1, 2, "queue: a, runtime: 9h"),
                  job("waiting", 1, 2, "queue: a, start: 1s"), claimant(2, priority)}) +
           guarantee_of_b(2) + object("v1", "Node", "x", "status: {allocatable: {cpu: 2}}") +
           object("v1", "Node", "y", "status: {allocatable: {cpu: 1}}");
  };
  EXPECT_THAT(loss_times(Play(scenario(""), {"drain=3h"})), IsEmpty());
  EXPECT_THAT(
      objections_to("b", scenario(""), kMinute),
      ElementsAre(HasSubstr("could preempt on x, but YuniKorn does not on a node that is")));
  EXPECT_THAT(loss_times(Play(scenario("priorityClassName: high"), {"drain=3h"})),
              ElementsAre("7210"));
}

TEST(YuniKornPreemption, IgnoresTheGuaranteeOfAQueueWhoseNameBeginsItsOwn) {
  const auto losses_to = [](const std::string& name) {
    const std::string one = ", resources: {guaranteed: {vcore: 1}}}";
    return Play(
        under("yunikorn", 1, 1, {borrowers(1, 1), job("b", 1, 1, "start: 10s, queue: " + name)}) +
        queues_yaml("{name: a" + one + ", {name: " + name + one))["pods.preempted"];
  };
  EXPECT_EQ(losses_to("ba"), 0);
  EXPECT_EQ(losses_to("ab"), 1);
}

TEST(YuniKornPreemption, TakesVictimsBelowAFullParentThoughANodeHasRoom) {
  const Play run(
      under("yunikorn", 1, 9, {borrowers(2, 1), claimant(1)}) +
      queues_yaml("{name: p, resources: {max: {vcore: 2}}, queues: [{name: a}, {name: b, "
                  "resources: {guaranteed: {vcore: 1}}}]}"));
  EXPECT_THAT(loss_times(run), ElementsAre("40"));
  EXPECT_THAT(start_times(run), Contains("40 b-1"));
}

// The gang has two of its three placeholders. It loses one at 40, and a pod replaces the other at
// the next step. The third placeholder has a node when b ends.
TEST(YuniKornPreemption, EndsTheWaitOfAGangWhosePlaceholderItTakes) {
  const Play run(under("yunikorn", 2, 1, {job("a", 3, 1, "queue: a"), claimant(1)}) +
                 guarantee_of_b(1));
  EXPECT_THAT(run.events("podLost", {"time", "role"}), ElementsAre("40 placeholder"));
  EXPECT_THAT(of_role(run, "podBound", "w"), ElementsAre("40 b-1", "41 a-1", "140 a-1"));
}

}  // namespace
}  // namespace muster::test
