#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

// Values are copied as they lie in memory, so that they round-trip exactly.
namespace muster {

// Appends a string, or a vector of plain values that have no padding, after its length.
template <typename Items>
void put_items(std::string& bytes, const Items& items) {
  static_assert(std::is_trivially_copyable_v<typename Items::value_type>);
  const std::uint64_t size = items.size() * sizeof(typename Items::value_type);
  bytes.append(reinterpret_cast<const char*>(&size), sizeof size);
  if (size > 0) bytes.append(reinterpret_cast<const char*>(items.data()), size);
}

// Takes what put_items appended off the front. False if it is not all there.
template <typename Items>
[[nodiscard]] bool take_items(std::string_view& bytes, Items& items) {
  constexpr std::size_t kEach = sizeof(typename Items::value_type);
  std::uint64_t size = 0;
  if (bytes.size() < sizeof size) return false;
  std::memcpy(&size, bytes.data(), sizeof size);
  if (size > bytes.size() - sizeof size || size % kEach != 0) return false;
  items.resize(size / kEach);
  if (size > 0) std::memcpy(items.data(), bytes.data() + sizeof size, size);
  bytes.remove_prefix(sizeof size + size);
  return true;
}

}  // namespace muster
