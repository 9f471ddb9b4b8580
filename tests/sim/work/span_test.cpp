#include "tests/support/experiments.hpp"

namespace muster::test {
namespace {

using SpanSlowdown = Experiment;

// Eight nodes of one CPU, in blocks of four and racks of two. The job's pods may use `racks`.
std::string spanning(int pods, const std::string& racks, const std::string& more = "") {
  return "nodePools: [{name: p, count: 8, allocatable: {cpu: 1}, pricePerHour: 1, topology: "
         "[{label: block, nodes: 4}, {label: rack, nodes: 2, values: [a, b, c, d]}]}]\n"
         "workloads: [{name: j, runtime: 100m, spanSlowdown: {rack: 20%, block: 150%}, " +
         more + "gang: {roles: [{name: w, replicas: " + std::to_string(pods) +
         ", requests: {cpu: 1}, affinity: {nodeAffinity: "
         "{requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: "
         "[{key: rack, operator: In, values: [" +
         racks + "]}]}]}}}}]}}]\n";
}

TEST_F(SpanSlowdown, IsThatOfTheSlowestLevelThatTheWorkersSpan) {
  EXPECT_DOUBLE_EQ(Play(spanning(2, "a"))["turnaround.mean"], 100 * 60);
  EXPECT_DOUBLE_EQ(Play(spanning(3, "a, b"))["turnaround.mean"], 120 * 60);
  const Play across(spanning(3, "a, c"));
  EXPECT_DOUBLE_EQ(across["turnaround.mean"], 250 * 60);
  EXPECT_DOUBLE_EQ(across["timeSpent.slowdown"], 150 * 60);
  EXPECT_DOUBLE_EQ(across["goodput"], 0.4);
}

// Rack c is gone after an hour, in which the job has done 24 of its minutes and saved 20. The other
// 80 take 96 in racks a and b.
TEST_F(SpanSlowdown, FollowsTheNodesOfEachAttempt) {
  const Play run(spanning(4, "a, b, c", "retries: 1, checkpoint: {every: 10m}, ") +
                     "events:\n- {at: 0s, drain: {labels: {rack: b}}}\n"
                     "- {at: 59m, uncordon: {labels: {rack: b}}}\n"
                     "- {at: 1h, drain: {labels: {rack: c}}}\n",
                 {"workloads.j.start=1s"});
  EXPECT_NEAR(run["turnaround.mean"], (60 + 96) * 60, 15);
}

TEST_F(SpanSlowdown, RefusesABareNumberAndALabelThatNoNodeHas) {
  expect_refusals("run", spanning(2, "a"),
                  {{{"--set", "workloads.j.spanSlowdown={rack: 1.2}"}, "like 20%"},
                   {{"--set", "workloads.j.spanSlowdown={rakc: 20%}"}, "which no node has"}});
}

}  // namespace
}  // namespace muster::test
