#include "report/experiments/compare_report.hpp"
#include "tests/support/experiments.hpp"

namespace muster::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

// A job of 220 minutes arrives each hour, so four nodes keep every wait at zero.
const std::string kFourNodesSuffice = R"(horizon: 1d
nodePools: [{name: n, count: 4, allocatable: {cpu: 8}, pricePerHour: 1}]
workloads: [{name: j, arrivals: {every: 1h}, runtime: 220m, gang: {roles: [{name: w, requests: {cpu: 8}}]}}]
objectives: [{metric: queued.p95, atMost: 5m}]
)";

class Recommended : public Experiment {
 protected:
  json compared(const Texts& variants, const Texts& settings = {},
                const std::string& body = kFourNodesSuffice) {
    Texts flags = {"--runs", "2"};
    for (const std::string& each : variants) flags = flags + Texts{"--variant", each};
    for (const std::string& each : settings) flags = flags + Texts{"--set", each};
    return answer("compare", body, flags);
  }
};

TEST_F(Recommended, IsTheBestOfTheBaseAndItsVariants) {
  struct Case {
    std::string name;
    Texts variants;
    Texts settings;
    json best;
  };
  const std::string cheap_but_failing = "v:nodePools.n.count=3";
  const std::vector<Case> cases = {
      {"the base beats one that misses and one that costs more",
       {"a:nodePools.n.count=3", "b:nodePools.n.count=6"},
       {},
       "base"},
      {"the cheapest that meets the objective",
       {"a:nodePools.n.count=2", "b:nodePools.n.count=4"},
       {"nodePools.n.count=7"},
       "b"},
      {"a dearer one, if the base misses", {"v:nodePools.n.count=9"}, {"nodePools.n.count=3"}, "v"},
      {"the closest, if all miss",
       {"a:nodePools.n.count=1", "b:nodePools.n.count=3"},
       {"nodePools.n.count=2"},
       "b"},
      {"the base, if nothing differs", {"v:drain=9d"}, {}, "base"},
      {"at one cost, the one whose jobs queue least",
       {"v:timing={podStartup: 1s}"},
       {"timing={podStartup: 4m}"},
       "v"},
      {"but not for a second or two", {"v:scheduler=kube"}, {"scheduler=volcano"}, "base"},
      {"not a cheaper one whose jobs fail",
       {cheap_but_failing},
       {"objectives=null", "workloads.j.timeout=5h"},
       "base"},
      {"unless an objective allows those failures",
       {cheap_but_failing},
       {"objectives=[{metric: jobs.failedFraction, atMost: 99%}]", "workloads.j.timeout=5h"},
       "v"},
      {"not one that meets the objective by killing jobs",
       {"v:workloads.j.timeout=2h"},
       {"nodePools.n.count=3", "workloads.j.runtime={uniform: {min: 1h, max: 7h}}"},
       "base"},
      {"none, if a shorter window would decide", {"v:warmup=12h"}, {}, nullptr},
      {"none, if a missing price would decide", {"v:nodePools.n.pricePerHour=null"}, {}, nullptr},
      {"but one of equal size, if nothing has a price",
       {"v:timing={podStartup: 1s}"},
       {"timing={podStartup: 4m}", "nodePools.n.pricePerHour=null"},
       "v"},
      {"not one that runs nothing", {"v:nodePools.n.count=0"}, {"objectives=null"}, "base"},
      {"none, if nothing finishes",
       {"v:nodePools.n.pricePerHour=0.5"},
       {"workloads.j.runtime=99d"},
       nullptr}};
  for (const Case& c : cases)
    EXPECT_EQ(compared(c.variants, c.settings)["recommended"], c.best) << c.name;
}

// The slow node is cheaper by the hour, and dearer for the job: 60 days at 8 against 20 at 10.
TEST_F(Recommended, IsNotANodeThatDoesLessWithinTheHorizon) {
  const std::string body =
      R"(nodePools: [{name: n, count: 1, allocatable: {cpu: 2}, pricePerHour: 10}]
workloads:
- {name: long, runtime: 20d, gang: {roles: [{name: w, requests: {cpu: 1}}]}}
- {name: short, runtime: 1m, gang: {roles: [{name: w, requests: {cpu: 1}}]}}
)";
  const Texts slow = {"slow:nodePools.n.pricePerHour=8", "slow:workloads.long.runtime=60d"};
  const json finished = compared(slow, {"horizon=1d", "drain=99d"}, body);
  EXPECT_EQ(finished["recommended"], "base");
  EXPECT_EQ(finished["costMetric"], "cost.withoutIdleTail");
  EXPECT_EQ(compared(slow, {"drain=5d"}, body)["recommended"], nullptr);
}

const std::string kOnDemand = R"(autoscaler: karpenter
nodePools: [{name: n, min: 0, max: 99, allocatable: {cpu: 8}, pricePerHour: 1}]
)";

