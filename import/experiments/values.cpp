#include "import/experiments/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "document/json.hpp"
#include "document/scalars.hpp"
#include "import/override.hpp"
#include "import/redaction/redaction.hpp"

namespace muster {
namespace {

constexpr double kMostValues = 100'000;

// A number and what follows it: "8", "0.5", "4Gi", "12/h", "90m".
struct Amount {
  double number = 0;
  std::string unit;
  bool whole = true;

  [[nodiscard]] std::string text() const { return fmt::format("{:.12g}{}", number, unit); }
};

std::optional<Amount> amount_in(const std::string& text) {
  const std::string digits = text.substr(0, text.find_first_not_of("-.0123456789"));
  const auto number = parse_number(digits);
  if (!number) return std::nullopt;
  return Amount{*number, text.substr(digits.size()), digits.find('.') == std::string::npos};
}

// Nothing unless all are amounts of one kind. Durations in several units come out in the largest
// unit that divides them all.
std::optional<std::vector<Amount>> in_one_unit(const std::vector<std::string>& texts) {
  std::vector<Amount> amounts;
  std::vector<Millis> times;
  std::set<std::string> units;
  for (const std::string& text : texts) {
    const auto amount = amount_in(std::string(trimmed(text)));
    if (!amount) return std::nullopt;
    amounts.push_back(*amount);
    if (text != "0") units.insert(amount->unit);
    if (const auto time = parse_duration(text)) times.push_back(*time);
  }
  const std::string unit = units.empty() ? "" : *units.begin();
  const bool compound =
      !unit.starts_with('/') && unit.find_first_of("0123456789") != std::string::npos;
  if (units.size() <= 1 && !compound) {
    for (Amount& amount : amounts) amount.unit = unit;
    return amounts;
  }
  if (times.size() < texts.size()) return std::nullopt;
  for (const std::string name : {"d", "h", "m", "s", "ms"}) {
    const Millis length = *parse_duration("1" + name);
    if (std::ranges::any_of(times, [&](Millis time) { return time % length != 0; })) continue;
    for (std::size_t i = 0; i < times.size(); ++i) {
      amounts[i] = {static_cast<double>(times[i]) / static_cast<double>(length), name};
    }
    break;
  }
  return amounts;
}

Value scalar_at(const Origin& origin, std::string key, std::string_view text) {
  return Value::scalar(origin, std::move(key), std::string(trimmed(text)));
}

// A power of ten that cuts the range into `steps` or somewhat more. Whole counts stay whole.
double fine_step(const Amount& from, const Amount& to, int steps) {
  const double step = std::pow(10, std::floor(std::log10((to.number - from.number) / steps)));
  return from.whole && to.whole && from.unit.empty() ? std::max(1.0, step) : step;
}

std::vector<std::string> values_in_range(const Value& range, int steps) {
  range.allow_only({"from", "to", "step"});
  std::vector<std::string> texts = {as_text(range.require("from")), as_text(range.require("to"))};
  if (const Value* step = range.find("step")) texts.push_back(as_text(*step));
  const auto amounts = in_one_unit(texts);
  if (!amounts) {
    throw InputError(range.origin, value_part(joined(texts, ", ")) + " are not amounts in one unit",
                     "write them alike, or give a list of values");
  }
  const Amount& from = amounts->at(0);
  const Amount& to = amounts->at(1);
  if (to.number < from.number) range["to"].refuse("below from", "swap them");
  double step = 1;
  if (amounts->size() > 2) {
    step = amounts->back().number;
    if (step <= 0) range["step"].refuse("but must be above 0", "raise it");
  } else if (steps > 0 && to.number > from.number) {
    step = fine_step(from, to, steps);
  } else if (!from.whole || !to.whole) {
    throw InputError(range.origin, "this range of fractions has no step",
                     "add one, as in {from: 1.0, to: 2.0, step: 0.1} or 1.0..2.0:0.1");
  }
  const double last = std::floor((to.number - from.number) / step + 1e-9);
  if (last >= kMostValues) {
    throw InputError(range.origin, fmt::format("this range has over {:.0f} values", kMostValues),
                     "give it a longer step");
  }
  std::vector<std::string> values;
  for (int index = 0; index <= last; ++index) {
    const double number = from.number + index * step;
    const Amount amount{std::abs(number) < step * 1e-9 ? 0 : number, from.unit};
    values.push_back(json_text(scalar_at(range.origin, "", amount.text())));
  }
  return values;
}

PlanVariable listed_variable(const std::string& path, const Value& list) {
  if (list.items.empty()) throw InputError(list.origin, path + " has no values", "list some");
  std::vector<std::string> texts;
  texts.reserve(list.items.size());
  for (const Value& item : list.items) texts.push_back(item.text);
  const auto amounts = in_one_unit(texts);
  std::vector<std::pair<double, Setting>> ranked;
  std::set<std::string> seen;
  for (std::size_t i = 0; i < list.items.size(); ++i) {
    // The index tells apart the variants that differ only in what is redacted.
    Setting setting = as_setting(path, list.items[i], fmt::format("<redacted-{}>", i + 1));
    if (seen.insert(setting.given()).second)
      ranked.emplace_back(amounts ? (*amounts)[i].number : 0, std::move(setting));
  }
  std::ranges::stable_sort(ranked, {}, [](const auto& each) { return each.first; });
  PlanVariable variable{.path = path, .origin = list.origin, .ordered = amounts.has_value()};
  for (auto& [rank, setting] : ranked) {
    variable.values.push_back(std::move(setting.value));
    variable.unredacted.push_back(std::move(setting.unredacted));
  }
  return variable;
}

}  // namespace

Setting as_setting(const std::string& path, const Value& value, std::string_view placeholder) {
  Setting setting{path, json_text(redacted(value, parse_path(path, value.origin), placeholder)),
                  value.origin};
  if (std::string given = json_text(value); given != setting.value)
    setting.unredacted = std::move(given);
  return setting;
}

Setting parse_setting(std::string_view text, const std::string& flag) {
  const auto [path, value] = split_assignment(text, flag);
  return as_setting(path, Override::of({path, value, origin_of_flag(flag, path)}).value);
}

PlanVariable as_variable(const std::string& path, const Value& values) {
  static_cast<void>(parse_path(path, values.origin));
  if (values.is_list()) return listed_variable(path, values);
  if (!values.is_map()) {
    values.refuse("which is neither a range nor a list", "write {from: 0, to: 8} or [a, b]");
  }
  return {path, values.origin, values_in_range(values, 0), true};
}

PlanVariable parse_variable(std::string_view text, const std::string& flag, int steps) {
  const auto [path, rest] = split_assignment(text, flag);
  const Origin origin = origin_of_flag(flag, path);
  const std::size_t dots = rest.find("..");
  if (rest.starts_with('[') || rest.starts_with('{')) {
    return as_variable(path, Override::of({path, rest, origin}).value);
  }
  if (dots == std::string::npos || !amount_in(rest.substr(0, dots))) {
    return as_variable(path, Override::of({path, "[" + rest + "]", origin}).value);
  }
  const std::size_t colon = rest.find(':', dots);
  Value range{.kind = Value::Kind::kMap, .origin = origin, .key = path};
  range.items = {scalar_at(origin, "from", rest.substr(0, dots)),
                 scalar_at(origin, "to", rest.substr(0, colon).substr(dots + 2))};
  if (colon != std::string::npos) {
    range.items.push_back(scalar_at(origin, "step", rest.substr(colon + 1)));
  }
  return {path, origin, values_in_range(range, steps), true};
}

}  // namespace muster
