#include "document/files.hpp"

#include <fmt/format.h>
#include <glob.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <map>
#include <memory>
#include <system_error>
#include <utility>

#include "base/disclosure.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "document/decoding.hpp"
#include "document/json.hpp"
#include "document/scalars.hpp"
#include "document/yaml.hpp"

namespace muster {
namespace {

namespace fs = std::filesystem;

// A path that does not exist may really be a URL or a misplaced KEY=VALUE, and so hold a
// credential.
std::string path_in_messages(const std::string& path) {
  std::error_code absent;
  const bool is_real = fs::exists(path.substr(0, path.find('/', path.find('='))), absent);
  return is_real ? path : value_part(path);
}

[[noreturn]] void refuse_file(const std::string& path, const Origin& named_at, std::string_view why,
                              std::string_view remedy) {
  const std::string shown = path_in_messages(path);
  if (!named_at.source) throw InputError(Origin::of(shown), why, remedy);
  throw InputError(named_at, fmt::format("{}: {}", shown, why), remedy);
}

[[noreturn]] void refuse_size(const std::string& path, const Origin& named_at) {
  refuse_file(path, named_at, fmt::format("it holds more than {} MiB", limits::kFileBytes >> 20),
              "split it, or export less");
}

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

bool is_yaml_name(const fs::path& path) {
  return extension_of(path) == ".yaml" || extension_of(path) == ".yml";
}

// JSON is also YAML, so this only chooses the faster parser.
bool begins_as_json(std::string_view bytes) {
  const std::size_t first = bytes.find_first_not_of(" \t\r\n");
  const std::size_t quote = bytes.find_first_not_of("{[ \t\r\n", first);
  return quote != std::string_view::npos && quote > first && bytes[quote] == '"';
}

std::string raw_bytes(const std::string& path, const Origin& named_at) {
  std::error_code unknown;
  const auto stated = fs::file_size(path, unknown);
  if (!unknown && stated > limits::kFileBytes) refuse_size(path, named_at);

  const std::unique_ptr<FILE, int (*)(FILE*)> file(
      path == kStandardInput ? fdopen(dup(STDIN_FILENO), "rb") : fopen(path.c_str(), "rb"), fclose);
  std::string bytes;
  bytes.reserve(unknown ? 0 : stated);
  std::string chunk(1 << 16, '\0');
  while (file && feof(file.get()) == 0 && ferror(file.get()) == 0) {
    const std::size_t size = fread(chunk.data(), 1, chunk.size(), file.get());
    if (bytes.size() + size > limits::kFileBytes) refuse_size(path, named_at);
    bytes.append(chunk, 0, size);
  }
  if (!file || ferror(file.get()) != 0) {
    refuse_file(path, named_at, "cannot read it: " + std::generic_category().message(errno),
                "check the path");
  }
  return bytes;
}

bool is_hidden(const fs::path& path) { return path.filename().string().starts_with('.'); }

}  // namespace

Origin origin_of_file(const std::string& path) {
  return Origin::of(path == kStandardInput ? "<stdin>" : path);
}

std::string resolve_path(const std::string& path, const Origin& named_at) {
  const fs::path folder = named_at.line > 0 ? fs::path(*named_at.source).parent_path() : fs::path();
  return (folder / path).string();
}

std::string read_file(const std::string& path, const Origin& named_at,
                      const ReadObserver& on_read) {
  const Origin file = origin_of_file(path);
  std::string bytes = decompressed(raw_bytes(path, named_at), limits::kFileBytes, file);
  if (on_read) on_read(path, bytes);
  return to_utf8(std::move(bytes), file);
}

std::vector<Value> read_documents(const std::string& path, const Origin& named_at,
                                  const ReadObserver& on_read, const ItemFilter& filter) {
  std::string bytes = read_file(path, named_at, on_read);
  const Origin file = origin_of_file(path);
  const bool commented = extension_of(path) == ".json" && trimmed(bytes).starts_with('/');
  if (commented || (!is_yaml_name(path) && begins_as_json(bytes)))
    return parse_json(bytes, file, filter);
  return parse_yaml(std::move(bytes), file, filter);
}

std::vector<std::string> files_at(const std::string& path, const Origin& named_at) {
  std::error_code error;
  if (!fs::is_directory(path, error)) return {path};
  std::vector<std::string> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(path, error)) {
    const bool wanted = is_yaml_name(entry.path()) || extension_of(entry.path()) == ".json";
    if (wanted && !is_hidden(entry.path()) && !entry.is_directory(error))
      files.push_back(entry.path().string());
  }
  if (files.empty()) {
    refuse_file(path, named_at, "this folder has no .yaml, .yml or .json file",
                "check the path; subfolders are not read unless they are named");
  }
  std::ranges::sort(files);
  return files;
}

std::vector<std::string> yaml_below(const std::string& path) {
  std::map<fs::path, std::string> by_folder;
  std::error_code error;
  fs::recursive_directory_iterator entry(path, fs::directory_options::skip_permission_denied,
                                         error);
  for (; !error && entry != fs::end(entry); entry.increment(error)) {
    if (is_hidden(entry->path())) {
      entry.disable_recursion_pending();
    } else if (entry.depth() > 0 && is_yaml_name(entry->path())) {
      std::string& last = by_folder[entry->path().parent_path()];
      last = std::max(last, entry->path().string());
    }
  }
  std::vector<std::string> files;
  files.reserve(by_folder.size());
  for (auto& [folder, file] : by_folder) files.push_back(std::move(file));
  return files;
}

FileMatches files_matching(const Value& path) {
  const std::string pattern = as_name(path);
  const std::string whole = resolve_path(pattern, path.origin);
  std::error_code error;
  if (pattern.find_first_of("*?[") == std::string::npos || fs::exists(whole, error))
    return {files_at(whole, path.origin), fs::is_directory(whole, error)};
  // The folder of the file that names it is no part of the pattern.
  std::string escaped;
  for (const char letter : whole.substr(0, whole.size() - pattern.size()))
    escaped += letter == '/' ? "/" : std::string{'\\', letter};
  glob_t found{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&found, globfree);
  if (glob((escaped + pattern).c_str(), 0, nullptr, &found) != 0)
    path.refuse("which matches no file", "check the pattern, which is relative to this file");
  return {{found.gl_pathv, found.gl_pathv + found.gl_pathc}, true};
}

std::string identity_of_file(const std::string& path) {
  std::error_code unresolved;
  const fs::path identity = fs::weakly_canonical(path, unresolved);
  return unresolved ? path : identity.string();
}

std::string stem_of(const std::string& path) { return fs::path(path).stem().string(); }

}  // namespace muster
