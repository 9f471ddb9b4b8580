#include "models/kube/racks.hpp"

#include "tests/support/experiments.hpp"

namespace muster::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Racks = Experiment;

std::string racked_pool(const std::string& size, const std::string& topology) {
  return "nodePools: [{name: g, " + size +
         ", allocatable: {cpu: 1}, pricePerHour: 1, topology: " + topology + "}]\n";
}

// Each rack as "BLOCK RACK NODES".
Texts layout_in(const std::vector<NodePool>& pools) {
  Texts racks;
  for (const NodePool& pool : pools)
    racks.push_back(pool.label("block") + " " + pool.label("x/rack") + " " +
                    std::to_string(pool.count));
  return racks;
}

TEST_F(Racks, EndWithTheirBlockWhicheverLevelIsWrittenFirst) {
  for (const char* levels : {"[{label: block, nodes: 5}, {label: x/rack, nodes: 3}]",
                             "[{label: x/rack, nodes: 3}, {label: block, nodes: 5}]"}) {
    EXPECT_THAT(layout_in(scenario_of(racked_pool("count: 9", levels)).pools),
                ElementsAre("g-block-1 g-rack-1 3", "g-block-1 g-rack-2 2", "g-block-2 g-rack-3 3",
                            "g-block-2 g-rack-4 1"));
  }
}

TEST_F(Racks, TakeListedSizesAndValuesAndGrowInOrder) {
  std::vector<NodePool> pools =
      scenario_of(racked_pool("count: 4", "[{label: x/rack, nodes: [3, 2], values: [a]}]")).pools;
  EXPECT_THAT(layout_in(pools), ElementsAre(" a 3", " g-rack-2 1"));
  grow_whole_pool(pools, 1, 2);
  EXPECT_THAT(layout_in(pools), ElementsAre(" a 3", " g-rack-2 2", " g-rack-3 1"));
}

TEST_F(Racks, AreSeenBySelectorsAndBilledAsOnePool) {
  const Play run("horizon: 1h\n" +
                 racked_pool("count: 6, committed: 3", "[{label: x/rack, nodes: 2}]") +
                 "workloads: [{name: j, runtime: 1h, gang: {roles: [{name: w, replicas: 2, "
                 "requests: {cpu: 1}, nodeSelector: {x/rack: g-rack-2}}]}}]");
  EXPECT_THAT(run.events("podBound", {"node"}), testing::UnorderedElementsAre("g-3", "g-4"));
  EXPECT_DOUBLE_EQ(run["pools.g.nodeHours"], 6);
  EXPECT_DOUBLE_EQ(run["cost.total"], 6);
}

TEST_F(Racks, FillUpAgainAfterAResize) {
  const std::string body =
      "horizon: 3h\n" + racked_pool("count: 4", "[{label: x/rack, nodes: 2}]") +
      "events: [{at: 0s, resize: {pool: g, count: 1}}, {at: 1h, resize: {pool: g, count: 4}}]\n"
      "workloads: [{name: j, start: 1m, runtime: 1h, gang: {roles: [{name: w, replicas: 2, "
      "requests: {cpu: 1}, nodeSelector: {x/rack: g-rack-2}}]}}]";
  // The nodes are launched at 1h, and take two minutes.
  EXPECT_DOUBLE_EQ(Play(body)["wait.max"], 61 * 60);
  EXPECT_THAT(ask("run", body, {"--set", "events[1].resize.count=5"}).err,
              HasSubstr("cannot grow past its count"));
}

TEST_F(Racks, ArePlannedByTheCountOfTheWholePool) {
  for (const std::string path : {"nodePools.big.count", "nodePools[1].count"}) {
    const nlohmann::json result =
        answer("plan", kSixSlots,
               {"--set", "nodePools.small.topology=[{label: x/rack, nodes: 3}]", "--set",
                "nodePools.big.topology=[{label: x/rack, nodes: 2}]", "--set",
                "plan={vary: {nodePools.small.count: [12, 0, 1, 2, 3], '" + path +
                    "': {from: 0, to: 4}}}"});
    EXPECT_EQ(result["best"]["set"], (nlohmann::json{{"nodePools.small.count", 2}, {path, 1}}));
    EXPECT_NEAR(result["best"]["monthlyCost"], 5.4 * 730, 1e-6);
  }
}

TEST_F(Racks, AreRefusedWhereTheyMakeNoSense) {
  const std::string body = racked_pool("count: 4", "[{label: x/rack, nodes: 2}]") +
                           "workloads: [{name: j, runtime: 1h, gang: {roles: [{name: w}]}}]";
  const auto with = [](const std::string& setting) {
    return Texts{"--set", "nodePools.g." + setting};
  };
  expect_refusals(
      "run", body,
      {{with("labels={x/rack: a}"), "gives all its nodes one value"},
       {with("topology=[{label: kubernetes.io/hostname, nodes: 1}]"), "a host already"},
       {with("topology=[{label: a, nodes: 2}, {label: a, nodes: 1}]"), "an earlier level"},
       {with("topology=[{label: a, nodes: []}]"), "no domain has a size"},
       {with("count=50000"), "over 20000 racks"},
       {with("count=null") + with("min=1") + with("max=8"), "in which rack an autoscaled node"}});
}

}  // namespace
}  // namespace muster::test
