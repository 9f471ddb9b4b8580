#pragma once

#include <bitset>
#include <string_view>

#include "base/diagnostics.hpp"
#include "base/time.hpp"

namespace muster {

// A five-field schedule as a Kubernetes CronJob reads it, in UTC.
class Cron {
 public:
  // Throws InputError at `origin` for a schedule that is malformed or never fires.
  Cron(std::string_view text, const Origin& origin);

  // The first firing at or after `time`. Both count from 1970.
  [[nodiscard]] Millis next(Millis time) const;

  // An upper bound on the firings in one day.
  [[nodiscard]] int firings_per_day() const;

 private:
  using Values = std::bitset<64>;

  [[nodiscard]] bool fires_on(Millis day) const;

  Values minutes_;
  Values hours_;
  Values days_;
  Values months_;
  Values weekdays_;
  // With both day fields restricted, cron fires when either matches.
  bool either_day_ = false;
};

}  // namespace muster
