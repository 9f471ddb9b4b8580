#include "import/inputs.hpp"
#include "planner/compare/comparison.hpp"
#include "tests/support/experiments.hpp"

namespace muster::test {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;
using Compare = Experiment;

// Two jobs of an hour. On one node the second waits for the first.
const std::string kTwoJobs = R"(scheduler: fifo
nodePools: [{name: n, count: 1, allocatable: {cpu: 1}, pricePerHour: 2}]
workloads: [{name: j, count: 2, runtime: 1h, gang: {roles: [{name: w, requests: {cpu: 1}}]}}]
)";

const Texts kTwice = {"--runs", "2"};

std::string evaluate_objective(const json& variant, const std::string& metric) {
  for (const json& each : variant["verdicts"]) {
    if (each["metric"] == metric) return each["verdict"];
  }
  return "absent";
}

TEST_F(Compare, GivesDifferencesVerdictsAndJobs) {
  const std::string body = kTwoJobs + R"(variants:
- {name: three, set: {nodePools.n.count: 3}}
- {name: same, set: {scheduler: fifo}})";
  const json result = answer("compare", body, kTwice);
  const json& three = result["variants"]["three"];
  EXPECT_EQ(three["delta"]["wait"]["mean"], -1800);
  EXPECT_EQ(three["deltaCi95"]["wait"]["mean"], 0);
  EXPECT_EQ(three["workloads"]["j"]["delta"]["wait"]["max"], -3600);
  EXPECT_EQ(evaluate_objective(three, "wait.mean"), "better");
  EXPECT_EQ(evaluate_objective(three, "cost.total"), "worse");
  EXPECT_EQ(three["jobs"].size(), 1);
  EXPECT_EQ(three["jobs"][0]["job"], "j-2");
  EXPECT_EQ(evaluate_objective(result["variants"]["same"], "wait.mean"), "same");
  ASSERT_EQ(result["warnings"].size(), 1);
  EXPECT_THAT(result["warnings"][0], HasSubstr(R"(s.yaml:8: variant "same" changes nothing)"));
  EXPECT_THAT(ask("compare", body, kTwice).out, ContainsRegex("wait.mean +30m +0s +-30m +better"));
  EXPECT_EQ(evaluate_objective(answer("compare", body, {"--runs", "1"})["variants"]["three"],
                               "wait.mean"),
            "unknown");
}

TEST_F(Compare, TakesVariantsFromFlagsAndFiles) {
  const auto waits = [&](const Texts& flags) {
    std::map<std::string, int> by_name;
    const json result = answer("compare", kTwoJobs, flags + kTwice);
    for (const auto& [name, variant] : result["variants"].items()) {
      by_name[name] = variant["metrics"]["wait"]["max"];
    }
    return json(by_name);
  };
  EXPECT_EQ(waits({"--set", "nodePools.n.count=2"}), (json{{"base", 3600}, {"changed", 0}}));
  EXPECT_EQ(waits({"--set", "workloads.j.count=3", "--variant", "a:nodePools.n.count=2",
                   "--variant", "a:workloads.j.runtime=1m"}),
            (json{{"base", 7200}, {"a", 60}}));
  EXPECT_EQ(waits({write("extends: s.yaml\nset: {workloads.j.runtime: 2m}", "brief.yaml")}),
            (json{{"base", 3600}, {"brief", 120}}));
  EXPECT_EQ(waits({"--sweep", "workloads.j.count=3..4", "--sweep", "workloads.j.runtime=1m,10s"}),
            (json{{"base", 3600},
                  {"workloads.j.count=3, workloads.j.runtime=10s", 20},
                  {"workloads.j.count=3, workloads.j.runtime=1m", 120},
                  {"workloads.j.count=4, workloads.j.runtime=10s", 30},
                  {"workloads.j.count=4, workloads.j.runtime=1m", 180}}));
}

TEST_F(Compare, VariesAndReplacesRealObjects) {
  const auto node = [](int cpus) {
    return "{apiVersion: v1, kind: Node, metadata: {name: real}, status: {allocatable: {pods: 9, "
           "cpu: " +
           std::to_string(cpus) + "}}}";
  };
  folder.write("larger.yaml", node(2));
  const json result =
      answer("compare", kTwoJobs + R"(variants:
- {name: replaced, include: [larger.yaml]}
- {name: edited, set: {objects.Node.real.status.allocatable.cpu: 4}}
---
)" + node(1),
             kTwice + Texts{"--set", "nodePools=null", "--set", "workloads.j.count=4"});
  EXPECT_EQ(result["variants"]["base"]["metrics"]["makespan"], 4 * 3600);
  EXPECT_EQ(result["variants"]["replaced"]["metrics"]["makespan"], 2 * 3600);
  EXPECT_EQ(result["variants"]["edited"]["metrics"]["makespan"], 3600);
}

TEST_F(Compare, GoesOnUntilTheIntervalsAreTightOrTheBudgetEnds) {
  const json exact = answer("compare", kTwoJobs, {"--set", "nodePools.n.count=2"});
  EXPECT_EQ(exact["ending"], "tight");
  EXPECT_EQ(exact["runs"], 10);
  const json noisy = answer("compare", kTwoJobs,
                            {"--set", "workloads.j.runtime={exponential: 1h}", "--max-runs", "25"});
  EXPECT_EQ(noisy["ending"], "budget");
  EXPECT_EQ(noisy["runs"], 25);
}

