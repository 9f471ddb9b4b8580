#include "planner/search/plan.hpp"

#include "tests/frameworks/spark/log_writer.hpp"
#include "tests/support/experiments.hpp"

namespace muster::test {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;
using Plan = Experiment;

json mix(int small, int big) {
  return {{"nodePools.small.count", small}, {"nodePools.big.count", big}};
}

TEST_F(Plan, FindsTheCheapestMixAndReviewsIt) {
  const json result = answer("plan", kSixSlots);
  EXPECT_EQ(result["feasible"], true);
  EXPECT_EQ(result["best"]["set"], mix(2, 1));
  EXPECT_NEAR(result["best"]["monthlyCost"], 5.4 * 730, 1e-6);
  EXPECT_NEAR(result["today"]["monthlyCost"], 10.2 * 730, 1e-6);
  EXPECT_EQ(result["binding"]["metric"], "wait.max");
  EXPECT_EQ(result["moreJobsLost"]["flagged"], false);
  // With five slots each round of jobs waits 5 minutes longer than the one before.
  EXPECT_EQ(result["oneFewer"][0]["set"], mix(1, 1));
  EXPECT_EQ(result["oneFewer"][0]["objectives"][0]["value"], 20 * 60);
  // Six periods must last 55 minutes, less the minute allowed over four rounds: a factor of 1.096.
  EXPECT_EQ(result["headroom"]["growth"], 1.07);
  EXPECT_EQ(result["headroom"]["breaksAt"], 1.1);
  EXPECT_LT(result["search"]["pointsTried"], 65 / 2);
  const json& frontier = result["frontier"];
  ASSERT_GE(frontier.size(), 2);
  for (std::size_t i = 1; i < frontier.size(); ++i) {
    EXPECT_GT(frontier[i]["cost"], frontier[i - 1]["cost"]);
    EXPECT_LT(frontier[i]["value"], frontier[i - 1]["value"]);
  }
}

TEST_F(Plan, SummarisesForATerminal) {
  const std::string text = ask("plan", kSixSlots).out;
  EXPECT_THAT(text, HasSubstr("3,942.00 a month, against 7,446.00 today (-47.1%)"));
  EXPECT_THAT(text, ContainsRegex("nodePools.small.count=1 +wait.max is 20m, 19m past its bound"));
  // On the frontier, a small node and a big one cost 4.40 for each of 730 hours, or 3,212. They put
  // off 95 minutes of work in 4 hours, at up to 1 an hour, which adds at most 289.
  EXPECT_THAT(text,
              ContainsRegex("nodePools.small.count=1 +3,[2-4][0-9.]+ +20m +[0-9]+ +missed\n"));
}

TEST_F(Plan, ClosesInOnTheAnswerInAHugeGrid) {
  const json result =
      answer("plan", kSixSlots,
             {"--vary", "nodePools.small.count=0..400", "--vary", "nodePools.big.count=0..400"});
  EXPECT_EQ(result["best"]["set"], mix(2, 1));
  EXPECT_LT(result["trials"], 200);
}

TEST_F(Plan, VariesChoicesThatAreNoNumbers) {
  // With two CPUs to a small node, three of them are cheapest.
  const json result =
      answer("plan", kSixSlots,
             {"--set", "nodePools.big.count=0", "--vary", "nodePools.small.count=0..12", "--vary",
              "nodePools.small.allocatable=[{cpu: 1}, {cpu: 2}, {cpu: 500m}]"});
  EXPECT_EQ(result["best"]["set"],
            (json{{"nodePools.small.count", 3}, {"nodePools.small.allocatable", {{"cpu", 2}}}}));
}

TEST_F(Plan, ScalesTheLoadByTheGrowth) {
  // Eleven slots: two big nodes and three small at 9.80 beat three big at 10.20.
  EXPECT_EQ(answer("plan", kSixSlots + "growth: 2")["best"]["set"], mix(3, 2));
}

TEST_F(Plan, MeetsAnObjectiveThatMoreNodesBreak) {
  // Two big nodes are cheapest here, but idle too much.
  const json result = answer(
      "plan", kSixSlots,
      {"--set", "nodePools.big.pricePerHour=1.5", "--set",
       "objectives=[{metric: wait.max, atMost: 1m}, {metric: utilisation.cpu, atLeast: 70%}]"});
  EXPECT_EQ(result["best"]["set"], mix(2, 1));
}

TEST_F(Plan, DoesNotTrustThatMoreNodesHelp) {
  // Jobs prefer the big nodes, which evict them after a minute.
  const json result =
      answer("plan", kSixSlots + R"(overlays:
- tolerations: [{key: brief, operator: Exists, effect: NoExecute, tolerationSeconds: 60}])",
             {"--set", "nodePools.big.taints=[{key: brief, effect: NoExecute}]", "--set",
              "objectives=[{metric: wait.max, atMost: 1m}, {metric: jobs.failed, atMost: 0}]"});
  EXPECT_EQ(result["best"]["set"], mix(6, 0));
  EXPECT_THAT(result["warnings"].dump(), HasSubstr("more nodes do not always help"));
}

