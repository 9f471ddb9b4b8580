// The cost of the window from the warm-up to the horizon. Every node costs 1 a minute.
#include "tests/support/cloud.hpp"

namespace muster::test {
namespace {

std::string nodes_at_one_a_minute(int count) {
  return "nodePools: [{name: p, allocatable: {cpu: 4}, pricePerHour: 60, count: " +
         std::to_string(count) + "}]\n";
}

// The job holds one of two nodes from minute 30 to minute 130, and the window is minutes 20 to 60.
TEST(CostWindow, LeavesOutTheWarmUpAndWorkThatWasNeverDueWithinIt) {
  const Play run(nodes_at_one_a_minute(2) + "horizon: 1h\nwarmup: 20m\nworkloads:\n" +
                 job("j", "start: 30m, runtime: 100m", 1, "cpu: 4"));
  EXPECT_NEAR(run["window.cost.total"], 80, 1e-9);
  EXPECT_NEAR(run["window.cost.perHour"], 120, 1e-9);
  EXPECT_NEAR(run["window.cost.useful"], 30, 1e-9);
  EXPECT_NEAR(run["window.cost.idle"], 50, 1e-9);
  EXPECT_NEAR(run["window.cost.deferred"], 0, 1e-9);
  EXPECT_NEAR(run["window.utilisation.cpu"], 30.0 / 80, 1e-9);
  EXPECT_NEAR(run["window.pools.p.nodeHours"], 80.0 / 60, 1e-9);
  EXPECT_NEAR(run.of("j", "window.cost.total"), 30, 1e-9);
  // The whole run's figures keep their meanings.
  EXPECT_NEAR(run["cost.total"], 260, 1e-9);
  EXPECT_NEAR(run["cost.withinHorizon"], 120, 1e-9);
  EXPECT_NEAR(run["utilisation.cpu"], 100.0 / 260, 1e-9);
}

TEST(CostWindow, PaysForWorkThatDelaysPutOffPastTheHorizon) {
  struct Case {
    std::string name;
    std::string settings;
    std::string jobs;
    double deferred;
  };
  const std::string pod = gang(1, "cpu: 4");
  const std::vector<Case> cases = {
      {"three jobs of 40m are due in the hour, and 60m of them get done", "",
       job("j", "count: 3, runtime: 40m", 1, "cpu: 4"), 60},
      {"of a long job that waits 40m, only those are put off", "",
       job("a", "runtime: 40m", 1, "cpu: 4") + job("b", "runtime: 10h", 1, "cpu: 4"), 40},
      {"and they are paid for although the drain cuts it off", "drain: 1m\n",
       job("a", "runtime: 40m", 1, "cpu: 4") + job("b", "runtime: 10h", 1, "cpu: 4"), 40},
      {"half of the hour goes on checkpoints, so 30m of work are late, and 30m more of checkpoints",
       "", job("j", "runtime: 100h, checkpoint: {every: 10m, cost: 10m}", 1, "cpu: 4"),
       30 * (2 * 5970 - 10) / 5970.0},
      {"a batch of two pieces of 50m has room for one at a time", "",
       "- {name: j, runtime: 50m, batch: {completions: 2, requests: {cpu: 4}}}\n", 40},
      {"a workflow's second task would have run by minute 50", "",
       job("a", "runtime: 45m", 1, "cpu: 4") +
           "- {name: w, start: 10m, runtime: 20m, workflow: {tasks: [{name: x, " + pod +
           "}, {name: y, after: [x], " + pod + "}]}}\n",
       25}};
  for (const Case& c : cases) {
    SCOPED_TRACE(c.name);
    const Play run(nodes_at_one_a_minute(1) + "horizon: 1h\n" + c.settings + "workloads:\n" +
                   c.jobs);
    EXPECT_NEAR(run["window.cost.deferred"], c.deferred, 1e-6);
    EXPECT_NEAR(run["window.cost.total"], 60 + c.deferred, 1e-6);
  }
}

// Of two jobs of 5m that arrive at minute 55, the second is put off. A fixed node has room to spare
// for it, and one that an autoscaler buys is paid for that much longer.
TEST(CostWindow, ChargesAFixedPoolThatKeepsUpNoMoreThanItsBill) {
  const std::string load =
      "horizon: 1h\nworkloads:\n" + job("j", "start: 55m, count: 2, runtime: 5m", 1, "cpu: 4");
  EXPECT_NEAR(Play(nodes_at_one_a_minute(1) + load)["window.cost.total"], 60, 1e-9);
  const Play scaled(
      "autoscaler: cluster-autoscaler\nnodePools: [{name: p, min: 1, max: 1, allocatable: {cpu: "
      "4}, pricePerHour: 60}]\n" +
      load);
  EXPECT_NEAR(scaled["window.cost.deferred"], 5, 1e-6);
}

TEST(CostWindow, IsTheWholeRunForABatchWithNoHorizon) {
  const Play run(
      "autoscaler: cluster-autoscaler\nnodePools: [{name: p, min: 0, max: 1, allocatable: {cpu: "
      "4}, pricePerHour: 60}]\nworkloads:\n" +
      job("j", "runtime: 10h", 1, "cpu: 4"));
  EXPECT_EQ(run["window.end"], run["duration"]);
  EXPECT_EQ(run["window.cost.total"], run["cost.total"]);
  // The node is bought within one scan of 10s.
  EXPECT_NEAR(run["cost.perHour"], 60, 0.02);
}

// All five jobs have arrived before the autoscaler's first scan, and its node then boots for 2m.
TEST(CostWindow, GivesAnHourlyCostForJobsThatArriveBeforeAnyNodeIsBought) {
  const Play run(
      "autoscaler: cluster-autoscaler\nnodePools: [{name: p, min: 0, max: 1, allocatable: {cpu: "
      "4}, pricePerHour: 60}]\nworkloads:\n" +
      job("j", "arrivals: {every: 1s}, count: 5, runtime: 1s", 1, "cpu: 1"));
  EXPECT_GT(run["cost.perHour"], 60 * 120.0 / 135);
}

// Of 36 hours of work, 24 fall before the last arrival.
TEST(CostWindow, EndsAtTheLastArrivalOfASteadyLoadWithNoHorizon) {
  const Play run(nodes_at_one_a_minute(1) + "workloads:\n" +
                 job("j", "arrivals: {every: 1h}, count: 24, runtime: 1h", 1, "cpu: 4") +
                 job("last", "start: 24h, runtime: 12h", 1, "cpu: 4"));
  EXPECT_NEAR(run["window.cost.total"], 24 * 60, 1e-3);
  EXPECT_NEAR(run["cost.total"], 36 * 60, 1e-9);
}

// 30m of work take two checkpoints of 5m. The loss at minute 27 undoes 10m of work and 2m of
// writing.
TEST(Bill, CountsCheckpointsAsHeldEvenIfALossUndoesThem) {
  const Play run(
      "nodePools: [{name: p, allocatable: {cpu: 4}, pricePerHour: 60, count: 1, provisionDelay: "
      "0s}]\n"
      "events: [{at: 27m, lose: {for: 0s}}]\nworkloads:\n" +
      job("j", "runtime: 30m, retries: 1, checkpoint: {every: 10m, cost: 5m}", 1, "cpu: 4"));
  EXPECT_NEAR(run["cost.useful"], 30, 1e-9);
  EXPECT_NEAR(run["cost.lost"], 10, 1e-9);
  EXPECT_NEAR(run["cost.held"], 12, 1e-9);
  EXPECT_NEAR(run["goodput"], 30.0 / 52, 1e-9);
}

}  // namespace
}  // namespace muster::test
