#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostics.hpp"

namespace muster {

// A piece of YAML or JSON that knows where it was written. Scalars stay text until a reader says
// what they should be, so `1` and `"1"` read alike.
struct Value {
  enum class Kind : std::uint8_t { kNull, kScalar, kList, kMap };

  Kind kind = Kind::kNull;
  Origin origin;
  // Its key in a map; a list's entries carry the list's.
  std::string key;
  std::string text;
  // The entries of a list or a map, in order.
  std::vector<Value> items;
  // Whether a scalar was marked as text, as "1.10" is.
  bool quoted = false;

  [[nodiscard]] bool is_scalar() const { return kind == Kind::kScalar; }
  [[nodiscard]] bool is_list() const { return kind == Kind::kList; }
  [[nodiscard]] bool is_map() const { return kind == Kind::kMap; }

  // The accessors below throw InputError if the value is of the wrong kind. A null counts as an
  // empty list or map, and a key whose value is null as absent.
  [[nodiscard]] std::span<const Value> list() const;
  [[nodiscard]] std::span<const Value> map() const;
  [[nodiscard]] const Value* find(std::string_view name) const;
  [[nodiscard]] const Value& require(std::string_view name) const;
  // A null if it is absent.
  [[nodiscard]] const Value& operator[](std::string_view name) const;
  // A copy of a map with no other entries.
  [[nodiscard]] Value only(const std::vector<std::string>& names) const;

  // Throws for a key that is not among `known`, and suggests the nearest that is.
  void allow_only(const std::vector<std::string>& known) const;
  // For an object of which only `read` is looked at: warns of a key that looks like a slip for one.
  void warn_of_typos(const std::vector<std::string>& read, Notes& notes) const;
  // The one entry whose key is among `choices`.
  [[nodiscard]] const Value& one_of(const std::vector<std::string>& choices) const;

  // Throws: "KEY is VALUE, FAULT; REMEDY".
  [[noreturn]] void refuse(std::string_view fault, std::string_view remedy) const;

  // Changes the key, and so that of a list's entries.
  void rename(const std::string& name);
};

// A list's entries, or a value that stands for a list of one.
[[nodiscard]] std::vector<const Value*> one_or_more(const Value& value);
// A map's entries, or those of a list of maps, as Flyte's files write a map.
[[nodiscard]] std::vector<const Value*> entries_of(const Value& value);

}  // namespace muster
