#include "import/input_files.hpp"

#include <filesystem>

#include "base/text.hpp"

namespace muster {

ReadObserver InputFiles::observer() {
  return [this](const std::string& path, std::string_view /*bytes*/) {
    paths_.insert(path == kStandardInput ? "/dev/stdin" : path);
  };
}

void InputFiles::add_named_in(const Value& settings) {
  for (const Value& item : settings.items) add_named_in(item);
  // Every file that --out writes has an extension, so text without one cannot collide with it. A
  // bare word or `*` is a name or a pattern of names.
  if (settings.text.find('.') == std::string::npos || parse_number(settings.text)) return;
  std::error_code absent;
  if (std::filesystem::is_directory(resolve_path(settings.text, settings.origin), absent)) return;
  try {
    for (std::string& file : files_matching(settings).files) paths_.insert(std::move(file));
  } catch (const InputError&) {
    // Most texts name no file.
    return;
  }
}

}  // namespace muster
