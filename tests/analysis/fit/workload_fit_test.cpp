#include <numeric>

#include "base/empirical_sample.hpp"
#include "tests/support/command.hpp"
#include "tests/support/replayed.hpp"

namespace muster::test {
namespace {

std::vector<Millis> arrivals_by(const std::string& arrivals, Millis horizon,
                                const std::string& more = "") {
  const Scenario scenario =
      scenario_of("workloads: [{name: w, batch: {}, arrivals: " + arrivals + "}]\n" + more);
  ArrivalGenerator stream(scenario.workloads.front().arrivals, RandomStream(7));
  std::vector<Millis> times;
  for (auto next = stream.next(); next && next->time < horizon; next = stream.next())
    times.push_back(next->time);
  return times;
}

// Three times as busy from noon.
const char* const kAfternoons = "daily: [1,1,1,1,1,1,1,1,1,1,1,1,3,3,3,3,3,3,3,3,3,3,3,3]";

TEST(RateCycles, ShapeTheRateAndKeepItsMean) {
  // Time 0 is a Friday's 12:30.
  const std::vector<Millis> times =
      arrivals_by(fmt::format("{{poisson: 50/h, {}, weekly: [1,1,1,1,1,0,0]}}", kAfternoons),
                  28 * kDay, "startDate: 2026-03-06T12:30:00Z");
  const auto share = [&](Millis period, Millis from) {
    const auto jobs = std::ranges::count_if(
        times, [&](Millis time) { return (time + 4 * kDay + 750 * kMinute) % period >= from; });
    return static_cast<double>(jobs) / static_cast<double>(times.size());
  };
  // Four standard deviations each.
  EXPECT_NEAR(static_cast<double>(times.size()), 33'600, 740);
  EXPECT_NEAR(share(kDay, 12 * kHour), 0.75, 0.01);
  EXPECT_EQ(share(7 * kDay, 5 * kDay), 0);
}

TEST(Bursts, ComeAtOneInstantAndKeepTheRate) {
  std::map<Millis, int> sizes;
  const std::vector<Millis> times =
      arrivals_by("{poisson: 40/h, bursts: {1: 3, 5: 1}}", 500 * kHour);
  for (const Millis time : times) ++sizes[time];
  // 10,000 bursts with a mean square of 7 give a standard deviation of 265 jobs.
  EXPECT_NEAR(static_cast<double>(times.size()), 20'000, 1060);
  EXPECT_NEAR(
      static_cast<double>(std::ranges::count_if(sizes, [](auto each) { return each.second == 5; })),
      2500, 200);
}

TEST(RateCycles, AreRefusedWhereTheyMeanNothing) {
  for (const auto& [arrivals, message] : std::vector<std::pair<std::string, std::string>>{
           {"{poisson: 1/h, weekly: [1, 2]}", "give 7, one for each day from Monday"},
           {"{poisson: 1/h, weekly: [0,0,0,0,0,0,0]}", "no weight above 0"},
           {"{every: 1h, bursts: 2}", "only poisson takes it"}}) {
    EXPECT_THAT(error_of([&, &text = arrivals] { return arrivals_by(text, kDay); }),
                testing::HasSubstr(message));
  }
}

TEST(DistributionLike, KeepsTheMean) {
  EXPECT_THAT(std::get<Empirical>(distribution_like({90, 30, 0}, 2)).values,
              testing::ElementsAre(10, 70));
  EXPECT_EQ(std::get<FixedDuration>(distribution_like({5, 5}, 2)).value, 5);
}

// Every fourth job has 16 GPUs for 2h, and the rest 1 for 10m.
std::string trace_with(const std::string& arrivals) {
  constexpr Millis kMonday = 20'514 * kDay;
  std::string csv = "Submit Time,Duration (min),GPUs\n";
  RandomStream random(3);
  for (const Millis time : arrivals_by(arrivals, 28 * kDay))
    csv +=
        fmt::format("{},{}\n", to_seconds(kMonday + time), random() % 4 == 0 ? "120,16" : "10,1");
  return csv;
}

TEST(FitJobs, RecoversTheModelThatMadeATraceAndPrintsOneThatRuns) {
  TempFolder folder;
  const std::string file = folder.write(
      "jobs.csv",
      trace_with(fmt::format("{{poisson: 6/h, {}, weekly: [4,4,4,4,4,1,1]}}", kAfternoons)));
  const nlohmann::json fit = call({"fit", file, "-o", "json"}).json();
  const nlohmann::json& workloads = fit["scenario"]["workloads"];
  ASSERT_EQ(workloads.size(), 2);
  EXPECT_EQ(workloads[1]["runtime"], "2h");
  EXPECT_EQ(workloads[1]["gang"]["roles"][0]["replicas"], 2);
  EXPECT_NEAR(std::stod(workloads[1]["arrivals"]["poisson"].get<std::string>()), 1.5, 0.2);
  const std::vector<double> daily = workloads[0]["arrivals"]["daily"];
  EXPECT_NEAR(std::reduce(daily.begin() + 12, daily.end()) / 24, 0.75, 0.03);
  EXPECT_NEAR(workloads[0]["arrivals"]["weekly"][6], 7 / 22.0, 0.1);
  // 1.5/h x 2h x 16 and 4.5/h x 10m x 1.
  for (const char* side : {"recorded", "model"})
    EXPECT_NEAR(fit["statistics"]["nvidia.com/gpu.load"][side], 48.75, 6);

  const Reply run = call({"run", folder.write("model.yaml", call({"fit", file}).out), "-o", "json",
                          "--set", "horizon=7d", "--set",
                          "nodePools=[{name: p, count: 40, allocatable: {nvidia.com/gpu: 8}}]"});
  EXPECT_NEAR(run.json()["metrics"]["jobs"]["succeeded"], 1008, 140);
}

TEST(FitJobs, FindsNoCycleOrBurstInASteadyTrace) {
  TempFolder folder;
  const nlohmann::json fit =
      call({"fit", folder.write("jobs.csv", trace_with("{poisson: 2/h}")), "-o", "json"}).json();
  EXPECT_EQ(fit["scenario"]["workloads"][0]["arrivals"].size(), 1);
}

TEST(FitJobs, TakesColumnsThatItCannotGuess) {
  TempFolder folder;
  const std::string file = folder.write("jobs.csv", "when,took\n0,60\n3600,60\n");
  EXPECT_THAT(call({"fit", file, "--format", "jobs"}).err,
              testing::HasSubstr("--set columns.submit=HEADER"));
  const Reply fit =
      call({"fit", file, "--set", "columns={submit: when, runtime: took}", "-o", "json"});
  EXPECT_EQ(fit.json()["scenario"]["workloads"][0]["arrivals"]["poisson"], "1/h");
}

}  // namespace
}  // namespace muster::test