TEST_F(Plan, VariesTheLimitsOfAnAutoscaledPool) {
  // Six nodes must be allowed. Any that are there from the start are paid for before they are used.
  const json result = answer(
      "plan", kSixSlots + "autoscaler: cluster-autoscaler",
      {"--set", "nodePools=[{name: a, min: 0, max: 1, allocatable: {cpu: 1}, pricePerHour: 1}]",
       "--set", "objectives=[{metric: wait.max, atMost: 5m}]", "--vary", "nodePools.a.min=0..8",
       "--vary", "nodePools.a.max=1..8"});
  EXPECT_EQ(result["best"]["set"]["nodePools.a.min"], 0);
  EXPECT_GE(result["best"]["set"]["nodePools.a.max"], 6);
}

TEST_F(Plan, AddsFixedNodesThatSpareAnAutoscalerDearerOnes) {
  // Six small nodes cost 6 an hour. With any fewer, a big one at 9 is needed nearly all the time.
  const json result = answer(
      "plan", kSixSlots + "autoscaler: cluster-autoscaler",
      {"--set", "nodePools.big={name: big, min: 0, max: 2, allocatable: {cpu: 8}, pricePerHour: 9}",
       "--set", "objectives=[{metric: wait.max, atMost: 5m}]", "--vary",
       "nodePools.small.count=0..12", "--vary", "nodePools.big.max=1..6"});
  EXPECT_EQ(result["best"]["set"]["nodePools.small.count"], 6);
}

// With five slots or fewer, jobs wait over 5 minutes and so time out, which keeps the waits short.
TEST_F(Plan, DoesNotSaveByLettingJobsFailUnlessAnObjectiveAllowsIt) {
  const auto planned = [&](const std::string& more) {
    return answer("plan", kSixSlots,
                  {"--set", "workloads.jobs.timeout=59m", "--set",
                   "objectives=[{metric: wait.max, atMost: 15m}" + more + "]"});
  };
  const json guarded = planned("");
  EXPECT_EQ(guarded["best"]["set"], mix(2, 1));
  EXPECT_THAT(guarded["warnings"].dump(), HasSubstr("objective jobs.failedFraction <= 1%"));
  const json allowed = planned(", {metric: jobs.failedFraction, atMost: 100%}");
  EXPECT_GT(allowed["best"]["metrics"]["jobs"]["failed"], 0);
  EXPECT_EQ(allowed["moreJobsLost"]["flagged"], true);
  EXPECT_THAT(allowed["warnings"].dump(), HasSubstr("loses more jobs"));
}

// On five slots or fewer nearly every job times out, which is over 20 times the added bound of 1%.
TEST_F(Plan, StopsNoTrialForAnObjectiveThatItAdded) {
  const json result = answer("plan", kSixSlots,
                             {"--set", "workloads.jobs.timeout=59m", "--set",
                              "objectives=[{metric: wait.max, atMost: 2h}]"});
  EXPECT_THAT(result["warnings"].dump(), HasSubstr("objective jobs.failedFraction"));
  EXPECT_EQ(result["search"]["trialsStoppedEarly"], 0);
}