// A job costs 4 on the fast nodes and 4.4 on the slow, where a sixth of the work passes the
// horizon.
TEST_F(Recommended, IsNotASlowerNodeWhoseWorkPassesTheHorizon) {
  const json result =
      compared({"slow:nodePools.n.pricePerHour=0.5", "slow:workloads.j.runtime=528m"}, {},
               kOnDemand + R"(horizon: 1d
workloads: [{name: j, arrivals: {every: 1h}, runtime: 4h, gang: {roles: [{name: w, requests: {cpu: 8}}]}}]
)");
  EXPECT_EQ(result["recommended"], "base");
}

TEST_F(Recommended, PaysForTheLastJobWhereNoHorizonWasGiven) {
  const json result = compared({"v:workloads.last.runtime=5h"}, {}, kOnDemand + R"(workloads:
- {name: j, arrivals: {every: 1h}, count: 24, runtime: 1h, gang: {roles: [{name: w, requests: {cpu: 8}}]}}
- {name: last, arrivals: {at: [1d]}, runtime: 15h, gang: {roles: [{name: w, requests: {cpu: 8}}]}}
)");
  EXPECT_THAT(result["headline"], HasSubstr("“v” is the best: it costs least"));
}

// Two reserved nodes at 0.6 do the day's 48 hours of work for less, and then idle for 39 hours.
TEST_F(Recommended, SaysWhereTheIdleTailWouldReverseASaving) {
  const json result = compared({"v:nodePools.r.count=2"}, {}, R"(autoscaler: karpenter
nodePools:
- {name: r, count: 0, allocatable: {cpu: 8}, pricePerHour: 0.6}
- {name: n, min: 0, max: 99, allocatable: {cpu: 8}, labels: {big: "1"}, pricePerHour: 1}
workloads:
- {name: j, arrivals: {every: 1h}, count: 24, runtime: 2h, gang: {roles: [{name: w, requests: {cpu: 8}, annotations: {karpenter.sh/do-not-disrupt: 'true'}}]}}
- {name: last, arrivals: {at: [1d]}, runtime: 40h, gang: {roles: [{name: w, requests: {cpu: 8}, nodeSelector: {big: "1"}}]}}
)");
  EXPECT_EQ(result["recommended"], "v");
  EXPECT_THAT(result["headline"], HasSubstr("if none come, “v” raises the cost"));
}

TEST_F(Recommended, IsNotCalledTheCheapestWhereACheaperOneLosesJobs) {
  const json result =
      compared({"a:nodePools.n.count=4", "b:nodePools.n.count=5"},
               {"nodePools.n.count=2", "objectives=null", "workloads.j.timeout=5h"});
  EXPECT_THAT(result["headline"],
              HasSubstr("“a” is the best of those that lose the fewest jobs: it costs least"));
}

TEST_F(Recommended, ComesWithTheLargestRealDifferenceFirst) {
  // The variant saves a quarter of the bill, and its pods take 2s longer to start.
  const json result = compared({"v:nodePools.n.pricePerHour=0.75", "v:timing={podStartup: 2s}"},
                               {"objectives=null"});
  EXPECT_THAT(result["headline"],
              testing::EndsWith("Against the base, it lowers the cost by 25%."));
  // Both turnarounds read as 3h40m.
  EXPECT_THAT(compared({"v:workloads.j.runtime=13203s"})["headline"],
              HasSubstr("raises the mean turnaround by 3s."));
  EXPECT_THAT(
      ask("compare", kFourNodesSuffice, {"--set", "nodePools.n.count=6"}).out,
      HasSubstr(
          "The base is the best: it costs least. Against it, “changed” raises the cost by 50%."));
}

// Run times that are drawn anew differ by chance alone, and one interval in twenty excludes zero.
TEST_F(Recommended, NeverCallsAnIntervalThatExcludesZeroNoise) {
  int excluding = 0;
  Texts renamed = {"--runs", "3"};
  for (int index = 0; index < 60; ++index) {
    const std::string name = "v" + std::to_string(index);
    renamed = renamed + Texts{"--variant", name + ":workloads.j.runtime={exponential: 220m}",
                              "--variant", name + ":workloads.j.name=" + name};
  }
  const json result = answer("compare", kFourNodesSuffice, renamed);
  for (const json& variant : result["variants"]) {
    for (const json& each : variant["verdicts"]) {
      if (each["delta"].is_null() || std::abs(each["delta"].get<double>()) <= each["deltaCi95"])
        continue;
      excluding += each["notProven"] == true ? 1 : 0;
      EXPECT_NE(each["verdict"], "within-noise");
    }
  }
  EXPECT_GT(excluding, 0);
  EXPECT_EQ(verdict_of({.finding = DifferenceKind::kNotProven}), "not proven");
}

}  // namespace
}  // namespace muster::test
