// What fits on a line: quantities, times, schedules, paths and the values of flags.
#include "base/cron.hpp"
#include "base/path.hpp"
#include "base/quantity.hpp"
#include "base/time.hpp"
#include "fuzz/target.hpp"
#include "import/experiments/values.hpp"

void muster::fuzz::read(const std::string& text, const Origin& file) {
  if (const auto amount = Quantity::parse(text)) require(Quantity::parse(amount->text()) == amount);
  if (const auto time = parse_duration(text)) {
    require(*time >= 0 && *time <= kLongestDuration);
    require(parse_duration(format_duration(*time)).has_value());
  }
  static_cast<void>(parse_timestamp(text));
  may_refuse([&] { require(Cron(text, file).next(kLongestDuration) >= kLongestDuration); });
  may_refuse([&] { return parse_path(text, file); });
  may_refuse([&] { return parse_setting(text, "--set"); });
  may_refuse([&] { return parse_variable("a=" + text, "--vary", 100); });
}
