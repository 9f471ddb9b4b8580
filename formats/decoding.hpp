#pragma once

#include <string>
#include <string_view>

#include "models/diagnostics.hpp"

namespace muster {

[[nodiscard]] bool is_zstd(std::string_view bytes);
// All the frames, one after another. It stops early once there are more than `most` bytes. Throws
// InputError, at `file`, if they are damaged.
[[nodiscard]] std::string unpack_zstd(std::string_view packed, std::size_t most,
                                      const Origin& file);

// Text in the encoding that its byte-order mark names, without the mark. Text with no mark is left
// as it is. Throws InputError.
[[nodiscard]] std::string to_utf8(std::string bytes, const Origin& file);

}  // namespace muster
