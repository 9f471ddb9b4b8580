#include "models/job/arrivals.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

#include "base/distribution.hpp"
#include "tests/support/errors.hpp"

namespace muster {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Millis date(std::string_view text) { return parse_timestamp(text).value_or(-1); }

std::vector<Millis> times_of(const Arrivals& arrivals) {
  ArrivalGenerator stream(arrivals, RandomStream(1));
  std::vector<Millis> times;
  while (const auto next = stream.next()) times.push_back(next->time);
  return times;
}

TEST(Cron, FindsTheNextFiring) {
  struct Case {
    const char* schedule;
    const char* next;
  };
  // From Monday 2024-01-01 10:20:30.
  for (const auto& [schedule, next] : std::vector<Case>{{"* * * * *", "2024-01-01 10:21"},
                                                        {"*/15 * * * *", "2024-01-01 10:30"},
                                                        {"5/20 9-17 * * *", "2024-01-01 10:25"},
                                                        {"0 2,8 * * *", "2024-01-02 02:00"},
                                                        {"0 0 * * SAT", "2024-01-06 00:00"},
                                                        {"0 0 15 * fri", "2024-01-05 00:00"},
                                                        {"0 0 29 feb ?", "2024-02-29 00:00"},
                                                        {"@monthly", "2024-02-01 00:00"}}) {
    EXPECT_EQ(Cron(schedule, {}).next(date("2024-01-01 10:20:30")), date(next)) << schedule;
  }
}

TEST(Cron, NamesTheFaultyField) {
  EXPECT_THAT(test::error_of([] { return Cron("0 24 * * *", {}); }), HasSubstr("not a cron hour"));
  EXPECT_THAT(test::error_of([] { return Cron("*/0 * * * *", {}); }),
              HasSubstr("not a cron minute"));
  EXPECT_THAT(test::error_of([] { return Cron("0 0 * *", {}); }), HasSubstr("five fields"));
  EXPECT_THAT(test::error_of([] { return Cron("0 0 30 2 *", {}); }), HasSubstr("never fires"));
}

TEST(Arrivals, StartDelaysAPatternButOnlyTrimsACalendar) {
  EXPECT_THAT(times_of({Periodic{kHour}, 10 * kMinute, 2}),
              ElementsAre(10 * kMinute, 70 * kMinute));
  EXPECT_THAT(times_of({Submissions{{0}, {5}}, 10}), ElementsAre(10, 15));
  EXPECT_THAT(times_of({CronArrivals{Cron("@hourly", {}), 0}, 10 * kMinute, 2}),
              ElementsAre(kHour, 2 * kHour));
}

TEST(Arrivals, PoissonKeepsItsRateWhenGapsAreBelowAMillisecond) {
  // Ten a millisecond: 40,000 take 4 s, with a standard deviation of 20 ms.
  EXPECT_NEAR(static_cast<double>(times_of({Poisson{36e6}, 0, 40'000}).back()), 4000, 80);
}

TEST(Distribution, DrawsHaveTheStatedShape) {
  const auto sorted_draws = [](const Distribution& distribution) {
    RandomStream stream(7);
    std::vector<double> hours(40'000);
    for (double& each : hours) each = to_hours(draw(distribution, stream));
    std::ranges::sort(hours);
    return hours;
  };
  const auto lognormal = sorted_draws(Lognormal{kHour, 3 * kHour});
  EXPECT_NEAR(lognormal[20'000], 1, 0.02);
  EXPECT_NEAR(lognormal[38'000], 3, 0.09);
  const auto exponential = sorted_draws(Exponential{kHour});
  EXPECT_NEAR(std::reduce(exponential.begin(), exponential.end()) / 40'000, 1, 0.02);
  EXPECT_NEAR(exponential[20'000], 0.693, 0.02);
  EXPECT_NEAR(sorted_draws(Uniform{kHour, 3 * kHour})[10'000], 1.5, 0.02);
}

TEST(Cron, FollowsItsZoneAcrossChangesOfTheClocks) {
  struct Case {
    const char* schedule;
    const char* from;
    const char* next;
  };
  // Berlin goes from UTC+1 to UTC+2 at 01:00 UTC on March's last Sunday, and back on October's.
  const char* const berlin = "CRON_TZ=Europe/Berlin 30 2 * * *";
  for (const auto& [schedule, from, next] :
       std::vector<Case>{{berlin, "2024-01-01 00:00", "2024-01-01 01:30"},
                         {berlin, "2024-03-30 02:00", "2024-04-01 00:30"},
                         {berlin, "2024-10-27 00:00", "2024-10-27 00:30"},
                         {berlin, "2024-10-27 00:31", "2024-10-27 01:30"},
                         {berlin, "2050-03-26 02:00", "2050-03-28 00:30"},
                         {"TZ=Australia/Sydney @daily", "2050-01-01 00:00", "2050-01-01 13:00"},
                         {"TZ=Australia/Sydney @daily", "2050-07-01 00:00", "2050-07-01 14:00"}}) {
    EXPECT_EQ(Cron(schedule, {}).next(date(from)), date(next)) << schedule << " from " << from;
  }
  EXPECT_THAT(test::error_of([] { return Cron("TZ=Europe @daily", {}); }),
              HasSubstr("no time zone"));
}

}  // namespace
}  // namespace muster
