#include "base/time_zone.hpp"

#include <string>

namespace muster {

std::optional<TimeZone> TimeZone::named(std::string_view name) {
  // Go calls the controller's own zone Local, and in a container that is UTC.
  if (name == "UTC" || name == "Etc/UTC" || name == "Local") return TimeZone();
  // cctz would take a path, or this machine's own zone, for a name.
  if (name.find_first_of(".:") != std::string_view::npos || name.starts_with('/') ||
      name == "localtime")
    return std::nullopt;
  TimeZone zone;
  if (!cctz::load_time_zone(std::string(name), &zone.zone_)) return std::nullopt;
  return zone;
}

TimeZone::Span TimeZone::span_at(Millis time) const {
  const cctz::time_point<cctz::seconds> at(cctz::seconds(time / kSecond));
  Span span{.offset = zone_.lookup(at).offset * kSecond};
  if (cctz::time_zone::civil_transition change; zone_.next_transition(at, &change))
    span.end = zone_.lookup(change.to).trans.time_since_epoch().count() * kSecond;
  return span;
}

}  // namespace muster
