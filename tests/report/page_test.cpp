#include "tests/support/experiments.hpp"

// What a report says. tests/browser has what it draws.
namespace muster::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Reports : public Experiment {
 protected:
  std::string summary(const std::string& command, const Texts& flags = {}) {
    return ask(command, kSixSlots, flags + Texts{"-o", "markdown"}).out;
  }

  std::string page_of(const std::string& command, const Texts& flags,
                      const std::string& body = kSixSlots) {
    std::filesystem::remove_all(folder.path("out"));
    EXPECT_NE(ask(command, body, flags + Texts{"--out", folder.path("out")}).status, 2);
    return folder.read("out/report.html");
  }
};

// The horizon is at 4h, and three big nodes cost 10.20 an hour.
TEST_F(Reports, OfARunOpenWithTheAnswer) {
  EXPECT_THAT(summary("run"),
              HasSubstr("**The objective is met: every job succeeds and 95% never queue, at a "
                        "cost of 40.80 over the first 4h.**"));
  EXPECT_THAT(
      summary("run", {"--set", "objectives=[{metric: makespan, atMost: 4h}]"}),
      HasSubstr("The objective is missed (the makespan is 4h45m and should be at most 4h)"));
  EXPECT_THAT(
      summary("run", {"--set", "nodePools.big.count=0"}),
      HasSubstr(
          "24 of 24 jobs do not succeed (24 still waiting when the run ended) and 24 never start"));
  EXPECT_THAT(summary("run", {"--set", "workloads.jobs.deadline=1m"}),
              HasSubstr("every job succeeds, 100% are late and"));
  EXPECT_THAT(
      summary("run", kAtRandom + Texts{"--runs", "5"}),
      testing::ContainsRegex("\\| Queued, 95th percentile \\| [0-9a-z.]+ ± [0-9a-z.]+ \\|"));
}

TEST_F(Reports, OfAComparisonNameTheCheapestThatMeetsTheObjectives) {
  EXPECT_THAT(summary("compare", {"--sweep", "nodePools.big.count=1,2,4", "--runs", "2"}),
              HasSubstr("“nodePools.big.count=2” is the best of those that meet the objectives: it "
                        "costs least. Against the base, it lowers the cost by 33%."));
  EXPECT_THAT(
      summary("compare", {"--sweep", "nodePools.big.count=0,2", "--set", "objectives=null"}),
      HasSubstr("“nodePools.big.count=2” is the best of those that lose the fewest jobs: it costs "
                "least, and there are no objectives"));
  EXPECT_THAT(summary("compare", {"--set", "nodePools.big.count=2", "--runs", "1"}),
              HasSubstr("cannot be judged from one run"));
}

// 5.40 an hour for 730 hours, against 10.20.
TEST_F(Reports, OfAPlanGiveTheClusterAndItsPrice) {
  EXPECT_THAT(summary("plan"), HasSubstr("has 2 nodes in “small” and 1 node in “big”, and costs "
                                         "3,942 a month, 47% less than today."));
}

// The plan saves 3,504 a month.
TEST_F(Reports, GiveMoneyInTheScenariosCurrency) {
  EXPECT_THAT(summary("plan", {"--set", "currency=EUR"}),
              testing::AllOf(HasSubstr("costs €3,942 a month"), HasSubstr("€42,048 a year less"),
                             HasSubstr("| Cost a month (EUR) |"), HasSubstr("| ✓ the plan |")));
  EXPECT_THAT(summary("run", {"--set", "currency=CHF"}), HasSubstr("at a cost of CHF 40.80 over"));
  EXPECT_THAT(
      summary("compare", {"--set", "currency=GBP", "--variant", "two:nodePools.big.count=2"}),
      HasSubstr("| Cost | -£13.60 | from £40.80;"));
}

TEST_F(Reports, OfAComparisonListWhatOnlyAVariantAssumes) {
  for (const char* format : {"table", "json", "markdown"}) {
    const Texts flags = {"--variant", "v:scheduler=volcano", "--runs", "1", "-o", format};
    EXPECT_THAT(ask("compare", kSixSlots, flags).out,
                testing::ContainsRegex("In .?\"v.?\": Volcano has"));
  }
}

TEST_F(Reports, EndWithWhatTheyRestOn) {
  const std::string text = summary("compare", {"--variant", "a b:nodePools.big.count=2", "--set",
                                               "drain=1d", "--seed", "7", "--threads", "1"});
  EXPECT_THAT(text, HasSubstr("- muster 0."));
  EXPECT_THAT(text, testing::EndsWith("s.yaml --set drain=1d --variant 'a b:nodePools.big.count=2' "
                                      "--max-runs 160 --seed 7\n```\n\n</details>\n"));
}

TEST_F(Reports, KeepNamesAsText) {
  const Texts names = {"--set", "name=</script><b>|", "--set", "workloads[0].name=</script><b>|"};
  for (const Texts& more : {Texts{"run"}, Texts{"compare", "--variant", "<b>|:drain=1h"},
                            Texts{"plan", "--vary", "nodePools.big.count=2..3"}}) {
    const Texts flags = names + Texts(more.begin() + 1, more.end());
    EXPECT_THAT(page_of(more[0], flags), Not(HasSubstr("<b>")));
    const std::string text = summary(more[0], flags);
    const std::string prose = text.substr(0, text.find("```"));
    EXPECT_THAT(prose, HasSubstr("&lt;/script&gt;&lt;b&gt;\\|"));
    EXPECT_THAT(prose, Not(testing::AnyOf(HasSubstr("<b>"), HasSubstr("&gt;|"))));
  }
}

TEST_F(Reports, AreTheSameBytesOnAnyNumberOfThreads) {
  const Texts flags = kAtRandom + Texts{"--runs", "4"};
  EXPECT_EQ(page_of("run", flags), page_of("run", flags + Texts{"--threads", "1"}));
}

TEST_F(Reports, AggregatePlacementsWhoseNamesWouldSwellThem) {
  const std::string name(150, '<');
  const std::string page = page_of("run", {}, R"(scheduler: fifo
nodePools: [{name: n, count: 50, allocatable: {cpu: 100}}]
workloads:
- runtime: 1h
  gang: {roles: [{name: w, replicas: 5000, requests: {cpu: 1}}]}
  name: )" + name);
  EXPECT_THAT(page, HasSubstr("Aggregated: 5,000 placements"));
  EXPECT_LT(page.size(), 1'000'000);
}

}  // namespace
}  // namespace muster::test
