#include "document/packing.hpp"

#include <algorithm>

namespace muster {
namespace {

// Writes a varint: seven bits in each byte, with the eighth set if more bytes follow.
void pack_number(std::size_t number, std::string& bytes) {
  for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
  bytes += static_cast<char>(number);
}

void pack_text(const std::string& text, std::string& bytes) {
  pack_number(text.size(), bytes);
  bytes += text;
}

// A line number is stored relative to the parent's, so that it usually takes one byte.
void pack_value(const Value& value, int parent_line, std::string& bytes) {
  pack_number(static_cast<std::size_t>(value.kind) * 2 + (value.quoted ? 1 : 0), bytes);
  pack_number(static_cast<unsigned>(value.origin.line - parent_line), bytes);
  pack_text(value.key, bytes);
  if (value.is_scalar()) return pack_text(value.text, bytes);
  pack_number(value.items.size(), bytes);
  for (const Value& item : value.items) pack_value(item, value.origin.line, bytes);
}

class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }

  void take(const Origin& parent, Value& value) {
    const std::size_t tag = take_number();
    value.kind = static_cast<Value::Kind>(tag / 2);
    value.quoted = tag % 2 == 1;
    value.origin = parent.at_line(parent.line + static_cast<int>(take_number()));
    value.key = take_text();
    if (value.is_scalar()) {
      value.text = take_text();
      return;
    }
    value.items.resize(take_number());
    for (Value& item : value.items) take(value.origin, item);
  }

 private:
  std::size_t take_number() {
    std::size_t number = 0;
    for (int shift = 0;; shift += 7) {
      const auto byte = static_cast<unsigned char>(rest_.front());
      rest_.remove_prefix(1);
      number |= std::size_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return number;
    }
  }

  std::string_view take_text() {
    const std::size_t size = take_number();
    const std::string_view text = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return text;
  }

  std::string_view rest_;
};

}  // namespace

void pack(Value& object) {
  std::string bytes;
  for (const Value& entry : object.items) {
    if (!entry.is_scalar()) pack_value(entry, object.origin.line, bytes);
  }
  object.packed = PackedFields(bytes);
  std::erase_if(object.items,
                [](const Value& entry) { return !entry.is_scalar() && entry.key != "metadata"; });
  for (Value& entry : object.items) {
    if (!entry.is_map()) continue;
    std::erase_if(entry.items, [](const Value& field) {
      return field.key != "name" && field.key != "namespace";
    });
    entry.items.shrink_to_fit();
  }
  object.items.shrink_to_fit();
}

Value unpacked(const Value& object) {
  if (!is_packed(object)) return object;
  Value whole{.kind = Value::Kind::kMap, .origin = object.origin, .key = object.key};
  std::ranges::copy_if(object.items, std::back_inserter(whole.items), &Value::is_scalar);
  for (Unpacker unpacker(object.packed.bytes()); !unpacker.done();) {
    unpacker.take(object.origin, whole.items.emplace_back());
  }
  return whole;
}

}  // namespace muster
