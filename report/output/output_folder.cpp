#include "report/output/output_folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <optional>
#include <system_error>
#include <utility>

#include "base/diagnostics.hpp"
#include "base/text.hpp"
#include "report/output/file_lock.hpp"

namespace muster {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const fs::path& path, const std::error_code& error) {
  throw InputError(Origin::of(path.string()), "cannot write it: " + error.message(),
                   "give --out a folder that you can write to, with room on its disk");
}

std::error_code last_error() { return {errno, std::generic_category()}; }

constexpr std::array kResultFiles = {kSummaryFile, kReportFile, kJobsFile,  kPodsFile,
                                     kEventsFile,  kPlanFile,   kQueuesFile};

bool is_plain_file(const fs::path& path) {
  std::error_code absent;
  return fs::is_regular_file(fs::symlink_status(path, absent));
}

std::string start_of(const fs::path& path) {
  std::string start(256, '\0');
  std::ifstream file(path, std::ios::binary);
  start.resize(file.read(start.data(), std::ssize(start)).gcount());
  return start;
}

bool is_ours(const fs::path& folder, const ResultFile& file) {
  if (!is_plain_file(folder / file.name)) return false;
  if (file.companion != nullptr && !is_ours(folder, *file.companion)) return false;
  const std::string start = start_of(folder / file.name);
  // A run in which nothing happens has an empty log.
  if (start.empty()) return file.companion != nullptr;
  return start.starts_with(file.opening) &&
         (file.first_line.empty() ||
          glob_matches(std::string(file.first_line), start.substr(0, start.find('\n'))));
}

// Compares device and inode, so that links and other spellings of a path count.
bool is_one_of(const fs::path& path, const std::set<std::string>& files) {
  return std::ranges::any_of(files, [&](const std::string& file) {
    std::error_code absent;
    return fs::equivalent(path, file, absent);
  });
}

// Matches names such as .jobs.csv.1234.part.
bool is_staged_name(const std::string& name) {
  return std::ranges::any_of(kResultFiles, [&](const ResultFile& file) {
    const std::string prefix = fmt::format(".{}.", file.name);
    const std::size_t number_end = name.find_first_not_of("0123456789", prefix.size());
    return name.starts_with(prefix) && number_end != std::string::npos &&
           number_end > prefix.size() && name.substr(number_end) == ".part";
  });
}

// A search that was interrupted wrote no summary, and can still be resumed from its journal.
bool holds_finished_search(const fs::path& folder) {
  if (!is_ours(folder, kSummaryFile)) return false;
  const std::string kind = start_of(folder / kSummaryFile.name).substr(kSummaryFile.opening.size());
  return kind.starts_with("CompareResult") || kind.starts_with("PlanResult");
}

}  // namespace

std::string_view journal_opening() { return "muster " MUSTER_VERSION " journal of inputs "; }

// A result file under its hidden name. A failed write throws at once, with the system's reason. The
// file is locked while this object lives, which tells other processes that it is not a leftover.
class OutputFolder::StagedFile final : public std::streambuf {
 public:
  StagedFile(const fs::path& folder, const ResultFile& file)
      : file_(file), path_(folder / file.name) {
    // Processes in two containers can have the same PID.
    for (std::int64_t number = getpid(); handle_ == nullptr; ++number) {
      hidden_ = folder / fmt::format(".{}.{}.part", file.name, number);
      handle_ = std::fopen(hidden_.c_str(), "wbxe");
      require(handle_ != nullptr || errno == EEXIST);
      // Until it is locked, another muster can take it for a leftover.
      if (handle_ != nullptr && !lock_.emplace(fileno(handle_)).guards_a_file())
        std::fclose(std::exchange(handle_, nullptr));
    }
    stream_.exceptions(std::ios::badbit);
  }
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;

  ~StagedFile() override {
    if (handle_ != nullptr) std::fclose(handle_);
    std::error_code ignored;
    if (!published_) fs::remove(hidden_, ignored);
  }

  [[nodiscard]] const ResultFile& file() const { return file_; }
  [[nodiscard]] std::ostream& stream() { return stream_; }

  // Some file systems report a full disk only now.
  void finish() {
    require(std::fflush(handle_) == 0);
    require(fsync(fileno(handle_)) == 0 || errno == EINVAL);
    require(std::fclose(std::exchange(handle_, nullptr)) == 0);
  }

  void publish() {
    require(std::rename(hidden_.c_str(), path_.c_str()) == 0);
    published_ = true;
  }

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

  ResultFile file_;
  fs::path path_;
  fs::path hidden_;
  std::FILE* handle_ = nullptr;
  std::optional<FileLock> lock_;
  bool published_ = false;
  std::ostream stream_{this};
};

void OutputFolder::check(const fs::path& folder, const ResultFile& file,
                         const std::set<std::string>& inputs) {
  const fs::path path = folder / file.name;
  if (is_one_of(path, inputs)) {
    throw InputError(Origin::of(path.string()), "the answer would overwrite one of its own inputs",
                     "move that file, or give --out another folder");
  }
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

OutputFolder::OutputFolder(fs::path folder, std::set<std::string> inputs)
    : folder_(std::move(folder)), inputs_(std::move(inputs)) {
  std::error_code error;
  for (fs::path each = folder_; each.has_relative_path(); each = each.parent_path()) {
    if (fs::exists(fs::symlink_status(each, error))) break;
    // After a folder that does not exist yet, ".." and "." can lead to one that does, which must
    // not be removed.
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
  staged_.clear();
  remove_new_folders();
}

// Only an empty folder goes, so those that hold results stay.
void OutputFolder::remove_new_folders() {
  for (const fs::path& each : made_) rmdir(each.c_str());
}

std::ostream& OutputFolder::open(const ResultFile& file) {
  check(folder_, file, inputs_);
  return staged_.emplace_back(folder_, file).stream();
}

std::vector<fs::path> OutputFolder::stale_results() const {
  std::vector<fs::path> stale;
  for (const ResultFile& file : kResultFiles) {
    const auto replaces = [&](const StagedFile& staged) { return staged.file().name == file.name; };
    if (std::ranges::none_of(staged_, replaces) && is_ours(folder_, file) &&
        !is_one_of(folder_ / file.name, inputs_))
      stale.push_back(folder_ / file.name);
  }
  return stale;
}

std::vector<fs::path> OutputFolder::working_files() const {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::directory_iterator at(folder_, error), end; !error && at != end; at.increment(error)) {
    const fs::path& path = at->path();
    if (!is_plain_file(path)) continue;
    const bool is_spent_journal = path.filename() == kJournalName &&
                                  start_of(path).starts_with(journal_opening()) &&
                                  holds_finished_search(folder_);
    if ((is_spent_journal || is_staged_name(path.filename())) && !is_one_of(path, inputs_))
      files.push_back(path);
  }
  return files;
}

void OutputFolder::commit() {
  for (StagedFile& staged : staged_) staged.finish();
  // The lock serialises commands that finish at the same time, so that their files do not mix.
  const FileLock folder_lock(folder_);
  // A file may have appeared during the run.
  for (const StagedFile& staged : staged_) check(folder_, staged.file(), inputs_);
  const std::vector<fs::path> stale = stale_results();
  const std::vector<fs::path> working = working_files();
  for (StagedFile& staged : staged_) staged.publish();
  for (const fs::path& path : stale) {
    std::error_code error;
    if (!fs::remove(path, error) && error) refuse(path, error);
  }
  // A search holds the lock on its own journal, which therefore stays.
  for (const fs::path& path : working) remove_unless_locked(path);
}

}  // namespace muster
