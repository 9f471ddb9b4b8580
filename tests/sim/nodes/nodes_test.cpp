#include <gmock/gmock.h>

#include "tests/support/play.hpp"

namespace muster::test {
namespace {

std::string spot_pool(const std::string& more) {
  return "nodePools: [{name: s, count: 1, allocatable: {cpu: 4}, pricePerHour: 3, provisionDelay: "
         "10m,"
         " spot: {lifetime: 50m, notice: 5m}}]\n" +
         more;
}

TEST(Spot, IsBilledFromLaunchAndUsableFromReady) {
  const Play run(spot_pool("horizon: 2h"));
  EXPECT_THAT(run.events("nodeNoticed", {"time", "node"}),
              testing::ElementsAre("2700 s-1", "6300 s-2"));
  EXPECT_THAT(run.events("nodeLost", {"time"}), testing::ElementsAre("3000", "6600"));
  EXPECT_EQ(run["cost.total"], 6);
  EXPECT_DOUBLE_EQ(run["resourceHours.cpu.available"], 4 * 100 / 60.0);
  EXPECT_EQ(run["nodes.launched"], 2);
  EXPECT_EQ(run["nodes.peak"], 1);
}

TEST(Spot, TakesNoPodsUnderNoticeAndTheRunWaitsForItsReplacement) {
  const Play run(
      spot_pool("workloads: [{name: j, start: 46m, runtime: 30m, " + gang(1, "cpu: 1") + "}]"));
  EXPECT_EQ(run["wait.max"], 14 * 60);
  EXPECT_EQ(run["cost.total"], 4.5);
  EXPECT_NEAR(run["cost.withinHorizon"], 2.3, 1e-5);
  EXPECT_DOUBLE_EQ(run["cost.perHour"], 3);
}

TEST(Spot, ChurnAloneDoesNotProlongARun) {
  for (const std::string scheduler : {"kube", "volcano", "fifo"}) {
    const Play run(
        spot_pool("horizon: 1h\nworkloads: [{name: j, runtime: 1m, " + gang(1, "cpu: 5") + "}]"),
        {"scheduler=" + scheduler, "nodePools.s.count=200",
         "nodePools.s.spot.lifetime={exponential: 20m}"});
    EXPECT_EQ(run["duration"], 3600) << scheduler;
  }
}

TEST(Spot, LifetimesDoNotDependOnTheSizeOfThePool) {
  const auto first_loss = [](const std::string& count) {
    const Play run(spot_pool("horizon: 9h"),
                   {"nodePools.s.count=" + count, "nodePools.s.spot.lifetime={exponential: 1h}"});
    const Texts losses = run.events("nodeLost", {"node", "time"});
    return *std::ranges::find_if(losses,
                                 [](const std::string& each) { return each.starts_with("s-1 "); });
  };
  EXPECT_EQ(first_loss("1"), first_loss("7"));
}

TEST(Reasons, NameWhatKeepsAPodOffEveryNode) {
  const auto reason = [](const std::string& requests, const std::string& more) {
    return Play(
               "horizon: 1h\nnodePools:\n- {name: a, count: 1, allocatable: {cpu: 4, memory: "
               "8Gi}}\n"
               "- {name: b, count: 1, allocatable: {cpu: 8, memory: 8Gi}, taints: [{key: k, "
               "effect: NoSchedule}]}\n"
               "workloads: [{name: j, count: 2, runtime: 1h, " +
               gang(1, requests, more) + "}]")
        .main_reason("j");
  };
  EXPECT_THAT(reason("cpu: 1, memory: 5Gi", ""), testing::HasSubstr("not enough free memory"));
  EXPECT_THAT(reason("cpu: 6", ""), testing::HasSubstr("taint"));
  EXPECT_THAT(reason("cpu: 9", ""), testing::HasSubstr("more cpu than any node"));
  EXPECT_THAT(reason("cpu: 1", "nodeSelector: {x: y}"), testing::HasSubstr("selector"));
}

}  // namespace
}  // namespace muster::test
