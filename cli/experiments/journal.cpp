#include "cli/experiments/journal.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <boost/crc.hpp>
#include <fstream>
#include <sstream>
#include <utility>

#include "planner/trials/bytes.hpp"
#include "report/output/output_folder.hpp"

namespace muster {
namespace {

constexpr std::string_view kVoucherPrefix = "files of ";

std::string checksum_of(const std::string& key, const std::string& result) {
  boost::crc_32_type crc;
  crc.process_bytes(key.data(), key.size());
  crc.process_bytes(result.data(), result.size());
  return std::to_string(crc.checksum());
}

}  // namespace

std::string pack_records(const TrialRecords& records) {
  std::string bytes;
  for (const auto& [key, result] : records) {
    put_items(bytes, key);
    put_items(bytes, result);
    put_items(bytes, checksum_of(key, result));
  }
  return bytes;
}

TrialRecords unpack_records(std::string_view& bytes) {
  TrialRecords records;
  std::string key;
  std::string result;
  std::string checksum;
  for (std::string_view rest = bytes;
       take_items(rest, key) && take_items(rest, result) && take_items(rest, checksum) &&
       checksum == checksum_of(key, result);
       bytes = rest) {
    records.emplace(key, result);
  }
  return records;
}

Journal::Journal(const std::filesystem::path& folder, std::uint64_t fingerprint)
    : path_(folder / kJournalName),
      header_(fmt::format("{}{:016x}\n", journal_opening(), fingerprint)) {}

Journal::~Journal() {
  if (file_ >= 0) close(file_);
}

void Journal::open() {
  std::error_code reported_below;
  std::filesystem::create_directories(path_.parent_path(), reported_below);
  file_ = ::open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (file_ < 0) refuse_as_system();
  // Some network file systems have no locks, which is no reason to stop.
  if (flock(file_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError(Origin::of(path_.string()), "another muster is writing this journal",
                     "wait for it, or give --out another folder");
  }
  if (lseek(file_, 0, SEEK_END) == 0) append(header_);
}

TrialRecords Journal::read() {
  std::error_code absent;
  if (!std::filesystem::exists(path_, absent)) return {};
  open();
  std::ostringstream contents;
  contents << std::ifstream(path_, std::ios::binary).rdbuf();
  const std::string bytes = std::move(contents).str();
  if (!bytes.starts_with(header_)) refuse("this journal is of other inputs, or of another version");
  std::string_view rest = std::string_view(bytes).substr(header_.size());
  TrialRecords records = unpack_records(rest);
  if (ftruncate(file_, static_cast<off_t>(bytes.size() - rest.size())) != 0) refuse_as_system();
  for (auto at = records.begin(); at != records.end();) {
    if (const auto record = at++; record->first.starts_with(kVoucherPrefix))
      file_checksums_.insert(records.extract(record));
  }
  return records;
}

void Journal::keep(const std::string& key, const std::string& result) {
  if (file_ < 0) open();
  append(pack_records(std::exchange(unwritten_, {})) + pack_records({{key, result}}));
}

void Journal::check_files(const VariantChange& change, std::uint64_t files) {
  const std::string checksum = std::to_string(files);
  const auto [voucher, is_new] =
      file_checksums_.try_emplace(std::string(kVoucherPrefix) + change.key(), checksum);
  if (is_new) unwritten_.insert(*voucher);
  if (voucher->second != checksum)
    refuse("this journal is of other inputs: a file that they name has changed");
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the file.
void Journal::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file_, bytes.data(), bytes.size());
    if (written < 0) refuse_as_system();
    bytes.remove_prefix(written);
  }
}

void Journal::refuse(std::string_view fault) const {
  throw InputError(Origin::of(path_.string()), fault, "delete it, or give --out another folder");
}

void Journal::refuse_as_system() const {
  throw InputError(Origin::of(path_.string()),
                   "cannot write it: " + std::generic_category().message(errno),
                   "give --out a folder that you can write to, with room on its disk");
}

}  // namespace muster
