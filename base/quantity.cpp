#include "base/quantity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/multiprecision/cpp_int.hpp>
#include <vector>

#include "base/text.hpp"

namespace muster {
namespace {

using Exact = boost::multiprecision::uint512_t;

constexpr std::size_t kMostDigits = 40;
constexpr int kLargestExponent = 40;
constexpr std::array<std::string_view, 7> kBinary = {"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"};
constexpr std::array<std::string_view, 10> kDecimal = {"n", "u", "m", "",  "k",
                                                       "M", "G", "T", "P", "E"};
constexpr int kUnitPosition = 3;

struct Scale {
  int twos = 0;
  int tens = 0;
};

std::optional<Scale> parse_suffix(std::string_view suffix) {
  if (const auto* const at = std::ranges::find(kBinary, suffix); at != kBinary.end()) {
    return Scale{.twos = 10 * static_cast<int>(at - kBinary.begin())};
  }
  if (const auto* const at = std::ranges::find(kDecimal, suffix); at != kDecimal.end()) {
    return Scale{.tens = 3 * (static_cast<int>(at - kDecimal.begin()) - kUnitPosition)};
  }
  if (!suffix.starts_with('e') && !suffix.starts_with('E')) return std::nullopt;
  const auto exponent = parse_integer(suffix.substr(1));
  if (!exponent || *exponent > kLargestExponent || *exponent < -kLargestExponent) {
    return std::nullopt;
  }
  return Scale{.tens = static_cast<int>(*exponent)};
}

Exact power_of_ten(int exponent) {
  Exact power = 1;
  for (int i = 0; i < exponent; ++i) power *= 10;
  return power;
}

// Divides out `base` as often as it goes, and returns how often that was.
int reduce(Int128& number, int base, int most) {
  int times = 0;
  for (; times < most && number % base == 0; ++times) number /= base;
  return times;
}

}  // namespace

std::optional<Quantity> Quantity::parse(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  const std::string_view number = text.substr(0, text.find_first_not_of("0123456789."));
  const auto scale = parse_suffix(text.substr(number.size()));
  const auto points = static_cast<std::size_t>(std::ranges::count(number, '.'));
  if (!scale || points > 1 || number.size() == points || number.size() > kMostDigits) {
    return std::nullopt;
  }
  Exact value = 0;
  for (const char digit : number) {
    if (digit != '.') value = value * 10 + (digit - '0');
  }
  const int decimals = points == 0 ? 0 : static_cast<int>(number.size() - number.find('.')) - 1;
  const int tens = scale->tens + 3 - decimals;
  const Exact divisor = power_of_ten(-tens);
  value = ((value << scale->twos) * power_of_ten(tens) + divisor - 1) / divisor;
  if (value > (Exact(1000) << 63)) return std::nullopt;
  return Quantity(static_cast<Int128>(value));
}

std::string Quantity::text() const {
  if (thousandths_ == 0) return "0";
  if (thousandths_ % 1000 != 0) return fmt::format("{}m", thousandths_);
  Int128 binary = thousandths_ / 1000;
  Int128 decimal = binary;
  const int binary_steps = reduce(binary, 1024, 6);
  const int decimal_steps = reduce(decimal, 1000, 6);
  if (decimal_steps > 1 && decimal < binary) {
    return fmt::format("{}{}", decimal, kDecimal.at(kUnitPosition + decimal_steps));
  }
  // Small amounts get no binary suffix, so that 1024 CPUs are not printed as "1Ki".
  if (thousandths_ < mebibytes(1).thousandths_) return fmt::format("{}", thousandths_ / 1000);
  return fmt::format("{}{}", binary, kBinary.at(binary_steps));
}

Quantity amount_of(const ResourceList& list, std::string_view resource) {
  const auto found = list.find(resource);
  return found == list.end() ? Quantity() : found->second;
}

void add_to(ResourceList& sum, const ResourceList& more, std::int64_t times) {
  for (const auto& [resource, amount] : more) sum[resource] += amount * times;
}

void raise_to(ResourceList& peak, const ResourceList& other) {
  for (const auto& [resource, amount] : other) peak[resource] = std::max(peak[resource], amount);
}

bool is_bytes(std::string_view resource) {
  return resource == kMemoryName || resource == "ephemeral-storage" ||
         resource.starts_with("hugepages-");
}

bool is_suspiciously_small(std::string_view resource, Quantity amount) {
  return is_bytes(resource) && !amount.is_zero() && amount < Quantity::mebibytes(1);
}

std::string describe(const ResourceList& list) {
  std::vector<std::string> parts;
  for (const auto& [resource, amount] : list) {
    if (!amount.is_zero()) parts.push_back(resource + " " + amount.text());
  }
  return parts.empty() ? "no resources" : joined(parts, ", ");
}

}  // namespace muster
