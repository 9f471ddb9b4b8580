#include "tests/support/experiments.hpp"
#include "tests/support/gangs.hpp"

namespace muster::test {
namespace {

using testing::ContainsRegex;
using ContentionReports = Experiment;

// `a` takes the whole cohort for two hours, and b's job waits from 1h.
const std::string kBorrower = under("kueue", 1, 100,
                                    {job("a", 8, 1, "queue: a, runtime: 2h"),
                                     job("b", 3, 1, "queue: b, start: 1h, runtime: 1h")}) +
                              kueue_object("ResourceFlavor", "f", "") +
                              cluster_queue("a", "4", "cohortName: c") +
                              cluster_queue("b", "4", "cohortName: c");

TEST_F(ContentionReports, SayWhatWasStranded) {
  const std::string body = under(
      "kube", 2, 8,
      {job("five", 1, 5, "count: 2, runtime: 4h"), job("six", 1, 6, "start: 1h, runtime: 1h")});
  const Texts priced = {"--set", "nodePools.n.pricePerHour=8"};
  const std::string text = ask("run", body, priced).out;
  EXPECT_THAT(text, HasSubstr("100% for room that was free but scattered"));
  EXPECT_THAT(text, HasSubstr("18 hours of cpu, worth 18.00, stood free"));
  EXPECT_THAT(text, ContainsRegex("six +3h +0% +100% +0% +0%"));
  EXPECT_THAT(ask("run", body, priced + Texts{"-o", "markdown"}).out,
              HasSubstr("18 hours of cpu, worth 18.00, stood free"));
}

TEST_F(ContentionReports, GiveEachQueuesTotalsAndItsSeries) {
  EXPECT_THAT(ask("run", kBorrower, {"--out", folder.path("out")}).out,
              ContainsRegex("\nb +12 +3 +0 +8 +1h"));
  // The run lasts 3h and 2s, which makes steps of 30s.
  const std::string series = folder.read("out/queues.csv");
  EXPECT_THAT(series, HasSubstr("\n0,30,a,cpu,4.000,8.000,4.000,0.000,0.000\n"));
  EXPECT_THAT(series, HasSubstr("\n3600,3630,b,cpu,4.000,0.000,0.000,4.000,30.000\n"));
  EXPECT_THAT(folder.read("out/report.html"), HasSubstr("Queue b"));
}

TEST_F(ContentionReports, JudgeAnObjectiveForEveryQueue) {
  const auto verdicts = answer(
      "run", kBorrower,
      {"--set", "objectives=[{metric: 'fairness.*.waitedUnderQuota', atMost: 10m}]"})["objectives"];
  ASSERT_EQ(verdicts.size(), 2);
  EXPECT_EQ(verdicts[0]["met"], true);
  EXPECT_EQ(verdicts[1]["met"], false);
  EXPECT_EQ(verdicts[1]["metric"], "fairness.b.waitedUnderQuota");
}

}  // namespace
}  // namespace muster::test
