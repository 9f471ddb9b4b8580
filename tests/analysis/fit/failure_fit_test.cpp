#include <fmt/format.h>

#include "analysis/fit/failure_fit.hpp"
#include "tests/support/cloud.hpp"
#include "tests/support/command.hpp"

namespace muster::test {
namespace {

// Four nodes for 10 days. Node a is down on days 0 to 2, in two incidents that overlap, and b on
// days 1 to 2 and 9 to 10. That leaves 36 node-days of work for 3 outages.
const std::string kIncidentTable =
    "node,start,end\n"
    "a,2026-03-01 00:00:00,2026-03-02 12:00:00\n"
    "b,2026-03-10 00:00:00,2026-03-11 00:00:00\n"
    "a,2026-03-02 00:00:00,2026-03-03 00:00:00\n"
    "b,2026-03-02 00:00:00,2026-03-03 00:00:00\n";

Reply fit_log(const std::string& text, const Texts& flags = {"--nodes", "4", "-o", "json"}) {
  TempFolder folder;
  Texts arguments = {"fit", folder.write("log", text)};
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  return call(arguments);
}

TEST(FitFailures, GivesTheFiguresCountedByHand) {
  const auto fit = fit_log(kIncidentTable).json();
  EXPECT_EQ(fit["failures"]["mtbf"], "12d");
  EXPECT_EQ(fit["failures"]["repair"]["empirical"], nlohmann::json({"1d", "1d", "2d"}));
  // The 2.5% point of chi-squared with 6 degrees of freedom is 1.237.
  EXPECT_NEAR(fit["mtbf"]["high"].get<double>() / 86'400, 72 / 1.237, 0.1);
  const auto& statistics = fit["statistics"];
  EXPECT_NEAR(statistics["shareDown"]["recorded"], 0.1, 1e-9);
  EXPECT_NEAR(statistics["shareDown"]["secondHalf"], 0.05, 1e-9);
  EXPECT_EQ(statistics["nodesDownMax"]["recorded"], 2);
  EXPECT_EQ(statistics["shareThatFailed"]["recorded"], 0.5);
}

TEST(FitFailures, ReadsEventsAndASpreadsheetsTableAlike) {
  std::string events;
  for (const auto& [node, day, type] : {std::tuple("a", 0.0, "start"),
                                        {"a", 1, "start"},
                                        {"b", 1, "start"},
                                        {"a", 1.5, "end"},
                                        {"a", 2, "end"},
                                        {"b", 2, "end"},
                                        {"b", 9, "start"},
                                        {"b", 10, "end"}}) {
    events += fmt::format(R"({}{{"node_id": "{}", "event_time": {}, "event_type": "fault_{}"}})",
                          events.empty() ? "[" : ",", node, day, type);
  }
  const std::string expected = fit_log(kIncidentTable).out;
  EXPECT_EQ(fit_log(events + "]").out, expected);
  EXPECT_EQ(fit_log("\xEF\xBB\xBFHost;Cause;Failed at;Repaired at\r\na;GPU;0d;2d\r\nb;NIC;1d;2d\r\n"
                    "b;\"fan; again\";9d;10d\r\n;;;\r\n")
                .out,
            expected);
}

TEST(FitFailures, PrintsABlockThatAScenarioTakes) {
  const Play run("horizon: 1300d\nnodePools: [{name: p, count: 4, allocatable: {cpu: 1}}]\n" +
                 fit_log(kIncidentTable, {"--nodes", "4"}).out);
  EXPECT_NEAR(run["nodes.hoursUnderRepair"] / run["pools.p.nodeHours"], 0.1, 0.02);
}

TEST(FitFailures, RecoversIndependentFaultsAndWarnsOfWaves) {
  const auto fit_to = [](bool in_waves) {
    std::vector<Incident> incidents;
    for (int node = 0; node < 200; ++node) {
      RandomStream random(in_waves ? node / 50 : node);
      for (Millis time = draw(Exponential{50 * kDay}, random); time < 500 * kDay;
           time += 2 * kDay + draw(Exponential{50 * kDay}, random))
        incidents.push_back({std::to_string(node), time, time + 2 * kDay});
    }
    return fit_failures(incidents, 200, 1, {});
  };
  const FittedFailureModel fit = fit_to(false);
  EXPECT_LT(fit.least_mtbf, 50 * kDay);
  EXPECT_GT(fit.most_mtbf, 50 * kDay);
  const FitStatistic& down = *std::ranges::find(fit.statistics, "shareDown", &FitStatistic::name);
  for (const auto& share : {down.recorded, down.fitted, down.predicted, down.second_half})
    EXPECT_NEAR(share.value_or(0), 2.0 / 52, 0.004);
  EXPECT_THAT(fit.notes.warnings(), IsEmpty());
  EXPECT_THAT(fit_to(true).notes.warnings(), ElementsAre(HasSubstr("come in waves")));
}

TEST(FitFailures, NamesWhatIsWrongWithALog) {
  EXPECT_THAT(fit_log(kIncidentTable, {}).err, HasSubstr("--nodes, at least 2"));
  EXPECT_THAT(fit_log(kIncidentTable, {"--nodes", "1"}).err, HasSubstr("more nodes than"));
  EXPECT_THAT(fit_log(kIncidentTable + "c,2026-03-05 00:00:00,\n", {"--nodes", "4"}).err,
              HasSubstr("1 incident had no end"));
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "has no incident"},
      {"a,2d,1d\n", "before the start"},
      {"a,1d,\n", "no incident has an end"},
      {",1d,2d\n", "names no node"},
      {"a,1d,2026-03-05 00:00:00\n", "mixes dates and numbers"},
      {"a,46000.5,46001\n", "a spreadsheet's dates"},
      {"a,20260101,20260103\n", "a date or seconds"},
      {"a,2026-03-05,2026-03-05\n", "add the times of day"},
      {"a,2026-03-05,2062-03-06\n", "check the year"},
      {"gpu-[01-04],1d,2d\n", "several nodes"},
      {"a,0,0\n", "too little time"}};
  for (const auto& [rows, message] : cases) {
    const Reply reply = fit_log("node,start,end\n" + rows, {"--nodes", "4"});
    EXPECT_EQ(reply.status, 2) << rows;
    EXPECT_THAT(reply.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace muster::test
