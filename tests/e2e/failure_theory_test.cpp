// Training runs on failing hardware, against Daly's formula and the binomial distribution.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/math/distributions/binomial.hpp>
#include <cmath>

#include "tests/support/experiments.hpp"

namespace muster::test {
namespace {

// All in hours.
struct TrainingRun {
  double time_between_faults = 0;
  double every = 0;
  double checkpoint = 0;
  double restore = 0;
  double detection = 0;

  // For a job that never lacks a spare.
  [[nodiscard]] double goodput() const {
    const double mean = time_between_faults;
    return every / ((mean + detection) * std::exp(restore / mean) *
                    std::expm1((every + checkpoint) / mean));
  }
};

// The run of scenarios/spares-and-checkpoints.yaml works only while at most its spares are down.
double goodput_of_example(int nodes, double every) {
  constexpr double kMtbf = 154 * 24;
  const boost::math::binomial down(nodes, 24 / (kMtbf + 24));
  return cdf(down, nodes - 64) *
         TrainingRun{kMtbf / 64, every, 5 / 60.0, 10 / 60.0, 5 / 60.0}.goodput();
}

using FailureTheory = Experiment;

TEST_F(FailureTheory, GivesTheGoodputOfEachCheckpointInterval) {
  const std::string scenario =
      "drain: 400d\nnodePools: [{name: p, count: 10, allocatable: {cpu: 1}, failures: {mtbf: 2d, "
      "repair: 1h, detection: 15m}}]\nworkloads: [{name: j, runtime: 60d, retries: 100000, "
      "checkpoint: {every: 1h, cost: 10m, restore: 30m}, " +
      gang(4, "cpu: 1") + "}]";
  for (const int minutes : {10, 30, 120, 360}) {
    const auto result = answer(
        "run", scenario,
        {"--runs", "20", "--set", "workloads.j.checkpoint.every=" + std::to_string(minutes) + "m"});
    const TrainingRun theory{12, minutes / 60.0, 10 / 60.0, 0.5, 0.25};
    EXPECT_NEAR(result["metrics"]["goodput"], theory.goodput(), 0.015) << minutes;
  }
}

TEST_F(FailureTheory, GivesTheSparesAndTheIntervalThatTheExamplePlans) {
  std::tuple<double, int, double> cheapest = {INFINITY, 0, 0};
  for (const int nodes : {64, 65, 66, 68, 72}) {
    for (const double every : {0.5, 1.0, 3.0, 8.0, 24.0})
      cheapest = std::min(cheapest, {nodes / goodput_of_example(nodes, every), nodes, every});
  }
  const auto [paid_nodes, nodes, every] = cheapest;
  const auto best =
      call({"plan", in_source_tree("scenarios/spares-and-checkpoints.yaml"), "-o", "json"})
          .json()["best"];
  EXPECT_EQ(best["set"]["nodePools.h100.count"], nodes);
  EXPECT_EQ(best["set"]["workloads.pretrain.checkpoint.every"], fmt::format("{}h", every));
  EXPECT_NEAR(best["metrics"]["goodput"], goodput_of_example(nodes, every), 0.015);
  EXPECT_NEAR(best["metrics"]["cost"]["total"].get<double>() / (paid_nodes * 60 * 24 * 24), 1,
              0.02);
}

TEST_F(FailureTheory, ShowsInTheTextTheFilesAndThePage) {
  const Reply reply = call({"run", in_source_tree("scenarios/spares-and-checkpoints.yaml"), "--out",
                            folder.path("out")});
  for (const std::string words : {"Nodes failed", "60d work", "restores", "NODE FAILED"})
    EXPECT_THAT(reply.out, testing::HasSubstr(words));
  EXPECT_THAT(folder.read("out/pods.csv"), testing::HasSubstr(",node-failed\n"));
  EXPECT_THAT(folder.read("out/jobs.csv"), testing::HasSubstr(",,5184000,"));
  const std::string page = folder.read("out/report.html");
  EXPECT_THAT(page, testing::HasSubstr("Nodes that failed"));
  EXPECT_THAT(page, testing::HasSubstr(R"("failures":[[)"));
  EXPECT_THAT(page, testing::HasSubstr(R"("interruptions":[])"));
}

}  // namespace
}  // namespace muster::test
