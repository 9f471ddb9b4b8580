#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/diagnostics.hpp"

namespace muster {

// The bytes that document/packing.hpp makes of an object. Every Value has this member and few use
// it, so it is one pointer wide.
class PackedFields {
 public:
  PackedFields() = default;
  explicit PackedFields(std::string_view bytes);
  PackedFields(const PackedFields& other) : PackedFields(other.bytes()) {}
  PackedFields(PackedFields&&) = default;
  PackedFields& operator=(const PackedFields& other) { return *this = PackedFields(other); }
  PackedFields& operator=(PackedFields&&) = default;

  [[nodiscard]] std::string_view bytes() const;

 private:
  // The number of bytes and then the bytes, in one allocation. Null if there are none.
  std::unique_ptr<char[]> block_;
};

// A node of YAML or JSON that knows where it was written. Scalars stay text until a reader says
// what they should be, so `1` and `"1"` read alike.
struct Value {
  enum class Kind : std::uint8_t { kNull, kScalar, kList, kMap };

  Kind kind = Kind::kNull;
  // Whether a scalar was marked as text, as "1.10" is.
  bool quoted = false;
  Origin origin;
  // Its key in a map; a list's entries carry the list's.
  std::string key;
  std::string text;
  // The entries of a list or a map, in order.
  std::vector<Value> items;
  // Empty unless this is a packed object, whose `items` then hold only its kind and name.
  PackedFields packed;

  static Value scalar(Origin origin, std::string key, std::string text) {
    return {.kind = Kind::kScalar,
            .origin = std::move(origin),
            .key = std::move(key),
            .text = std::move(text)};
  }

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
  // For an object of which only the keys in `read` are looked at: warns of a key that looks like a
  // misspelling of one.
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
// A map's entries. Some programs write a map as a list of maps, whose entries count too.
[[nodiscard]] std::vector<const Value*> entries_of(const Value& value);

}  // namespace muster
