#include <gmock/gmock.h>

#include "planner/objectives.hpp"
#include "planner/trials/repeated_runs.hpp"
#include "report/run/run_json.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/play.hpp"
#include "tests/support/random_scenario.hpp"

namespace muster::test {
namespace {

TEST(SampleStatistics, GivesStudentsInterval) {
  SampleStatistics sample;
  EXPECT_EQ(sample.mean(), std::nullopt);
  sample.add(1);
  EXPECT_EQ(sample.ci95(), std::nullopt);
  for (const double value : {2, 3, 4, 5}) sample.add(value);
  EXPECT_EQ(sample.mean(), 3);
  // t(0.975, 4) = 2.776, and the standard error is the root of 2.5 / 5.
  EXPECT_NEAR(sample.ci95().value_or(0), 1.963, 0.001);
}

TEST(Trials, DoNotDependOnTheNumberOfThreads) {
  const CompiledScenario compiled(scenario_of(random_scenario(3)));
  EXPECT_EQ(run_json(run_trials(compiled, {.runs = 40, .threads = 1})),
            run_json(run_trials(compiled, {.runs = 40, .threads = 4})));
}

TEST(Trials, UseConsecutiveSeedsAndReportProgress) {
  const std::string scenario =
      "nodePools: [{name: n, count: 1, allocatable: {cpu: 1}}]\n"
      "workloads: [{name: j, runtime: {exponential: 1h}, " +
      gang(1, "cpu: 1") + "}]";
  const CompiledScenario compiled(scenario_of(scenario));
  std::vector<double> shares;
  const Summary summary = run_trials(
      compiled, {.seed = 5, .runs = 2, .progress = [&](double share) { shares.push_back(share); }});
  EXPECT_DOUBLE_EQ(
      estimate_at(summary.estimates(), {"makespan"}).sample.mean().value_or(0),
      (Play(scenario, {}, {.seed = 5})["makespan"] + Play(scenario, {}, {.seed = 6})["makespan"]) /
          2);
  EXPECT_THAT(shares, testing::ElementsAre(0.5, 1));
}

// The jobs of `fits` wait 0 and 60 s. That of `wide` never starts, and the run ends at 120 s.
std::vector<bool> verdicts_on(const std::string& objective) {
  const CompiledScenario compiled(
      scenario_of("objectives: [{" + objective +
                  "}]\n"
                  "nodePools: [{name: n, count: 1, allocatable: {cpu: 1}}]\nworkloads:"
                  "\n- {name: fits, count: 2, runtime: 1m, " +
                  gang(1, "cpu: 1") +
                  "}"
                  "\n- {name: wide, runtime: 1m, " +
                  gang(1, "cpu: 2") + "}"));
  const Summary summary = run_trials(compiled, {});
  std::vector<bool> met;
  for (const ObjectiveResult& verdict : evaluate_objectives(summary)) met.push_back(verdict.met);
  return met;
}

TEST(Objectives, AreJudgedOnTheirWorkload) {
  using testing::ElementsAre;
  EXPECT_THAT(verdicts_on("metric: wait.max, atMost: 1m, workload: fits"), ElementsAre(true));
  EXPECT_THAT(verdicts_on("metric: wait.max, atMost: 59s, workload: fits"), ElementsAre(false));
  EXPECT_THAT(verdicts_on("metric: wait.max, atMost: 9h"), ElementsAre(false));
  EXPECT_THAT(verdicts_on("metric: turnaround.max, atMost: 9h, workload: '*'"),
              ElementsAre(true, false));
  EXPECT_THAT(verdicts_on("metric: utilisation.cpu, atLeast: 99%"), ElementsAre(true));
  EXPECT_THAT(verdicts_on("metric: roles.*.pods.bound, atLeast: 3"), ElementsAre(false));
}

TEST(Objectives, AreMetByAMeanOnTheBoundButNotByOneOfSomeRunsOnly) {
  const CompiledScenario compiled(
      scenario_of("nodePools: [{name: n, count: 1, allocatable: {cpu: 1}}]\nhorizon: 1h\n"
                  "objectives: [{metric: jobs.failedFraction, atMost: 70%}, {metric: "
                  "jobs.failedFraction, atLeast: 70%}, {metric: makespan, atMost: 9h}]"));
  Summary summary(compiled);
  for (int run = 0; run < 20; ++run) {
    Outcome outcome = simulate(compiled, {});
    for (Metric& metric : outcome.metrics) {
      if (metric.path.back() == "failedFraction") metric.value = run * 7 % 10 < 7 ? 1 : 0;
      if (metric.path.back() == "makespan" && run > 0) metric.value = 60;
    }
    summary.add(outcome, run);
  }
  const std::vector<ObjectiveResult> verdicts = evaluate_objectives(summary);
  EXPECT_TRUE(verdicts.at(0).met && verdicts.at(1).met);
  EXPECT_FALSE(verdicts.at(2).met);
}

TEST(Objectives, MustNameAMetricAndAWorkload) {
  const auto error = [](const char* objective) {
    return error_of([&] { return verdicts_on(objective); });
  };
  EXPECT_EQ(error("metric: wait.p96, atMost: 1m"),
            R"(s.yaml:1: there is no metric "wait.p96"; did you mean "wait.p95"?)");
  EXPECT_THAT(error("metric: wait.max, atMost: 1m, workload: fit"),
              testing::HasSubstr(R"(did you mean "fits")"));
  EXPECT_THAT(error("metric: cost.total, atMost: 5m"), testing::HasSubstr("is not a time"));
}

}  // namespace
}  // namespace muster::test
