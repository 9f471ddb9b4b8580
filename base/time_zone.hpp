#pragma once

#include <cctz/time_zone.h>

#include <optional>
#include <string_view>

#include "base/time.hpp"

namespace muster {

// The offsets from UTC of one zone of the IANA database. All times count from 1970.
class TimeZone {
 public:
  struct Span {
    // What the zone's clocks are ahead of UTC by.
    Millis offset = 0;
    // When the offset next changes, or kNever.
    Millis end = kNever;
  };

  // UTC.
  TimeZone() = default;
  // From the system's zone files. Nothing if it has no zone of that name, such as "Europe/Berlin".
  [[nodiscard]] static std::optional<TimeZone> named(std::string_view name);

  [[nodiscard]] Span span_at(Millis time) const;

 private:
  cctz::time_zone zone_;
};

}  // namespace muster