TEST_F(Compare, FindsABreakEven) {
  // Two node-hours at 2, against one hour of a double node at the price in question.
  const Texts flags =
      kTwice + Texts{"--variant", "double:nodePools=[{name: d, count: 1, allocatable: {cpu: 2}}]"};
  const auto found = [&](const std::string& range) {
    return answer("compare", kTwoJobs,
                  flags + Texts{"--break-even", "nodePools.d.pricePerHour=" +
                                                    range})["variants"]["double"]["breakEven"];
  };
  const json within = found("1.0..9.0:0.1");
  EXPECT_EQ(within["value"], 4);
  EXPECT_EQ(within["low"], 3.9);
  EXPECT_EQ(within["high"], 4.1);
  EXPECT_TRUE(found("5..9")["value"].is_null());
}

TEST_F(Compare, RefusesWhatCannotBeCompared) {
  expect_refusals(
      "compare", kTwoJobs,
      {{{}, "there is nothing to compare"},
       {{"--variant", "base:drain=1h"}, "the unchanged scenario"},
       {{"--variant", "drain=1h"}, "has no name"},
       {{"--set", "variants=[{name: a}, {name: a}]"}, "two variants are called"},
       {{"--set", "variants=[{name: a, sett: {}}]"}, R"(did you mean "set")"},
       {{"--sweep", "drain=1h..2000h"}, "over 1000 variants"},
       {{"--sweep", "drain=1h,soon"}, "--sweep drain: "},
       {{"--sweep", "drain=1h", "--break-even", "drian=1h..2h"}, R"(did you mean "drain")"},
       {{"--sweep", "drain=1h", "--break-even", "drain=1h..2h", "--metric", "cost"},
        "there is no metric"}});
}

// Compares eight unqueued jobs, whose run times have a mean of an hour, with a variant of them.
PairedDifference turnarounds_against(const Setting& setting, int repeat) {
  static const Inputs inputs = Inputs::parse(R"(apiVersion: muster/v1
kind: Scenario
scheduler: fifo
nodePools: [{name: n, count: 1, allocatable: {cpu: 8}}]
workloads: [{name: j, count: 8, runtime: {uniform: {min: 0s, max: 2h}}, gang: {roles: [{name: w, requests: {cpu: 1}}]}}]
)",
                                             "s.yaml");
  TrialRunner runner(
      {.derive = [&](const VariantChange& change) { return inputs.scenario({}, change); },
       .threads = 1});
  const Comparison comparison = compare(runner, {{.name = "other", .change = {.set = {setting}}}},
                                        {.seed = 3ULL * repeat, .runs = 3});
  const std::vector<std::string> metric = {"turnaround", "mean"};
  return *std::ranges::find(comparison.variants[1].differences, metric,
                            [](const PairedDifference& each) { return each.delta.path; });
}

// Of 200 intervals 190 should cover it, give or take 3.1. With 1.96 for Student's 4.3, 162 would.
TEST(Intervals, CoverAKnownDifferenceNineteenTimesInTwenty) {
  int covering = 0;
  for (int repeat = 0; repeat < 200; ++repeat) {
    const SampleStatistics delta =
        turnarounds_against({"workloads.j.runtime", "30m"}, repeat).delta.sample;
    covering += std::abs(*delta.mean() + 1800) <= *delta.ci95() ? 1 : 0;
  }
  RecordProperty("covering", covering);
  EXPECT_GE(covering, 182);
  EXPECT_LE(covering, 197);
}

// Another name draws other run times from the same distribution.
TEST(Intervals, SeldomCallNoiseAWin) {
  int called = 0;
  for (int repeat = 0; repeat < 60; ++repeat) {
    const DifferenceKind finding = turnarounds_against({"workloads.j.name", "k"}, repeat).finding;
    called +=
        finding != DifferenceKind::kWithinNoise && finding != DifferenceKind::kNotProven ? 1 : 0;
  }
  EXPECT_LE(called, 2);
}

TEST_F(Compare, CallsNoWaitBetterForJobsThatNeverStart) {
  const json result =
      answer("compare", kTwoJobs, Texts{"--variant", "none:nodePools.n.count=0"} + kTwice);
  EXPECT_LT(result["variants"]["none"]["delta"]["wait"]["mean"], 0);
  EXPECT_EQ(evaluate_objective(result["variants"]["none"], "wait.mean"), "unknown");
}

TEST_F(Compare, RefusesItsJournalOnceAFileThatOnlyAVariantReadsHasChanged) {
  const std::string body = kTwoJobs +
                           "variants: [{name: v, set: {workloads.j.gang: null, workloads.j.spark: "
                           "{propertiesFile: '*.conf'}}}]";
  folder.write("a.conf", "spark.kubernetes.executor.podTemplateFile pod.yaml");
  folder.write("pod.yaml", "spec: {}");
  const Texts flags = Texts{"--out", folder.path("out")} + kTwice;
  ASSERT_EQ(ask("compare", body, flags).status, 0);
  EXPECT_EQ(ask("compare", body, flags).status, 0);
  folder.write("pod.yaml", "spec: {tolerations: [{operator: Exists}]}");
  EXPECT_THAT(ask("compare", body, flags).err, HasSubstr("a file that they name has changed"));
  EXPECT_THAT(call({"compare", folder.path(), "--out", folder.path()}).err,
              HasSubstr("one of the inputs"));
}

TEST_F(Compare, CallsNoTurnaroundBetterForLosingTheLongJobs) {
  const json result = answer("compare", kSixSlots,
                             Texts{"--set", "workloads.jobs.runtime={exponential: 30m}",
                                   "--variant", "cut:workloads.jobs.timeout=20m", "--runs", "10"});
  EXPECT_LT(result["variants"]["cut"]["delta"]["turnaround"]["mean"], 0);
  EXPECT_EQ(evaluate_objective(result["variants"]["cut"], "turnaround.mean"), "unknown");
}

}  // namespace
}  // namespace muster::test
