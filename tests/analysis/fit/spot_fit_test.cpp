#include <cmath>

#include "analysis/fit/fleet_size_series.hpp"
#include "analysis/fit/spot_fit.hpp"
#include "base/text.hpp"
#include "tests/support/cloud.hpp"
#include "tests/support/command.hpp"
#include "tests/support/shared.hpp"

namespace muster::test {
namespace {

FleetSizeSeries series_with(const std::vector<int>& sizes) {
  SpotTrace trace{.length = std::ssize(sizes) * kMinute};
  for (const int size : sizes) trace.steps.push_back({std::ssize(trace.steps) * kMinute, size});
  return FleetSizeSeries::of(trace, 0);
}

TEST(FleetSizeStatistics, AreThoseCountedByHand) {
  const FleetSizeSeries series = series_with({4, 0, 0, 4, 3, 1, 4, 0, 2, 0, 0, 0});
  const FleetSizeStatistics statistics = FleetSizeStatistics::of({&series, 1});
  EXPECT_EQ(statistics.up.time, 6 * kMinute);
  EXPECT_THAT(statistics.up.whole, ElementsAre(4 * kMinute, kMinute));
  EXPECT_THAT(statistics.down.whole, ElementsAre(2 * kMinute, kMinute));
  EXPECT_EQ(statistics.up.mean(), 2 * kMinute);
  EXPECT_EQ(statistics.losses, 5);
  EXPECT_EQ(statistics.multiple_losses, 4);
  EXPECT_EQ(statistics.singles, 1);
  EXPECT_EQ(statistics.batch_lost / statistics.batch_exposed, 2 / 3.0);

  const std::vector<FleetSizeSeries> zones = {series_with({1, 1, 0, 0}), series_with({5, 5, 5, 0})};
  EXPECT_NEAR(correlation_of(zones).value_or(0), 1 / std::sqrt(3), 1e-6);
}

TEST(FitLifetimes, RecoversAWeibullThroughCensoring) {
  RandomStream random(1);
  std::vector<ObservedLife> lives;
  for (int i = 0; i < 4000; ++i) {
    const Millis life = std::min(kDay, 1 + draw(Weibull{10 * kHour, 0.6}, random));
    const Millis stopped = 1 + draw(Exponential{2 * kDay}, random);
    lives.push_back({std::min(life, stopped), stopped < life});
  }
  const Market market = fit_lifetimes(lives, LifetimeModel::kWeibull, {}).market;
  EXPECT_EQ(market.max_lifetime, kDay);
  EXPECT_NEAR(std::get<Weibull>(*market.lifetime).shape, 0.6, 0.03);
  EXPECT_NEAR(to_hours(std::get<Weibull>(*market.lifetime).scale), 10, 0.8);
}

TEST(FitCommand, CountsCensoredLivesAsExposure) {
  TempFolder folder;
  const std::string file = folder.write(
      "l.csv", "lifetime,ended_by\n30m,preempted\n90m,stop\n2h,interrupted\n4h,running\n");
  const nlohmann::json fit = call({"fit", file, "--model", "exponential", "-o", "json"}).json();
  EXPECT_EQ(fit["spot"]["lifetime"]["exponential"], "4h");
  EXPECT_EQ(fit["statistics"]["alive1h"]["recorded"], 0.75);
  EXPECT_DOUBLE_EQ(fit["statistics"]["alive1h"]["model"], std::exp(-0.25));
}

TEST(FitCommand, PrintsABlockThatAPoolTakes) {
  TempFolder folder;
  std::string rows = "time,capacity\n";
  for (int hour = 0; hour < 60; ++hour)
    rows += std::to_string(hour) + (hour % 3 == 2 ? "h,0\n" : "h,1\n");
  const Reply reply = call({"fit", folder.write("t.csv", rows)});
  EXPECT_THAT(reply.err, HasSubstr("markets drift"));
  std::string scenario =
      "horizon: 6h\nnodePools:\n- name: s\n  count: 1\n  allocatable: {cpu: 1}\n";
  for (const std::string_view line : split(reply.out, '\n'))
    scenario += "  " + std::string(line) + "\n";
  // Two hours up and about one down.
  EXPECT_THAT(Play(scenario).events("nodeLost", {"time"}), ElementsAre("7200", testing::_));
}

TEST(FitCommand, TakesAnAdvisorBandWithAWarning) {
  const Reply reply = call({"fit", ">20%"});
  // 30 days / -ln(0.8).
  EXPECT_THAT(reply.out, HasSubstr("lifetime: {exponential: 134d11h}"));
  EXPECT_THAT(reply.err, HasSubstr("weak guide"));
}

TEST(FitCommand, RefusesWhatCannotBeFitted) {
  TempFolder folder;
  for (const auto& [text, fault] : {std::pair("time\n5\n90\n", "give --nodes"),
                                    {"time,capacity\n0,1\n90,2\n", "no node is ever lost"},
                                    {"lifetime,ended_by\n5,melted\n", "t.csv:2: ended_by is"},
                                    {"a,b\n1,2\n", "no SkyPilot or Bamboo trace"}}) {
    const Reply reply = call({"fit", folder.write("t.csv", text)});
    EXPECT_EQ(reply.status, 2);
    EXPECT_THAT(reply.err, HasSubstr(fault));
  }
}

TEST(FitCommand, ReproducesTheSixteenNodeSkyPilotTraces) {
  const std::string traces = "data/spot/skypilot/availability/16-node/aws-08-27-2023";
  if (!has_shared(traces)) GTEST_SKIP() << "the SkyPilot traces are not beside the checkout";
  const nlohmann::json statistics =
      call({"fit", in_shared(traces), "-o", "json"}).json()["statistics"];
  EXPECT_EQ(statistics["medianSpell"]["recorded"], 1500);
  EXPECT_NEAR(statistics["multiNodeShare"]["recorded"], 0.88, 0.005);
  for (const char* name : {"shareUp", "medianSpell", "multiNodeShare"}) {
    const double recorded = statistics[name]["recorded"];
    EXPECT_NEAR(statistics[name]["model"], recorded, 0.15 * recorded) << name;
  }
}

}  // namespace
}  // namespace muster::test
