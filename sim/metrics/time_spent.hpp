#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "sim/metrics/outcome.hpp"

namespace muster {

// Where the time from submission to end went, for one job or summed over several.
class TimeSpent {
 public:
  enum Part : std::uint8_t { kWork, kCheckpoints, kRestores, kRework, kSlowdown, kQueued, kParts };
  static constexpr std::array<std::string_view, kParts> kNames = {
      "work", "checkpoints", "restores", "rework", "slowdown", "queued"};

  TimeSpent() = default;
  TimeSpent(const event::JobEnded& ended, Millis now);

  [[nodiscard]] double seconds(Part part) const { return parts_.at(part) / kSecond; }
  TimeSpent& operator+=(const TimeSpent& other);

  // Appends the mean of each part over that many jobs.
  void report(Metrics& metrics, std::int64_t jobs) const;

 private:
  // In milliseconds.
  std::array<double, kParts> parts_{};
};

}  // namespace muster