// One slot does a sixth of the work that arrives.
TEST_F(Plan, SaysThatItDoesNotKeepUp) {
  const Reply lax =
      ask("plan", kSixSlots, {"--set", "objectives=[{metric: wait.max, atMost: 9d}]"});
  EXPECT_THAT(lax.out, HasSubstr("Beware: it does not keep up with \"jobs\""));
  EXPECT_THAT(ask("plan", kSixSlots).out, testing::Not(HasSubstr("Beware")));
}

TEST_F(Plan, SaysWhyNothingSuffices) {
  const Reply gang = ask("plan", kSixSlots, {"--set", "workloads.jobs.gang.roles.w.replicas=29"});
  EXPECT_EQ(gang.status, 1);
  EXPECT_THAT(gang.out, HasSubstr("a job of jobs needs room for 29 of its w pods at once"));

  const json load = answer("plan", kSixSlots + "growth: 12");
  EXPECT_EQ(load["feasible"], false);
  EXPECT_TRUE(load["best"].is_null());
  EXPECT_EQ(load["closest"]["set"], mix(12, 4));
  EXPECT_THAT(load["unmetBound"].dump(), ContainsRegex("at least [0-9.]+ cpu"));
  EXPECT_LT(load["trials"], 25);
}

TEST_F(Plan, ConfirmsOnSeedsThatTheSearchDidNotUse) {
  const json result = answer("plan", kSixSlots, kAtRandom + Texts{"--out", folder.path("a/b")});
  const json& best = result["best"];
  EXPECT_GE(best["seed"], 1 + planning::kMostSearchRuns);
  EXPECT_GT(best["objectives"][0]["limit"], best["metrics"]["wait"]["mean"]);
  EXPECT_LE(best["objectives"][0]["limit"], 120);
  const Reply again = call({"run", folder.path("a/b/plan.yaml"), "-o", "json", "--seed",
                            best["seed"].dump(), "--runs", best["runs"].dump()});
  EXPECT_EQ(again.json()["metrics"], best["metrics"]);
}

TEST_F(Plan, WritesAScenarioWhoseFilesAreStillFound) {
  folder.write("two.csv", "at,for,cpu\n0,60,1\n0,60,1\n");
  const std::string body =
      R"(nodePools: [{name: n, count: 1, allocatable: {cpu: 1}, pricePerHour: 1}]
workloads: [{name: t, trace: {file: two.csv, format: csv, columns: {submit: at, runtime: for, cpu: cpu}}}]
objectives: [{metric: wait.max, atMost: 1s}]
plan: {vary: {nodePools.n.count: [1, 2, 3], workloads.t.trace.file: [two.csv]}})";
  EXPECT_EQ(ask("plan", body, {"--out", folder.path("out")}).status, 0);
  const Reply again = call({"run", folder.path("out/plan.yaml"), "-o", "json"});
  EXPECT_EQ(again.json()["metrics"]["nodes"]["peak"], 2);
  EXPECT_THAT(call({"plan", folder.path("out/plan.yaml"), "--out", folder.path("out")}).err,
              HasSubstr("overwrite"));
}

TEST_F(Plan, WritesAScenarioThatFindsAnEventLogWithNoExtension) {
  folder.write("spark-5f3a", LogWriter(json::object()).stage({0, 0, 60, {60}}).end(60));
  const std::string body =
      R"(nodePools: [{name: n, count: 1, allocatable: {cpu: 2, memory: 8Gi}, pricePerHour: 1}]
workloads: [{name: t, spark: {eventLog: spark-5f3a}}]
objectives: [{metric: wait.max, atMost: 1s}]
plan: {vary: {nodePools.n.count: [1, 2], workloads.t.spark.eventLog: [spark-5f3a]}})";
  EXPECT_EQ(ask("plan", body, {"--out", folder.path("out")}).status, 0);
  EXPECT_EQ(call({"run", folder.path("out/plan.yaml")}).status, 0);
}

