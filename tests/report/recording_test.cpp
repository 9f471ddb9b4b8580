#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <array>

#include "planner/trials/repeated_runs.hpp"
#include "report/recording/run_record.hpp"
#include "tests/support/play.hpp"

namespace muster::test {
namespace {

using page::Downsampled;
using page::RunRecord;
using page::Timeline;

TEST(StepSeries, GivesTheMeanOfEachStep) {
  page::StepSeries series;
  series.change(4, 30 * kSecond);
  series.change(-3, 2 * kMinute);
  // 512 steps of 30s would not hold it, so each is a minute.
  const Millis end = 5 * kHour + 20 * kSecond;
  const std::vector<double> means = series.means(end);
  ASSERT_EQ(means.size(), 301);
  EXPECT_THAT(std::vector(means.begin(), means.begin() + 3), testing::ElementsAre(2, 4, 1));
  EXPECT_EQ(means.back(), 1);
  EXPECT_EQ(series.integral(end), 4 * 90 * kSecond + end - 2 * kMinute);
}

RC_GTEST_PROP(StepSeries, AbsorbingEqualsRecordingTogether, ()) {
  std::array<page::StepSeries, 2> parts;
  page::StepSeries whole;
  Millis now = 0;
  for (const unsigned draw : *rc::gen::arbitrary<std::vector<unsigned>>()) {
    now += draw % 10'000'000;
    parts.at(draw % 2).change(draw % 7, now);
    whole.change(draw % 7, now);
  }
  parts[0].absorb(parts[1], now);
  RC_ASSERT(parts[0].means(now + 1) == whole.means(now + 1));
  RC_ASSERT(whole.means(now + 1).size() <= page::StepSeries::kMostSteps);
}

TEST(Downsampled, KeepsAnEvenSample) {
  Downsampled<int> sample(4);
  for (int item = 0; item < 14; ++item) sample.add(item);
  EXPECT_THAT(sample.items(), testing::ElementsAre(0, 4, 8, 12));
  EXPECT_EQ(sample.stride(), 4);
}

// The record and the metrics are reckoned apart, so each checks the other.
TEST(RunRecord, AgreesWithTheMetricsWhileNodesComeAndGo) {
  const CompiledScenario compiled(scenario_of(R"(horizon: 6h
scheduler: fifo
nodePools: [{name: spot, count: 140, allocatable: {cpu: 2}, spot: {lifetime: {exponential: 9h}}}]
workloads:
- name: a
  arrivals: {poisson: 20/h}
  runtime: 1h
  retries: 9
  gang: {roles: [{name: w, replicas: 6, requests: {cpu: 2}}]}
)"));
  RunRecord record(compiled);
  const Summary summary = run_trials(compiled, {.observers = {&record}});
  const auto metric = [&](const Texts& path) {
    return *estimate_at(summary.estimates(), path).sample.mean();
  };
  const Millis end = record.end();
  EXPECT_EQ(to_seconds(end), metric({"duration"}));
  const RunRecord::Usage& cpu = record.usage(0)[kCpu];
  const double allocated = metric({"resourceHours", "cpu", "allocated"});
  EXPECT_NEAR(cpu.allocated.integral(end) / kHour / 1000, allocated, 1e-6);
  EXPECT_NEAR(cpu.available.integral(end) / kHour / 1000,
              metric({"resourceHours", "cpu", "available"}), 1e-6);

  double waited = 0;
  for (const WaitingCause& cause : summary.waiting()) waited += cause.seconds;
  EXPECT_GT(waited, 0);
  EXPECT_NEAR(record.backlog()[0].integral(end) / kSecond, waited, 1e-6);
  EXPECT_EQ(record.gang_sizes().at(8).submitted, metric({"jobs", "submitted"}));

  const Timeline& timeline = record.timeline();
  EXPECT_EQ(timeline.detail()->placements.size(), metric({"pods", "bound"}));
  EXPECT_EQ(timeline.interruptions().items().size(), metric({"nodes", "interrupted"}));
  EXPECT_EQ(timeline.pools()[0].lanes, 140);
  EXPECT_EQ(timeline.pools()[0].bands.size(), 70);
  double full = 0;
  for (const Timeline::Band& band : timeline.pools()[0].bands) full += band.fullness.integral(end);
  EXPECT_NEAR(full / 100 * 2 / kHour, allocated, 1e-6);
}

}  // namespace
}  // namespace muster::test
