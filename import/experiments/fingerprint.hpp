#pragma once

#include <boost/crc.hpp>
#include <cstdint>
#include <string_view>

#include "import/override.hpp"

namespace muster {

// A checksum of inputs.
class Fingerprint {
 public:
  void add(std::string_view text);
  void add(const Value& value);
  void add(const Override& change);

  [[nodiscard]] std::uint64_t value() const { return crc_.checksum(); }

 private:
  // The polynomial of ECMA-182.
  boost::crc_optimal<64, 0x42F0E1EBA9EA3693, ~std::uint64_t{0}, 0, false, false> crc_;
};

}  // namespace muster
