#include "tests/support/experiments.hpp"

namespace muster::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

// Three jobs of 100s share one CPU, and so wait 0s, 100s and 199s. The trace has them wait 0s, 50s
// and 249s. The third is another user's.
class Backtests : public Experiment {
 protected:
  void SetUp() override {
    folder.write("log.swf", R"(1 0 0 100 1 -1 -1 1 -1 -1 1 1 1 1 1 1 -1 -1
2 0 50 100 1 -1 -1 1 -1 -1 1 1 1 1 1 1 -1 -1
3 1 249 100 1 -1 -1 1 -1 -1 1 2 1 1 1 1 -1 -1
)");
  }

  const std::string body = R"(scheduler: fifo
nodePools: [{name: one, count: 1, allocatable: {cpu: 1}}]
workloads: [{name: log, trace: {file: log.swf, format: swf, groupBy: user}}]
)";
};

TEST_F(Backtests, SetsSimulatedWaitsAgainstRecordedOnes) {
  const auto backtest = answer("run", body, {"--runs", "2"})["backtest"];
  const auto& wait = backtest["wait"];
  EXPECT_EQ(wait["jobs"], 3);
  EXPECT_EQ(wait["recorded"]["p50"], 50);
  EXPECT_EQ(wait["simulated"]["p50"], 100);
  EXPECT_EQ(wait["error"]["p50"], 1);
  EXPECT_EQ(wait["error"]["mean"], 0);
  EXPECT_NEAR(wait["meanAbsoluteError"], 100.0 / 3, 1e-9);
  EXPECT_EQ(backtest["workloads"]["log-2"]["wait"]["simulated"]["max"], 199);
  EXPECT_EQ(backtest["runtime"]["meanAbsoluteError"], 0);
  EXPECT_EQ(backtest["runtimesAreInputs"], true);

  const std::string text = ask("run", body).out;
  EXPECT_THAT(text, ContainsRegex("Wait, p50 +50s +1m40s +\\+100.0%"));
  EXPECT_THAT(text, HasSubstr("run times are inputs"));
  EXPECT_THAT(ask("run", body, {"-o", "markdown"}).out,
              HasSubstr("95th-percentile wait was 4m9s, against 3m19s simulated."));
}

TEST_F(Backtests, JudgesRunTimesThatComeFromAModel) {
  const auto backtest = answer("run", body, {"--set", "overlays=[{runtime: 150s}]"})["backtest"];
  EXPECT_EQ(backtest["runtime"]["error"]["mean"], 0.5);
  EXPECT_EQ(backtest["runtimesAreInputs"], false);
}

// The executors start when the driver has, a minute after it is bound.
TEST_F(Backtests, TimesADriversJobAsItsRecordWasTimed) {
  folder.write("jobs.yaml", R"(apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: s, creationTimestamp: "2026-03-02T09:00:00Z"}
spec: {}
status: {lastSubmissionAttemptTime: "2026-03-02T09:00:00Z", terminationTime: "2026-03-02T09:10:00Z"}
)");
  const auto backtest = answer("run", R"(timing: {podStartup: 1m}
nodePools: [{name: one, count: 1, allocatable: {cpu: 8, memory: 8Gi}}]
workloads: [{name: jobs, trace: {file: jobs.yaml, format: objects}}]
)")["backtest"];
  EXPECT_EQ(backtest["runtime"]["simulated"]["mean"], 600);
  EXPECT_EQ(backtest["runtimesAreInputs"], true);
}

TEST_F(Backtests, CountsJobsThatNeverStartAndLeavesOutTheWarmup) {
  const auto stuck =
      answer("run", body, {"--set", "horizon=1h", "--set", "nodePools.one.count=0"})["backtest"];
  EXPECT_EQ(stuck["wait"]["neverStarted"], 3);
  EXPECT_EQ(stuck["wait"]["simulated"]["max"], 3600);
  EXPECT_TRUE(stuck["runtime"].is_null());
  EXPECT_EQ(answer("run", body, {"--set", "warmup=1s"})["backtest"]["wait"]["jobs"], 1);
}

TEST_F(Backtests, HasNoBacktestWithoutATrace) {
  EXPECT_TRUE(answer("run", kSixSlots).at("backtest").is_null());
  EXPECT_THAT(ask("run", kSixSlots).out, testing::Not(HasSubstr("BACK-TEST")));
}

}  // namespace
}  // namespace muster::test
