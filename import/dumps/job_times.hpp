#pragma once

#include <optional>
#include <string_view>

#include "base/time.hpp"
#include "document/value.hpp"

namespace muster {

// When an object was created, started and ended, by its status. Times count from 1970.
struct JobTimes {
  std::optional<Millis> created;
  std::optional<Millis> started;
  std::optional<Millis> ended;
  // Whether `started` is when the job's pods were scheduled. Otherwise it is when the controller
  // first saw the job, and the time that its pods were pending counts as run time.
  bool shows_wait = false;

  // Nothing unless it has started and ended.
  [[nodiscard]] std::optional<Millis> runtime() const {
    return started && ended && *ended >= *started ? std::optional(*ended - *started) : std::nullopt;
  }
};

// The timestamp at `key`, if it is set. Throws InputError.
[[nodiscard]] std::optional<Millis> time_in(const Value& map, std::string_view key);

// Of a job object or a Pod. Throws InputError.
[[nodiscard]] JobTimes times_of_object(const Value& object);

}  // namespace muster
