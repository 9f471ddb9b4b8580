#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostics.hpp"

namespace muster {

struct PathStep {
  enum class Kind : std::uint8_t { kName, kIndex, kEvery };

  Kind kind = Kind::kName;
  std::string name;
  std::size_t index = 0;
};

// A place in a tree of settings or metrics.
using Path = std::vector<PathStep>;

// Reads `a.b`, `a[0]`, `a["b.c"]` and `a.*`. Throws InputError at `origin`.
[[nodiscard]] Path parse_path(std::string_view text, const Origin& origin);

// The spelling of a path of names that parse_path reads back.
[[nodiscard]] std::string format_path(const std::vector<std::string>& names);

}  // namespace muster
