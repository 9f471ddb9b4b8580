#include "frameworks/spark/conf.hpp"

#include <fmt/format.h>

#include <array>
#include <limits>

#include "base/disclosure.hpp"
#include "base/limits.hpp"
#include "base/maps.hpp"
#include "base/text.hpp"

namespace muster {
namespace {

std::optional<std::int64_t> unit_of(std::string_view suffix, std::int64_t bare_unit) {
  if (suffix.empty()) return bare_unit;
  if (suffix.size() == 2 && suffix.back() == 'b' && suffix.front() != 'b') suffix.remove_suffix(1);
  const std::size_t power = std::string_view("bkmgtp").find(suffix);
  if (suffix.size() != 1 || power == std::string_view::npos) return std::nullopt;
  return std::int64_t{1} << (10 * power);
}

// The suffix comes in lower case.
std::pair<std::optional<std::int64_t>, std::string> count_and_suffix(const std::string& text) {
  const std::string digits = text.substr(0, text.find_first_not_of("0123456789"));
  return {parse_integer(digits), lower_case(text.substr(digits.size()))};
}

}  // namespace

void SparkConf::set(const std::string& key, std::string_view value, const Origin& origin,
                    std::string setting) {
  entries_[key] = {std::string(trimmed(value)), origin, std::move(setting)};
}

void SparkConf::override_with(const SparkConf& other) { merge_into(entries_, other.entries_); }

SettingSource SparkConf::source_of(std::string_view key) const {
  const auto found = entries_.find(key);
  if (found == entries_.end()) return {fmt::format("the default of {}", key)};
  const Entry& entry = found->second;
  return {entry.setting.empty() ? found->first : entry.setting, entry.origin};
}

const Origin& SparkConf::origin_of(std::string_view key) const {
  const auto found = entries_.find(key);
  return found == entries_.end() ? origin_ : found->second.origin;
}

std::optional<std::string> SparkConf::text(std::string_view key) const {
  const auto found = entries_.find(key);
  if (found == entries_.end()) return std::nullopt;
  return found->second.value;
}

std::optional<bool> SparkConf::flag(std::string_view key) const {
  if (!has(key)) return std::nullopt;
  const std::string word = lower_case(text(key).value_or(""));
  if (word != "true" && word != "false") refuse(key, "which is no boolean", "use true or false");
  return word == "true";
}

std::optional<int> SparkConf::integer(std::string_view key, int least) const {
  if (!has(key)) return std::nullopt;
  const auto value = parse_integer(text(key).value_or(""));
  if (!value || *value < least || *value > std::numeric_limits<int>::max()) {
    refuse(key, "which Spark refuses", fmt::format("use a whole number of at least {}", least));
  }
  return static_cast<int>(*value);
}

std::optional<double> SparkConf::number(std::string_view key) const {
  if (!has(key)) return std::nullopt;
  const auto value = parse_number(text(key).value_or(""));
  if (!value || *value < 0) refuse(key, "which Spark refuses", "use a number such as 0.2");
  return value;
}

std::optional<Quantity> SparkConf::quantity(std::string_view key) const {
  if (!has(key)) return std::nullopt;
  const auto value = Quantity::parse(text(key).value_or(""));
  if (!value) refuse(key, "which is no Kubernetes quantity", "write it like 2, 3.5 or 500m");
  return value;
}

std::optional<std::int64_t> SparkConf::bytes(std::string_view key, std::int64_t bare_unit) const {
  if (!has(key)) return std::nullopt;
  const auto [count, suffix] = count_and_suffix(text(key).value_or(""));
  const auto unit = unit_of(suffix, bare_unit);
  if (!count || !unit) {
    refuse(key, "which Spark cannot read as a size",
           "use a whole number and one of k, m, g or t, such as 1536m");
  }
  if (*count > limits::kAmount / *unit) refuse(key, "which is above 1Pi", "use a smaller size");
  return *count * *unit;
}

std::optional<Millis> SparkConf::time(std::string_view key, Millis bare_unit) const {
  if (!has(key)) return std::nullopt;
  const auto units = std::to_array<std::pair<std::string_view, Millis>>({{"", bare_unit},
                                                                         {"ms", 1},
                                                                         {"s", kSecond},
                                                                         {"m", kMinute},
                                                                         {"min", kMinute},
                                                                         {"h", kHour},
                                                                         {"d", kDay}});
  const auto [count, suffix] = count_and_suffix(text(key).value_or(""));
  for (const auto& [name, unit] : units) {
    if (count && name == suffix) return std::min(*count, kLongestDuration / unit) * unit;
  }
  refuse(key, "which Spark cannot read as a time", "use a whole number and a unit, such as 30s");
}

Labels SparkConf::under(std::string_view prefix) const {
  Labels found;
  for (auto at = entries_.lower_bound(prefix);
       at != entries_.end() && at->first.starts_with(prefix); ++at) {
    found[at->first.substr(prefix.size())] = at->second.value;
  }
  return found;
}

void SparkConf::refuse(std::string_view key, std::string_view fault,
                       std::string_view remedy) const {
  const auto value = text(key);
  throw InputError(
      origin_of(key),
      fmt::format("{} is {}, {}", key, value ? in_quotes(value_part(*value)) : "unset", fault),
      remedy);
}

}  // namespace muster
