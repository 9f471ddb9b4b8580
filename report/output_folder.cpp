#include "report/output_folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "models/diagnostics.hpp"

namespace muster {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const fs::path& path, const std::error_code& error) {
  throw InputError(Origin::of(path.string()), "cannot write it: " + error.message(),
                   "give --out a folder that you can write to, with room on its disk");
}

std::error_code last_error() { return {errno, std::generic_category()}; }

}  // namespace

OutputFolder::OutputFolder(fs::path folder) : folder_(std::move(folder)) {
  std::error_code error;
  for (fs::path each = folder_; each.has_relative_path(); each = each.parent_path()) {
    if (fs::exists(fs::symlink_status(each, error))) break;
    made_.push_back(each);
  }
  fs::create_directories(folder_, error);
  if (error) refuse(folder_, error);
}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  for (const File& file : files_) fs::remove(file.draft, ignored);
  // Only an empty folder goes, so those that hold results stay.
  for (const fs::path& each : made_) fs::remove(each, ignored);
}

std::ostream& OutputFolder::open(const std::string& name) {
  File& file = files_.emplace_back(
      File{folder_ / name, folder_ / fmt::format(".{}.{}.part", name, getpid())});
  std::error_code ignored;
  if (fs::is_directory(file.path, ignored))
    refuse(file.path, make_error_code(std::errc::is_a_directory));
  file.stream.open(file.draft, std::ios::binary);
  if (!file.stream) refuse(file.path, last_error());
  return file.stream;
}

void OutputFolder::commit() {
  for (File& file : files_) {
    file.stream.close();
    if (!file.stream) refuse(file.path, last_error());
  }
  for (const File& file : files_) {
    std::error_code error;
    fs::rename(file.draft, file.path, error);
    if (error) refuse(file.path, error);
  }
}

}  // namespace muster
