// The rules are those of Statement.Discard, TaskSchedulingReason and taskEligibleToPreempt. The
// snapshots whose names begin with "nominated" record what follows from a nomination.

#include "scheduler/volcano/session/nominations.hpp"

#include <gmock/gmock.h>

#include <string>

#include "analysis/explain/explanation.hpp"
#include "sim/engine/world.hpp"
#include "tests/support/play.hpp"

namespace muster::test {
namespace {

using testing::ElementsAre;

// Two nodes, each of which holds one pod.
std::string on_two_nodes(const Texts& workloads, const Texts& second_tier) {
  std::string text =
      "scheduler: volcano\nnodePools: [{name: n, count: 2, allocatable: {cpu: 4, memory: 8Gi}}]"
      "\nworkloads:";
  for (const std::string& each : workloads) text += "\n- {" + each + "}";
  return text + priority_classes() +
         volcano_conf("allocate, preempt",
                      {{"priority", "gang, enablePreemptable: false"}, second_tier});
}

std::string whole_node_job(const std::string& name, const std::string& priority, int start,
                           int runtime, int pods = 1) {
  return "name: " + name + ", priorityClassName: " + priority +
         ", start: " + std::to_string(start) + "s, runtime: " + std::to_string(runtime) +
         "s, retries: 9, " + gang(pods, "cpu: 4");
}

// While `short` runs, a gang finds a victim for only one of its two pods.
std::string with_discarded_preemption(int gangs, int gangs_start = 6) {
  return on_two_nodes(
      {whole_node_job("low", "low", 0, 100), whole_node_job("short", "high", 2, 15),
       whole_node_job("gang", "high", gangs_start, 5, 2) + ", count: " + std::to_string(gangs)},
      {"predicates", "proportion"});
}

// `polite` waits first, and so takes the room that `vip` clears at 11 s.
std::string with_room_taken(const Texts& second_tier) {
  return on_two_nodes(
      {whole_node_job("low", "low", 0, 500) + ", count: 2",
       whole_node_job("polite", "polite", 5, 100), whole_node_job("vip", "high", 10, 5)},
      second_tier);
}

TEST(VolcanosNominations, OfADiscardedPreemptionKeepAGangFromPreemptingLater) {
  EXPECT_EQ(Play(with_discarded_preemption(1, /*gangs_start=*/20))["pods.preempted"], 1);

  const Play run(with_discarded_preemption(1));
  EXPECT_EQ(run["pods.preempted"], 0);
  EXPECT_THAT(run.events("attemptStarted", {"job"}), ElementsAre("low-1", "short-1", "gang-1"));
}

TEST(VolcanosNominations, GoToEveryOneOfSeveralEquivalentGangs) {
  EXPECT_EQ(Play(with_discarded_preemption(3))["pods.preempted"], 0);
}

TEST(VolcanosNominations, AreHeededByExplain) {
  const Explanation answer =
      explain(scenario_of(with_discarded_preemption(1)), {.job = "gang-1", .at = 30 * kSecond});
  EXPECT_EQ(answer.verdict.kind, Verdict::Kind::kWhenJobsEnd);
}

TEST(VolcanosNominations, BarAPodOnlyIfAllocateHasTriedIt) {
  // Under proportion the queue is full, so allocate passes the pod over.
  EXPECT_THAT(Play(with_room_taken({"predicates", "proportion"})).events("podLost", {"time"}),
              ElementsAre("11", "12"));
  EXPECT_THAT(Play(with_room_taken({"predicates"})).events("podLost", {"time"}), ElementsAre("11"));
}

TEST(VolcanosNominations, BarAPodWhileItsVictimTerminates) {
  const Play run(with_room_taken({"predicates", "proportion"}), {"timing={podShutdown: 20s}"});
  EXPECT_THAT(run.events("podLost", {"time"}), ElementsAre("11", "31"));
}

TEST(VolcanosNominations, DoNotPassToTheNextNodeInTheSameSlot) {
  const CompiledScenario compiled(scenario_of(with_discarded_preemption(1)));
  const RunSnapshot snapshot(compiled, {}, std::nullopt);
  Cluster cluster = snapshot.world().cluster;
  const NodeId node{0};
  const volcano::Nomination nomination{node, cluster.nodes().sequence_of(node)};
  const KindId kind = cluster.nodes().kind_of(node);
  EXPECT_EQ(nomination.existing_node(cluster), node);

  cluster.remove_node(node);
  ASSERT_EQ(cluster.add_node(kind, Amounts(cluster.nodes().total_allocatable())), node);

  EXPECT_EQ(nomination.existing_node(cluster), kNo<NodeId>);
}

}  // namespace
}  // namespace muster::test
