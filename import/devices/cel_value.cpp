#include "import/devices/cel_value.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <compare>
#include <functional>
#include <map>
#include <optional>

#include "base/overloaded.hpp"
#include "base/text.hpp"

namespace muster::cel {
namespace {

using Arguments = std::span<const Value>;
using Integer = std::int64_t;

Value version_in(std::string_view text) {
  const auto parts = split(text.substr(0, text.find('+')), '.');
  Version version{};
  if (parts.size() != version.size()) return {};
  for (std::size_t index = 0; index < parts.size(); ++index) {
    const auto number = parse_integer(parts[index]);
    if (!number) return {};
    version.at(index) = *number;
  }
  return {version};
}

Value quantity_in(const std::string& text) {
  const auto amount = Quantity::parse(text);
  return amount ? Value{*amount} : Value();
}

Value entry_of_device(DevicePart part, const std::string& key) {
  using enum DevicePart::Map;
  const DeviceGroup& device = *part.device;
  if (part.map == kNone) {
    if (key == "driver") return {device.driver};
    if (key == "allowMultipleAllocations") return {device.is_consumable};
    if (key != "attributes" && key != "capacity") return {};
    part.map = key == "attributes" ? kAttributes : kCapacity;
    return {part};
  }
  // A domain that the device does not have is an empty map.
  if (part.domain.empty()) return {DevicePart{&device, part.map, key + "/"}};
  if (part.map == kCapacity) {
    const auto found = device.capacity.find(part.domain + key);
    return found == device.capacity.end() ? Value{Absent()} : Value{found->second};
  }
  const auto found = device.attributes.find(part.domain + key);
  if (found == device.attributes.end()) return {Absent()};
  return std::visit(
      Overloaded{[](const DeviceGroup::Version& each) { return version_in(each.text); },
                 [](const auto& each) { return Value{each}; }},
      found->second);
}

// Nothing unless both are of one of those types.
template <typename... Types>
std::optional<std::strong_ordering> order_of(const Value& left, const Value& right) {
  std::optional<std::strong_ordering> order;
  const auto compare = [&](const auto* one, const auto* other) {
    if (one != nullptr && other != nullptr) order = *one <=> *other;
  };
  (compare(left.as<Types>(), right.as<Types>()), ...);
  return order;
}

Value equals(const Value& left, const Value& right) {
  if (const auto order = order_of<bool, Integer, std::string, Quantity, Version>(left, right))
    return {std::is_eq(*order)};
  const auto is_plain = [](const Value& each) {
    return order_of<bool, Integer, std::string>(each, each).has_value();
  };
  return is_plain(left) && is_plain(right) ? Value{false} : Value();
}

Value negated(const Value& value) {
  const bool* truth = value.as<bool>();
  return truth != nullptr ? Value{!*truth} : Value();
}

Value is_member(Arguments given) {
  if (const List* list = given[1].as<List>()) {
    bool found = false;
    for (const Value& each : *list) {
      const Value same = equals(given[0], each);
      if (same.as<bool>() == nullptr) return {};
      found |= *same.as<bool>();
    }
    return {found};
  }
  const auto* part = given[1].as<DevicePart>();
  const auto* key = given[0].as<std::string>();
  if (part == nullptr || key == nullptr || part->map == DevicePart::Map::kNone) return {};
  if (!part->domain.empty()) return {entry_of(given[1], given[0]).as<Absent>() == nullptr};
  const auto is_in_domain = [&](const auto& entry) { return entry.first.starts_with(*key + "/"); };
  return {part->map == DevicePart::Map::kCapacity
              ? std::ranges::any_of(part->device->capacity, is_in_domain)
              : std::ranges::any_of(part->device->attributes, is_in_domain)};
}

struct Function {
  std::size_t arguments;
  std::function<Value(Arguments)> apply;
};

template <typename Type, typename Body>
Function on_one(Body body) {
  return {1, [body](Arguments given) {
            const Type* only = given[0].as<Type>();
            return only != nullptr ? Value{body(*only)} : Value();
          }};
}

template <typename Type, typename Body>
Function on_two(Body body) {
  return {2, [body](Arguments given) {
            const Type* left = given[0].as<Type>();
            const Type* right = given[1].as<Type>();
            return left != nullptr && right != nullptr ? Value{body(*left, *right)} : Value();
          }};
}

template <typename... Types, typename Body>
Function on_order(Body body) {
  return {2, [body](Arguments given) {
            const auto order = order_of<Types...>(given[0], given[1]);
            if (!order) return Value();
            return Value{body(Integer{std::is_lt(*order) ? -1 : std::is_gt(*order) ? 1 : 0})};
          }};
}

// CEL's integers do not wrap.
template <typename Body>
Function arithmetic(Body body, bool divides = false) {
  return on_two<Integer>([=](Integer left, Integer right) {
    if (divides && right == 0) return Value();
    const Int128 result = body(Int128{left}, Int128{right});
    return static_cast<Integer>(result) == result ? Value{static_cast<Integer>(result)} : Value();
  });
}

const std::map<std::string_view, Function>& functions() {
  using Text = std::string;
  static const std::map<std::string_view, Function> all = {
      {"!", {1, [](Arguments given) { return negated(given[0]); }}},
      {"==", {2, [](Arguments given) { return equals(given[0], given[1]); }}},
      {"!=", {2, [](Arguments given) { return negated(equals(given[0], given[1])); }}},
      {"in", {2, is_member}},
      {"<", on_order<Integer, Text>([](Integer sign) { return sign < 0; })},
      {"<=", on_order<Integer, Text>([](Integer sign) { return sign <= 0; })},
      {">", on_order<Integer, Text>([](Integer sign) { return sign > 0; })},
      {">=", on_order<Integer, Text>([](Integer sign) { return sign >= 0; })},
      {"+", arithmetic(std::plus())},
      {"-", arithmetic(std::minus())},
      {"*", arithmetic(std::multiplies())},
      {"/", arithmetic(std::divides(), true)},
      {"%", arithmetic(std::modulus(), true)},
      {"compareTo", on_order<Quantity, Version>([](Integer sign) { return sign; })},
      {"isGreaterThan", on_order<Quantity, Version>([](Integer sign) { return sign > 0; })},
      {"isLessThan", on_order<Quantity, Version>([](Integer sign) { return sign < 0; })},
      {"quantity", on_one<Text>(quantity_in)},
      {"semver", on_one<Text>(version_in)},
      {"major", on_one<Version>([](const Version& version) { return version[0]; })},
      {"minor", on_one<Version>([](const Version& version) { return version[1]; })},
      {"patch", on_one<Version>([](const Version& version) { return version[2]; })},
      {"lowerAscii", on_one<Text>(lower_case)},
      {"upperAscii", on_one<Text>([](const Text& text) { return boost::to_upper_copy(text); })},
      {"startsWith",
       on_two<Text>([](const Text& whole, const Text& part) { return whole.starts_with(part); })},
      {"endsWith",
       on_two<Text>([](const Text& whole, const Text& part) { return whole.ends_with(part); })},
      {"contains", on_two<Text>([](const Text& whole, const Text& part) {
         return whole.find(part) != Text::npos;
       })},
      {"hasValue", {1, [](Arguments given) { return Value{given[0].as<Absent>() == nullptr}; }}},
      {"orValue",
       {2, [](Arguments given) { return given[given[0].as<Absent>() == nullptr ? 0 : 1]; }}},
  };
  return all;
}

}  // namespace

Value entry_of(const Value& owner, const Value& key) {
  if (owner.as<Absent>() != nullptr) return owner;
  const auto* part = owner.as<DevicePart>();
  const auto* name = key.as<std::string>();
  return part != nullptr && name != nullptr ? entry_of_device(*part, *name) : Value();
}

bool is_function(std::string_view name, std::size_t arguments) {
  const auto found = functions().find(name);
  return found != functions().end() && found->second.arguments == arguments;
}

Value apply(std::string_view name, std::span<const Value> arguments) {
  const auto has_failed = [](const Value& each) { return each.as<Error>() != nullptr; };
  return std::ranges::any_of(arguments, has_failed) ? Value()
                                                    : functions().at(name).apply(arguments);
}

}  // namespace muster::cel
