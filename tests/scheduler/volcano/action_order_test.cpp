// Volcano's preempt and reclaim pipeline a pod onto free room too: ValidateVictims accepts an empty
// list. Allocate takes only pending pods, and backfill first takes back those that are pipelined.

#include <gmock/gmock.h>

#include "analysis/explain/explanation.hpp"
#include "tests/support/play.hpp"

namespace muster::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

// The node has room for both jobs, unless the first takes more cores.
std::string two_queues(const std::string& actions, const std::string& second_asks = "cpu: 2",
                       int first_pods = 1) {
  return "scheduler: volcano\nnodePools: [{name: n, count: 1, allocatable: {cpu: 8, memory: 8Gi}}]"
         "\nworkloads:\n- {name: first, queue: a, runtime: 100s, gang: {minMember: 1, roles: "
         "[{name: "
         "w, requests: {cpu: 2}, replicas: " +
         std::to_string(first_pods) +
         "}]}}\n- {name: second, queue: b, start: 10s, runtime: 100s, " + gang(1, second_asks) +
         "}" + queue("a", "") + queue("b", "") +
         volcano_conf(actions, {{"gang"}, {"predicates", "proportion"}});
}

TEST(VolcanosActions, ReclaimBeforeAllocateHoldsAJobWhileAnotherQueueRunsOnTheNode) {
  const Play run(two_queues("enqueue, reclaim, allocate"));
  EXPECT_THAT(run.events("attemptStarted", {"time", "job"}),
              ElementsAre("1 first-1", "101 second-1"));
  EXPECT_THAT(run.main_reason("second"), HasSubstr("reclaim or preempt before allocate"));
  EXPECT_THAT(run.warnings(), Contains(HasSubstr("put allocate first")));
}

TEST(VolcanosActions, PreemptBeforeAllocateBindsNothing) {
  const Play run(two_queues("enqueue, preempt, allocate"));
  EXPECT_EQ(run["pods.bound"], 0);
  EXPECT_THAT(run.main_reason("first"), HasSubstr("reclaim or preempt before allocate"));
}

TEST(VolcanosActions, ExplainBlamesTheirOrderAndMendsIt) {
  const Explanation answer = explain(scenario_of(two_queues("enqueue, reclaim, allocate")),
                                     {.job = "second-1", .at = 30 * kSecond});
  Texts blocking;
  for (const Gate& gate : answer.gates) {
    if (gate.blocks) blocking.push_back(gate.name + ": " + gate.details.front());
  }
  EXPECT_THAT(blocking, ElementsAre(HasSubstr("queueAdmission: it has room, but Volcano runs")));
  EXPECT_EQ(answer.fix, "put allocate before reclaim and preempt in Volcano's actions");
}

TEST(VolcanosActions, BackfillBindsABestEffortPodThatPreemptHasPipelined) {
  const Play run(two_queues("enqueue, allocate, preempt, backfill", ""));
  EXPECT_EQ(run.of("second", "wait.max"), 1);
}

TEST(VolcanosActions, AJobWaitsForPodsToLeaveOnlyWhileTheyDo) {
  // Admitted at 10 s, it reclaims at 11 s, and is bound in the first cycle that finds room.
  for (const auto& [shutdown, vacating, wait] : {std::tuple("0s", 0, 2), {"5s", 5000, 6}}) {
    const Play run(two_queues("enqueue, allocate, reclaim", "cpu: 2", 4),
                   {std::string("timing={podShutdown: ") + shutdown + "}"});
    WaitingTimes times = run.outcome().waiting.at(1);
    EXPECT_EQ(times[{Reason::kVacating}], vacating);
    EXPECT_EQ(run.of("second", "wait.max"), wait);
  }
}

}  // namespace
}  // namespace muster::test