TEST_F(Plan, SaysWhenItsBudgetEndedTheSearch) {
  const json result = answer("plan", kSixSlots, {"--set", "plan.maxTrials=1"});
  EXPECT_EQ(result["feasible"], true);
  EXPECT_THAT(result["warnings"].dump(), HasSubstr("plan.maxTrials"));
}

TEST_F(Plan, RefusesWhatCannotBePlanned) {
  expect_refusals(
      "plan", kSixSlots,
      {{{"--set", "nodePools.big.pricePerHour=null"}, R"(s.yaml:11: pool "big" has no price)"},
       {{"--set", "objectives=null"}, "there are no objectives"},
       {{"--set", "plan=null"}, "there is nothing to vary"},
       {{"--set", "plan.confidense=99%"}, R"(did you mean "confidence")"},
       {{"--set", "plan.confidence=95"}, "which is no confidence"},
       {{"--vary", "nodePools.smal.count=0..3"}, R"(did you mean "small")"},
       {{"--vary", "nodePools.big.count=1,two"}, "is no number of nodes"},
       {{"--vary", "scheduler=fifo,volcano,kube,nomad"}, "nomad"},
       {{"--vary", "growth=1..3"}, "part of the question"}});
}

TEST_F(Plan, RefusesFreePoolsAndAMaxThatDoesNothing) {
  expect_refusals(
      "plan", kSixSlots,
      {{{"--vary", "nodePools=[[{name: p, count: 9, allocatable: {cpu: 1}}]]"}, "has no price"},
       {{"--set", "nodePools=[{name: p, min: 1, max: 2, allocatable: {cpu: 1}, pricePerHour: 1}]",
         "--vary", "nodePools.p.max=1..9"},
        "max does nothing without an autoscaler"}});
}

TEST_F(Plan, ClaimsNoHeadroomThatAddsNoJob) {
  const json result =
      answer("plan", kSixSlots, {"--set", "workloads.jobs.arrivals={at: [0s, 0s]}"});
  EXPECT_EQ(result["best"]["set"], mix(2, 0));
  EXPECT_EQ(result["headroom"]["growth"], 1);
}

TEST_F(Plan, WritesAScenarioThatFindsFilesNamedInsideAValue) {
  const std::string queues = folder.write("q.yaml", queue("q", ""));
  ASSERT_EQ(ask("plan", kSixSlots,
                {"--set", "include=[" + std::filesystem::relative(queues).string() + "]", "--out",
                 folder.path("a/b/c")})
                .status,
            0);
  EXPECT_EQ(call({"run", folder.path("a/b/c/plan.yaml")}).status, 0);
}

TEST_F(Plan, DoesNotAvoidFailuresByRunningNothing) {
  const json result = answer("plan", kSixSlots,
                             {"--set", "objectives=[{metric: jobs.failedFraction, atMost: 1%}]"});
  EXPECT_EQ(result["best"]["metrics"]["jobs"]["succeeded"], 24);
}

// Four nodes are busy for all ten days. Reserving them costs 4 an hour, and the job that arrives an
// hour before the horizon adds an hour at 2. The 27 days for which it runs on are not paid for.
TEST_F(Plan, MinimisesTheCostOfTheWindowAndNotOfAnEmptyTail) {
  const json result = answer("plan", R"(horizon: 10d
warmup: 1d
autoscaler: cluster-autoscaler
nodePools:
- {name: reserved, count: 5, allocatable: {cpu: 1}, pricePerHour: 1}
- {name: burst, min: 0, max: 9, allocatable: {cpu: 1}, pricePerHour: 2}
workloads:
- {name: steady, arrivals: {every: 1h}, runtime: 4h, gang: {roles: [{name: w, requests: {cpu: 1}}]}}
- {name: long, start: 239h, runtime: 27d, gang: {roles: [{name: w, requests: {cpu: 1}}]}}
objectives: [{metric: queued.p95, atMost: 30m}]
plan: {vary: {nodePools.reserved.count: {from: 0, to: 8}}})");
  EXPECT_EQ(result["best"]["set"]["nodePools.reserved.count"], 4);
  EXPECT_EQ(result["minimised"], "windowMonthlyCost");
  EXPECT_NEAR(result["best"]["windowMonthlyCost"], (4 + 2.0 / 216) * 730, 1);
  EXPECT_NEAR(result["today"]["windowMonthlyCost"], 5 * 730, 1e-6);
}

