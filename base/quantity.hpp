#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace muster {

using Int128 = __int128_t;

// A Kubernetes quantity: exact to a thousandth, and never negative.
class Quantity {
 public:
  constexpr Quantity() = default;
  static constexpr Quantity thousandths(Int128 count) { return Quantity(count); }
  static constexpr Quantity whole(Int128 count) { return Quantity(count * 1000); }
  static constexpr Quantity mebibytes(Int128 count) { return whole(count << 20); }

  // Reads "500m", "1.5Gi" or "12e6", up to 8Ei. Finer parts round up, as in the API server.
  static std::optional<Quantity> parse(std::string_view text);

  [[nodiscard]] constexpr Int128 in_thousandths() const { return thousandths_; }
  [[nodiscard]] constexpr Int128 rounded_up() const { return (thousandths_ + 999) / 1000; }
  [[nodiscard]] constexpr bool is_zero() const { return thousandths_ == 0; }

  // The shortest exact spelling: "3", "3200m", "7296Mi".
  [[nodiscard]] std::string text() const;

  constexpr Quantity& operator+=(Quantity other) {
    thousandths_ += other.thousandths_;
    return *this;
  }
  constexpr Quantity operator*(std::int64_t count) const { return Quantity(thousandths_ * count); }
  constexpr auto operator<=>(const Quantity&) const = default;

 private:
  constexpr explicit Quantity(Int128 count) : thousandths_(count) {}

  Int128 thousandths_ = 0;
};

inline constexpr std::string_view kCpuName = "cpu";
inline constexpr std::string_view kMemoryName = "memory";
inline constexpr std::string_view kDiskName = "ephemeral-storage";
inline constexpr std::string_view kPodsName = "pods";

using ResourceList = std::map<std::string, Quantity, std::less<>>;

// Zero where `list` lacks the resource.
[[nodiscard]] Quantity amount_of(const ResourceList& list, std::string_view resource);
void add_to(ResourceList& sum, const ResourceList& more, std::int64_t times = 1);
void raise_to(ResourceList& peak, const ResourceList& other);

// Whether the resource is counted in bytes.
[[nodiscard]] bool is_bytes(std::string_view resource);

// Whether it is so few bytes that a unit was probably forgotten or mistyped, as in "512m".
[[nodiscard]] bool is_suspiciously_small(std::string_view resource, Quantity amount);

// "cpu 2, memory 4Gi".
[[nodiscard]] std::string describe(const ResourceList& list);

}  // namespace muster
