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

// A file's text, or that of standard input: unpacked if it is gzip or zstd, and as UTF-8 with no
// byte-order mark. A file that cannot be opened is reported at `named_at`.
[[nodiscard]] std::string read_file(const std::string& path, const Origin& named_at);

// While one exists, it is shown the path and bytes of every file that its thread reads. Files name
// other files in too many ways for anything but the readers to tell which count.
class ReadWatch {
 public:
  using Watcher = std::function<void(const std::string& path, std::string_view bytes)>;

  explicit ReadWatch(Watcher watcher);
  ReadWatch(const ReadWatch&) = delete;
  ReadWatch& operator=(const ReadWatch&) = delete;
  ~ReadWatch();

  static void tell_all(const std::string& path, std::string_view bytes);

 private:
  Watcher watcher_;
  const ReadWatch* outer_;
};

// The documents in a YAML or JSON file.
[[nodiscard]] std::vector<Value> read_documents(const std::string& path, const Origin& named_at,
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
