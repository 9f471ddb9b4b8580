#pragma once

#include <filesystem>
#include <string>

#include "tests/support/files.hpp"

namespace muster::test {

// Other people's data and samples, which lie beside the checkout if they are there at all.
inline std::string in_shared(const std::string& path) {
  return in_source_tree("../shared/" + path);
}

inline bool has_shared(const std::string& path) { return std::filesystem::exists(in_shared(path)); }

}  // namespace muster::test
