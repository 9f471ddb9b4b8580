#pragma once

#include <string>
#include <vector>

#include "formats/tree_builder.hpp"

namespace muster {

inline constexpr std::string_view kStandardInput = "-";

// The file at `path`, taken relative to the file that names it.
[[nodiscard]] std::string resolve_path(const std::string& path, const Origin& named_at);

// A file's bytes, or those of standard input, unpacked if they are gzipped.
// Errors are reported at `named_at`.
[[nodiscard]] std::string read_file(const std::string& path, const Origin& named_at);

// The documents in a YAML or JSON file.
[[nodiscard]] std::vector<Value> read_documents(const std::string& path, const Origin& named_at,
                                                const ItemFilter& filter = {});

// The path itself, or for a folder its YAML and JSON files in order of name.
[[nodiscard]] std::vector<std::string> files_at(const std::string& path, const Origin& named_at);

}  // namespace muster