// Eight jobs of an hour come an hour before the horizon. One small node costs 2 by then, but puts
// off 7 more. One big node does them all in time, for 6.
TEST_F(Plan, PaysForWorkThatItPutsOffPastTheHorizon) {
  const json result = answer(
      "plan", kSixSlots,
      {"--set", "horizon=2h", "--set",
       "workloads.jobs={name: jobs, start: 1h, count: 8, runtime: 1h, " + gang(1, "cpu: 1") + "}",
       "--set", "nodePools.big={name: big, count: 1, allocatable: {cpu: 8}, pricePerHour: 3}",
       "--set", "objectives=[{metric: queued.max, atMost: 1d}]"});
  EXPECT_EQ(result["best"]["set"], mix(0, 1));
}

// A small node takes 8 hours for these jobs, and a big one 2 hours at 3.40.
TEST_F(Plan, PaysForABatchWithNoHorizonOnce) {
  const Texts flags = {
      "--set", "horizon=null",
      "--set", "workloads.jobs={name: jobs, count: 8, runtime: 1h, " + gang(1, "cpu: 1") + "}",
      "--set", "objectives=[{metric: queued.max, atMost: 1d}]"};
  const json result = answer("plan", kSixSlots, flags);
  EXPECT_EQ(result["minimised"], "cost");
  EXPECT_NEAR(result["best"]["cost"], 6.8, 1e-9);
  EXPECT_THAT(ask("plan", kSixSlots, flags).out,
              HasSubstr("6.80 for these jobs, against 10.20 today"));
}

const std::string kTwoKindsOfJob = R"(horizon: 4h
nodePools:
- {name: small, count: 1, allocatable: {cpu: 8}, labels: {size: small}, pricePerHour: 1}
- {name: big, count: 10, allocatable: {cpu: 8}, labels: {size: big}, pricePerHour: 10}
workloads:
- {name: tick, arrivals: {cron: "* 0-3 * * *"}, runtime: 30s, gang: {roles: [{name: w, requests: {cpu: 1}, nodeSelector: {size: small}}]}}
- {name: heavy, count: 10, runtime: 21m, gang: {roles: [{name: w, requests: {cpu: 8}, nodeSelector: {size: big}}]}}
plan: {vary: {nodePools.big.count: {from: 0, to: 10}}}
)";

// With one big node 9 of 250 jobs wait, which is under 5%.
TEST_F(Plan, CountsTheJobsOfACronThatFiresInAFewHours) {
  const json result =
      answer("plan", kTwoKindsOfJob + "objectives: [{metric: wait.p95, atMost: 1m}]");
  EXPECT_EQ(result["best"]["set"]["nodePools.big.count"], 1);
}

// The last heavy job waits 21m on five to nine nodes, which is over 20 times a bound of 1m.
TEST_F(Plan, NamesTheWorkloadWhoseFigureItGives) {
  for (const std::string bound : {"1m", "20m"}) {
    const std::string body =
        kTwoKindsOfJob + "objectives: [{metric: wait.max, atMost: " + bound + ", workload: '*'}]";
    const json result = answer("plan", body);
    EXPECT_EQ(result["binding"]["workload"], "heavy");
    EXPECT_EQ(result["headroom"]["objective"]["workload"], "heavy");
    const std::string text = ask("plan", body, {"--set", "nodePools.big.count=5"}).out;
    EXPECT_THAT(text, ContainsRegex("wait.max of tick <= " + bound + " +0s +0s"));
    EXPECT_THAT(text, ContainsRegex("wait.max of heavy <= " + bound + " +21m +0s +0s +binds"));
    EXPECT_THAT(text, ContainsRegex("big.count=9 +wait.max of heavy"));
  }
}

