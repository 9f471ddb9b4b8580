// Zone files are in the TZif format of RFC 8536.

#include "base/time_zone.hpp"

#include <algorithm>
#include <chrono>
#include <fstream>
#include <regex>
#include <sstream>
#include <string>
#include <utility>

#include "base/text.hpp"

namespace muster {
namespace {

using ZoneSpans = std::vector<TimeZone::Span>;

constexpr std::string_view kZoneFolder = "/usr/share/zoneinfo/";
// A zone's yearly rule is written out up to this year. Later times keep the last offset.
constexpr int kLastRuleYear = 2200;

// A signed big-endian number. Bytes beyond the end of the file count as absent.
std::int64_t zone_number(std::string_view file, std::size_t at, std::size_t size) {
  if (at + size > file.size()) return 0;
  std::uint64_t bits = (file[at] & 0x80) != 0 ? ~std::uint64_t{0} : 0;
  for (const unsigned char byte : file.substr(at, size)) bits = bits << 8 | byte;
  return static_cast<std::int64_t>(bits);
}

// A file has two blocks: one with times of 4 bytes, and then one with times of 8.
struct ZoneBlock {
  ZoneBlock(std::string_view file, std::size_t start, std::size_t time_size) {
    const auto count = [&](std::size_t index) -> std::size_t {
      return static_cast<std::uint32_t>(zone_number(file, start + 20 + 4 * index, 4));
    };
    changes = count(3);
    times = start + 44;
    type_indexes = times + changes * time_size;
    types = type_indexes + changes;
    end = types + 6 * count(4) + count(5) + (time_size + 4) * count(2) + count(1) + count(0);
  }

  std::size_t changes;
  // Positions in the file.
  std::size_t times;
  std::size_t type_indexes;
  std::size_t types;
  std::size_t end;
};

// "2", "-1" or "5:30".
Millis zone_clock_time(const std::string& text) {
  Millis time = 0;
  Millis unit = kHour;
  for (const std::string_view part : split(text, ':')) {
    time += std::abs(parse_integer(part).value_or(0)) * std::exchange(unit, unit / 60);
  }
  return text.starts_with('-') ? -time : time;
}

// The local time of a change such as "M3.5.0/2", the last Sunday of March at 2:00. Its four parts
// begin at `first` in `rule`.
Millis yearly_change(const std::smatch& rule, std::size_t first, int year) {
  namespace chrono = std::chrono;
  const auto part = [&](std::size_t index) {
    return static_cast<unsigned>(parse_integer(rule.str(first + index)).value_or(0));
  };
  const chrono::year_month month = chrono::year(year) / chrono::month(part(0));
  const chrono::weekday weekday(part(2));
  const chrono::sys_days day = part(1) == 5 ? chrono::sys_days(month / weekday[chrono::last])
                                            : chrono::sys_days(month / weekday[part(1)]);
  return day.time_since_epoch().count() * kDay +
         (rule[first + 3].matched ? zone_clock_time(rule.str(first + 3)) : 2 * kHour);
}

void add_zone_change(ZoneSpans& spans, Millis time, Millis offset) {
  if (spans.size() > 1 && time <= spans[spans.size() - 2].end) return;
  spans.back().end = time;
  spans.push_back({offset, kNever});
}

// A file's last line, such as "CET-1CEST,M3.5.0,M10.5.0/3", covers the times after its last change.
void add_yearly_changes(const std::string& line, ZoneSpans& spans) {
  const std::string name = "(?:<[^>]*>|[A-Za-z]+)";
  const std::string time = "(-?[0-9:]{1,9})";
  const std::string change = ",M([0-9]{1,2})\\.([1-5])\\.([0-6])(?:/" + time + ")?";
  std::smatch rule;
  if (!std::regex_search(line, rule, std::regex(name + time + name + time + "?" + change + change)))
    return;
  // The line counts its offsets westwards.
  const Millis standard = -zone_clock_time(rule.str(1));
  const Millis summer = rule[2].matched ? -zone_clock_time(rule.str(2)) : standard + kHour;
  for (int year = 1970; year <= kLastRuleYear; ++year) {
    const std::pair begins(yearly_change(rule, 3, year) - standard, summer);
    const std::pair ends(yearly_change(rule, 7, year) - summer, standard);
    for (const auto& [at, offset] : {std::min(begins, ends), std::max(begins, ends)})
      add_zone_change(spans, at, offset);
  }
}

}  // namespace

std::optional<TimeZone> TimeZone::named(std::string_view name) {
  // Go calls the controller's own zone Local, and in a container that is UTC.
  if (name == "UTC" || name == "Etc/UTC" || name == "Local") return TimeZone();
  if (name.find('.') != std::string_view::npos) return std::nullopt;
  std::ostringstream content;
  content << std::ifstream(std::string(kZoneFolder).append(name), std::ios::binary).rdbuf();
  const std::string file = content.str();
  const ZoneBlock block(file, ZoneBlock(file, 0, 4).end, 8);
  if (!file.starts_with("TZif") || block.end > file.size()) return std::nullopt;

  const auto offset_of = [&](std::size_t type) {
    return zone_number(file, block.types + 6 * type, 4) * kSecond;
  };
  TimeZone zone;
  zone.spans_.front().offset = offset_of(0);
  for (std::size_t index = 0; index < block.changes; ++index) {
    // A file may begin with a change at the dawn of time, which overflows as milliseconds.
    const Millis seconds =
        std::max(zone_number(file, block.times + 8 * index, 8), -kNever / kSecond);
    add_zone_change(zone.spans_, seconds * kSecond,
                    offset_of(static_cast<unsigned char>(file[block.type_indexes + index])));
  }
  add_yearly_changes(file.substr(block.end), zone.spans_);
  return zone;
}

TimeZone::Span TimeZone::span_at(Millis time) const {
  const auto found = std::ranges::upper_bound(spans_, time, {}, &Span::end);
  return found == spans_.end() ? spans_.back() : *found;
}

}  // namespace muster
