#pragma once

#include <functional>
#include <string>
#include <vector>

#include "document/tree_builder.hpp"

namespace muster {

inline constexpr std::string_view kStandardInput = "-";

[[nodiscard]] Origin origin_of_file(const std::string& path);

// The file at `path`, taken relative to the file that names it.
[[nodiscard]] std::string resolve_path(const std::string& path, const Origin& named_at);

// Is told the path and decompressed bytes of each file that is read. Files name other files in too
// many ways for anything but the readers to know which ones an answer depends on, so every reader
// takes an observer and passes it on. It may be empty.
using ReadObserver = std::function<void(const std::string& path, std::string_view bytes)>;

// A file's text, or that of standard input: decompressed if it is gzip or zstd, and as UTF-8 with
// no byte-order mark. A file that cannot be opened is reported at `named_at`.
[[nodiscard]] std::string read_file(const std::string& path, const Origin& named_at,
                                    const ReadObserver& on_read);

// The documents in a YAML or JSON file.
[[nodiscard]] std::vector<Value> read_documents(const std::string& path, const Origin& named_at,
                                                const ReadObserver& on_read,
                                                const ItemFilter& filter = {});

// The path itself, or for a folder its YAML and JSON files in order of name.
[[nodiscard]] std::vector<std::string> files_at(const std::string& path, const Origin& named_at);

// What files_at passes over: one YAML file of each folder below `path`, at any depth.
[[nodiscard]] std::vector<std::string> yaml_below(const std::string& path);

struct FileMatches {
  // In order of name.
  std::vector<std::string> files;
  bool by_pattern = false;
};

// The files that a setting names: one, those of a folder, or those that match a glob pattern.
[[nodiscard]] FileMatches files_matching(const Value& path);

// The same for every path to one file.
[[nodiscard]] std::string identity_of_file(const std::string& path);
// Without its folder and extension.
[[nodiscard]] std::string stem_of(const std::string& path);

}  // namespace muster
