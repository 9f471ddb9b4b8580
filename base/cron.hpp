#pragma once

#include <bitset>
#include <string_view>
#include <utility>

#include "base/diagnostics.hpp"
#include "base/time.hpp"
#include "base/time_zone.hpp"

namespace muster {

// The ZONE of a schedule that begins with CRON_TZ=ZONE or TZ=ZONE, and the rest of the schedule.
[[nodiscard]] std::pair<std::string_view, std::string_view> split_cron_zone(std::string_view text);

// A five-field schedule as a Kubernetes CronJob reads it, in UTC unless it begins with a zone. A
// time that a change of the clocks skips does not fire, and one that it repeats fires twice.
class Cron {
 public:
  // Throws InputError at `origin` for a schedule that is malformed or never fires.
  Cron(std::string_view schedule, const Origin& origin);

  // The first firing at or after `time`. Both count from 1970.
  [[nodiscard]] Millis next(Millis time) const;

  // An upper bound on the firings in one day.
  [[nodiscard]] int firings_per_day() const;

 private:
  using Values = std::bitset<64>;

  [[nodiscard]] bool fires_on(Millis day) const;
  // As `next`, with both times by the zone's clocks.
  [[nodiscard]] Millis next_local(Millis time) const;

  TimeZone zone_;
  Values minutes_;
  Values hours_;
  Values days_;
  Values months_;
  Values weekdays_;
  // With both day fields restricted, cron fires when either matches.
  bool either_day_ = false;
};

}  // namespace muster
