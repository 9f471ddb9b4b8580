#include "base/distribution.hpp"
#include "import/experiments/values.hpp"
#include "planner/search/capacity_bounds.hpp"
#include "planner/search/gaussian_process.hpp"
#include "planner/search/sequential.hpp"
#include "planner/trials/trial.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/experiments.hpp"

namespace muster::test {
namespace {

using testing::HasSubstr;

TEST(Variables, TakeRangesAndListsInAnyUnit) {
  for (const auto& [text, values] : std::vector<std::pair<std::string, Texts>>{
           {"2..8:3", {"2", "5", "8"}},
           {"0.1..0.3:0.1", {"0.1", "0.2", "0.3"}},
           {"-0.3..0:0.1", {"-0.3", "-0.2", "-0.1", "0"}},
           {"4Gi..12Gi:4Gi", {R"("4Gi")", R"("8Gi")", R"("12Gi")"}},
           {"30m..1h30m:30m", {R"("30m")", R"("60m")", R"("90m")"}},
           {"0..2h:1h", {R"("0h")", R"("1h")", R"("2h")"}},
           {"{from: 5/h, to: 6/h}", {R"("5/h")", R"("6/h")"}},
           {"'1.10',1.20,'1.5'", {R"("1.10")", "1.20", "1.5"}},
           {"10,9,10", {"9", "10"}},
           {"volcano,fifo", {R"("volcano")", R"("fifo")"}},
           {"../a.csv,'null',null,true", {R"("../a.csv")", R"("null")", "null", "true"}}}) {
    EXPECT_EQ(parse_variable("a=" + text, "--vary").values, values) << text;
  }
  for (const auto& [text, message] :
       std::vector<std::pair<std::string, std::string>>{{"3..1", "below from"},
                                                        {"1..3:0", "must be above 0"},
                                                        {"0.5..2", "has no step"},
                                                        {"1h..2Gi", "not amounts in one unit"},
                                                        {"0..1000000", "over 100000 values"},
                                                        {"[]", "has no values"}}) {
    EXPECT_THAT(error_of([&, &range = text] { return parse_variable("a=" + range, "--vary"); }),
                HasSubstr(message));
  }
}

TEST(Growth, MultipliesTheJobsOfEveryKindOfArrivals) {
  const auto jobs = [](const std::string& arrivals, const std::string& growth) {
    return Play(
        "horizon: 100h\nscheduler: fifo\nnodePools: [{name: n, count: 1, allocatable: {cpu: 1}}]\n"
        "workloads: [{name: j, runtime: 1s, " +
            arrivals + ", " + gang(1, "cpu: 1") + "}]",
        {"growth=" + growth})["jobs.submitted"];
  };
  EXPECT_EQ(jobs("arrivals: {every: 1h}", "1.5"), 150);
  EXPECT_EQ(jobs("count: 10", "1.5"), 15);
  EXPECT_EQ(jobs("arrivals: {at: [0s, 1h]}, start: 99h", "3"), 3);
  EXPECT_NEAR(jobs("arrivals: {cron: '0 * * * *'}", "2.3"), 230, 2);
  EXPECT_NEAR(jobs("arrivals: {cron: '0 * * * *'}, start: 50h", "0.4"), 20, 2);
  EXPECT_NEAR(jobs("arrivals: {poisson: 2/h}", "2"), 400, 60);
  EXPECT_THAT(error_of([&] { return jobs("count: 1", "30%"); }), HasSubstr("write 1.3"));
}

using Slices = Experiment;

// In order on two CPUs: the pair waits for nothing, the single jobs an hour, and the four for ever.
TEST_F(Slices, JudgeAQueueALabelOrAGangSize) {
  const std::string body =
      "scheduler: fifo\nnodePools: [{name: n, count: 1, allocatable: {cpu: 2}}]\n"
      "workloads:\n- {name: pair, runtime: 1h, labels: {team: a}, " +
      gang(2, "cpu: 1") + "}\n- {name: one, count: 2, runtime: 1h, queue: q, labels: {team: a}, " +
      gang(1, "cpu: 1") + "}\n- {name: four, runtime: 1h, " + gang(4, "cpu: 1") + "}\n";
  const auto judged = [&](const std::string& scope) {
    const auto verdict = answer("run", body + "objectives: [{metric: wait.mean, atMost: 9h, " +
                                           scope + "}]")["objectives"][0];
    return verdict["metric"].get<std::string>() + " " + verdict["value"].dump() + " " +
           verdict["met"].dump();
  };
  EXPECT_EQ(judged("queue: q"), "queues.q.wait.mean 3600 true");
  EXPECT_EQ(judged("labels: {team: a}"), "labels.team.a.wait.mean 2400 true");
  EXPECT_EQ(judged("gangSize: 2-3"), "gangSizes.2-3.wait.mean 0 true");
  EXPECT_EQ(judged("gangSize: 2+"), "gangSizes.2+.wait.mean 3600 false");
  EXPECT_EQ(judged("gangSize: 2+, workload: pair"), "gangSizes.2+.wait.mean 0 true");
  expect_refusals(
      "run", body,
      {{{"--set", "objectives=[{metric: wait.max, atMost: 1h, queue: z}]"},
        "no job falls under queues.z"},
       {{"--set", "objectives=[{metric: wait.max, atMost: 1h, gangSize: big}]"}, "is no gang size"},
       {{"--set", "objectives=[{metric: cost.total, atMost: 1, queue: q}]"},
        "there is no metric"}});
}

// In order on 8 GPUs, each job has one pod: the whole node at once, and the others after an hour.
TEST_F(Slices, TellJobsApartByTheirGpus) {
  const std::string body =
      "scheduler: fifo\nnodePools: [{name: n, count: 1, allocatable: {cpu: 9, amd.com/gpu: 8}}]\n"
      "workloads:\n- {name: a, runtime: 1h, " +
      gang(1, "amd.com/gpu: 8") + "}\n- {name: b, count: 2, runtime: 1h, " +
      gang(1, "amd.com/gpu: 1") + "}\n- {name: c, runtime: 1h, " + gang(1, "cpu: 1") + "}\n";
  const auto jobs_with = [&](const std::string& gpus) {
    return answer("run", body + "objectives: [{metric: jobs.submitted, atMost: 9, gpus: " + gpus +
                             "}]")["objectives"][0]["value"];
  };
  EXPECT_EQ(jobs_with("1"), 2);
  EXPECT_EQ(jobs_with("1+"), 3);
  EXPECT_EQ(jobs_with("2-8"), 1);
  EXPECT_EQ(jobs_with("0"), 1);
  const auto by_gpus = answer("run", body)["metrics"]["gpus"];
  EXPECT_EQ(by_gpus["1"]["wait"]["max"], 3600);
  EXPECT_EQ(by_gpus["5-8"]["wait"]["max"], 0);
  EXPECT_THAT(ask("run", body).out, testing::ContainsRegex("\n1 +2 +1h +1h +1h +1h +100%"));
  expect_refusals("run", body,
                  {{{"--set", "objectives=[{metric: wait.max, atMost: 1h, gpus: many}]"},
                    "is no number of GPUs"},
                   {{"--set", "objectives=[{metric: wait.max, atMost: 1h, gpus: 9+}]"},
                    "no job falls under gpus.9+"}});
}

// On one slot the n-th of 24 jobs waits 45 minutes for each before it: 17h15m at most.
TEST(EarlyStop, EndsOnlyARunThatIsSureToBeHopeless) {
  const auto stops = [](const std::string& objective) {
    const CompiledScenario compiled(scenario_of(
        kSixSlots,
        {"nodePools.small.count=1", "nodePools.big.count=0", "objectives=[{" + objective + "}]"}));
    return perform(compiled, {.may_stop = true}, {}).stopped_by.has_value();
  };
  EXPECT_TRUE(stops("metric: wait.max, atMost: 51m"));
  EXPECT_FALSE(stops("metric: wait.max, atMost: 52m"));
  EXPECT_TRUE(stops("metric: wait.mean, atMost: 5m"));
  EXPECT_FALSE(stops("metric: wait.mean, atMost: 26m"));
  EXPECT_TRUE(stops("metric: wait.p95, atMost: 30m"));
  EXPECT_FALSE(stops("metric: wait.p50, atMost: 25m"));
  EXPECT_FALSE(stops("metric: wait.max, atLeast: 1s"));
}

// No bound may rule out a size that a run then shows to be enough, and some size must be ruled out.
TEST(CapacityBounds, RuleOutOnlyClustersThatMissTheObjective) {
  for (const auto& [objective, metric, bound] :
       {std::tuple("wait.mean, atMost: 10m", "wait.mean", 600.0),
        {"wait.p95, atMost: 1h", "wait.p95", 3600},
        {"jobs.lateFraction, atMost: 5%", "jobs.lateFraction", 0.05}}) {
    const Texts settings = {"horizon=40h", "workloads.jobs.deadline=2h", "nodePools.big.count=0",
                            "workloads.jobs.runtime={exponential: 1h}",
                            "objectives=[{metric: " + std::string(objective) + "}]"};
    const auto bounds =
        planning::CapacityBounds::of(CompiledScenario(scenario_of(kSixSlots, settings)), 1);
    std::vector<int> nodes = {0, 0};
    while (bounds.unmet_by(nodes) != nullptr) ++nodes[0];
    EXPECT_GE(nodes[0], 3) << objective;
    EXPECT_GT(Play(kSixSlots, settings + Texts{"nodePools.small.count=" +
                                               std::to_string(nodes[0] - 1)})[metric],
              bound);
  }
}

// The share of 3,000 tests that prove a mean of exponential runs, whose deviation equals it, to be
// within `bound` times itself. Each is consulted again and again.
double share_proved(double bound) {
  RandomStream random(7);
  int proved = 0;
  for (int test = 0; test < 3000; ++test) {
    planning::ObjectiveMetric metric{.objective = {.at_most = true, .bound = bound}};
    for (int run = 1; run <= planning::kMostConfirmingRuns; ++run) {
      metric.estimate.sample.add(draw_unit_exponential(random));
      if (run < 10 || run % 5 != 0) continue;
      const bool done = planning::is_proved(metric, 0.95);
      proved += done ? 1 : 0;
      if (done || planning::futility(metric, planning::kMinEffectSize) >= 1) break;
    }
  }
  return proved / 3000.0;
}

TEST(SequentialTest, SeldomProvesAMeanAtItsBoundAndSeldomGivesUpOneWithRoom) {
  EXPECT_LT(share_proved(1), 0.05);
  EXPECT_GT(share_proved(1.3), 0.95);
}

TEST(GaussianProcess, FollowsASmoothFunctionAndDoubtsFarFromItsData) {
  std::vector<planning::GaussianProcess::Observation> observations;
  for (int i = 0; i <= 10; ++i) observations.push_back({{i / 10.0}, std::sin(0.3 * i)});
  const planning::GaussianProcess surface(observations, 1);
  EXPECT_NEAR(surface.at({0.55}).mean, std::sin(1.65), 0.03);
  EXPECT_GT(surface.at({3}).deviation, 5 * surface.at({0.55}).deviation);
}

}  // namespace
}  // namespace muster::test