TEST_F(Plan, DoesNotSaveByLeavingAWorkloadWithNoObjectiveUnrun) {
  const json result = answer(
      "plan", kTwoKindsOfJob + "objectives: [{metric: wait.max, atMost: 1m, workload: tick}]");
  EXPECT_EQ(result["best"]["set"]["nodePools.big.count"], 1);
  EXPECT_EQ(result["binding"]["metric"], "jobs.stuck");
  EXPECT_THAT(result["warnings"].dump(), HasSubstr("added the objective jobs.stuck"));
}

TEST_F(Plan, DoesNotSaveByLeavingJobsOfTheWarmUpUnrun) {
  const std::string body =
      kTwoKindsOfJob + "warmup: 1h\nobjectives: [{metric: wait.max, atMost: 1m, workload: tick}]";
  EXPECT_EQ(answer("plan", body)["best"]["set"]["nodePools.big.count"], 1);
  const Texts none = {"--set", "nodePools.big.count=0"};
  EXPECT_EQ(answer("compare", body, none)["recommended"], "base");
  EXPECT_THAT(ask("run", body, none).out, HasSubstr("10 from the warm-up left waiting"));
}

// The one heavy job is under 1% of all 241.
TEST_F(Plan, DoesNotSaveByFailingTheWholeOfASmallWorkload) {
  const json result = answer(
      "plan", kTwoKindsOfJob + "objectives: [{metric: wait.max, atMost: 1m, workload: tick}]",
      {"--set", "workloads.heavy.count=1", "--set", "workloads.heavy.timeout=1h"});
  EXPECT_EQ(result["best"]["set"]["nodePools.big.count"], 1);
}

// Seeds 1 and 2 bring 47 jobs each, and on three small nodes none waits. Over 200 runs, two small
// nodes cost 13% less than three, although on seed 1 they cost more.
TEST_F(Plan, DoesNotTakeRunsThatAreAlikeByChanceForATrace) {
  const json result = answer("plan", R"(horizon: 12h
warmup: 1h
scheduler: fifo
autoscaler: cluster-autoscaler
nodePools:
- {name: small, count: 4, allocatable: {cpu: 2}, pricePerHour: 1}
- {name: big, min: 0, max: 2, allocatable: {cpu: 8}, pricePerHour: 3.7}
workloads:
- {name: a, arrivals: {poisson: 4/h}, runtime: 20m, gang: {roles: [{name: w, requests: {cpu: 1}}]}}
- {name: b, arrivals: {at: [2h, 2h, 2h, 5h, 11h, 11h]}, runtime: 30s, gang: {roles: [{name: w, replicas: 2, requests: {cpu: 1}}]}}
objectives: [{metric: queued.mean, atMost: 3m}]
plan: {vary: {nodePools.small.count: {from: 0, to: 6}, nodePools.big.max: {from: 1, to: 4}}}
)");
  EXPECT_EQ(result["best"]["set"]["nodePools.small.count"], 2);
}

TEST_F(Plan, RefusesAnAutoscaledPoolWithNoPrice) {
  expect_refusals("plan", kSixSlots + "autoscaler: karpenter",
                  {{{"--set", "nodePools.big={name: big, min: 0, max: 9, allocatable: {cpu: 4}}",
                     "--vary", "nodePools.small.count=0..6"},
                    "autoscaled pool \"big\" has no price"}});
}

TEST_F(Plan, WarnsOfQuestionsThatCannotMeanWhatTheySay) {
  const auto warnings = [&](const std::string& objective) {
    return answer("plan", kSixSlots,
                  {"--set", "objectives=[{metric: " + objective + "}]"})["warnings"]
        .dump();
  };
  EXPECT_THAT(warnings("jobs.lateFraction, atMost: 1%"), HasSubstr("no workload has a deadline"));
  EXPECT_THAT(answer("plan", kSixSlots, {"--set", "horizon=10m"})["warnings"].dump(),
              HasSubstr("82% of the jobs' work falls after the horizon"));
  EXPECT_THAT(warnings("wait.max, atMost: 1m"), testing::Not(HasSubstr("horizon")));
}

}  // namespace
}  // namespace muster::test
