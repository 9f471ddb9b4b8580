#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "models/kube/devices.hpp"

// The values of CEL in a device selector, and its operators and functions on them.
namespace muster::cel {

// An evaluation that failed, and an optional with nothing in it.
struct Error {};
struct Absent {};

// Versions with a pre-release part are not read.
using Version = std::array<std::int64_t, 3>;

// `device`, one of its two maps, or the part of that map for one domain.
struct DevicePart {
  enum class Map : std::uint8_t { kNone, kAttributes, kCapacity };

  const DeviceGroup* device = nullptr;
  Map map = Map::kNone;
  // With a slash at its end, or empty.
  std::string domain;
};

struct Value;
using List = std::vector<Value>;

struct Value {
  std::variant<Error, Absent, bool, std::int64_t, std::string, Quantity, Version, DevicePart, List>
      held;

  // Null if it is of another type.
  template <typename Type>
  [[nodiscard]] const Type* as() const {
    return std::get_if<Type>(&held);
  }
};

// `owner.key` or `owner[key]`. It is Absent if there is no such entry.
[[nodiscard]] Value entry_of(const Value& owner, const Value& key);

// Whether `apply` knows the operator or function with so many arguments. A method's receiver is
// its first argument.
[[nodiscard]] bool is_function(std::string_view name, std::size_t arguments);
[[nodiscard]] Value apply(std::string_view name, std::span<const Value> arguments);

}  // namespace muster::cel
