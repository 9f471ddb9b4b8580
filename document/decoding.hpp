#pragma once

#include <string>

#include "base/diagnostics.hpp"

// From a file's bytes to its text. Both throw InputError.
namespace muster {

// What gzip or zstd has packed, from all its members or frames. Other bytes are left as they are.
// More than `most` bytes are refused before any are stored.
[[nodiscard]] std::string decompressed(std::string bytes, std::size_t most, const Origin& file);

// UTF-8, or UTF-16 with a byte-order mark, as UTF-8 with none.
[[nodiscard]] std::string to_utf8(std::string bytes, const Origin& file);

}  // namespace muster
