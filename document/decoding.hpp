#pragma once

#include <string>

#include "base/diagnostics.hpp"

// From a file's bytes to its text. Both throw InputError.
namespace muster {

// Decompresses all the members of gzip data or frames of zstd data. Other bytes are left as they
// are. A result of more than `most` bytes is refused before any of it is stored.
[[nodiscard]] std::string decompressed(std::string bytes, std::size_t most, const Origin& file);

// UTF-8, or UTF-16 with a byte-order mark, as UTF-8 with none.
[[nodiscard]] std::string to_utf8(std::string bytes, const Origin& file);

}  // namespace muster
