#include "report/output_folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <fstream>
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

bool is_ours(const fs::path& folder, const ResultFile& file) {
  const fs::path path = folder / file.name;
  std::error_code absent;
  if (!fs::is_regular_file(fs::symlink_status(path, absent))) return false;
  std::string start(file.opening.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == file.opening && (file.witness == nullptr || is_ours(folder, *file.witness));
}

}  // namespace

// A write that fails ends the run there and then, with the system's reason.
class OutputFolder::Draft final : public std::streambuf {
 public:
  Draft(const fs::path& folder, const ResultFile& file)
      : path_(folder / file.name),
        hidden_(folder / fmt::format(".{}.{}.part", file.name, getpid())),
        handle_(std::fopen(hidden_.c_str(), "wbe")) {
    require(handle_ != nullptr);
    stream_.exceptions(std::ios::badbit);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  ~Draft() override {
    if (handle_ != nullptr) std::fclose(handle_);
    std::error_code ignored;
    fs::remove(hidden_, ignored);
  }

  [[nodiscard]] std::ostream& stream() { return stream_; }

  // Some file systems report a full disk only now.
  void finish() {
    require(std::fflush(handle_) == 0);
    require(fsync(fileno(handle_)) == 0 || errno == EINVAL);
    require(std::fclose(std::exchange(handle_, nullptr)) == 0);
  }

  void publish() const { require(std::rename(hidden_.c_str(), path_.c_str()) == 0); }

 private:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override {
    require(std::fwrite(bytes, 1, count, handle_) == static_cast<std::size_t>(count));
    return count;
  }

  int_type overflow(int_type letter) override {
    require(std::fputc(letter, handle_) != EOF);
    return letter;
  }

  void require(bool succeeded) const {
    if (!succeeded) refuse(path_, last_error());
  }

  fs::path path_;
  fs::path hidden_;
  std::FILE* handle_;
  std::ostream stream_{this};
};

void OutputFolder::check(const fs::path& folder, const ResultFile& file) {
  const fs::path path = folder / file.name;
  std::error_code absent;
  const fs::file_status status = fs::symlink_status(path, absent);
  if (!fs::exists(status) || is_ours(folder, file)) return;
  if (fs::is_regular_file(status) && fs::is_empty(path, absent)) return;
  throw InputError(Origin::of(path.string()),
                   "cannot write it: something that muster did not write has that name",
                   "move it, or give --out another folder");
}

void OutputFolder::check_apart(const fs::path& folder, const std::vector<std::string>& inputs) {
  for (const std::string& input : inputs) {
    std::error_code absent;
    if (fs::equivalent(input, folder, absent))
      throw InputError(Origin::of("--out"), "this is one of the inputs", "give another folder");
  }
}

OutputFolder::OutputFolder(fs::path folder) : folder_(std::move(folder)) {
  std::error_code error;
  for (fs::path each = folder_; each.has_relative_path(); each = each.parent_path()) {
    if (fs::exists(fs::symlink_status(each, error))) break;
    // Past a folder that is yet to be made, these can name one that exists.
    if (each.filename() == ".." || each.filename() == ".")
      made_.clear();
    else
      made_.push_back(each);
  }
  fs::create_directories(folder_, error);
  if (!error) return;
  remove_new_folders();
  refuse(folder_, error);
}

OutputFolder::~OutputFolder() {
  drafts_.clear();
  remove_new_folders();
}

// Only an empty folder goes, so those that hold results stay.
void OutputFolder::remove_new_folders() {
  for (const fs::path& each : made_) rmdir(each.c_str());
}

std::ostream& OutputFolder::open(const ResultFile& file) {
  check(folder_, file);
  return drafts_.emplace_back(folder_, file).stream();
}

void OutputFolder::commit() {
  for (Draft& draft : drafts_) draft.finish();
  for (const Draft& draft : drafts_) draft.publish();
  for (const ResultFile& file : withdrawn_) {
    std::error_code error;
    if (is_ours(folder_, file) && !fs::remove(folder_ / file.name, error))
      refuse(folder_ / file.name, error);
  }
}

}  // namespace muster
