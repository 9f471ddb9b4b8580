#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "planner/trials/trial_runner.hpp"

namespace muster {

// Serialises records, each with a checksum. Unpacking stops at the first record that is incomplete
// or damaged, and leaves the remaining bytes.
[[nodiscard]] std::string pack_records(const TrialRecords& records);
[[nodiscard]] TrialRecords unpack_records(std::string_view& bytes);

// The file in which finished trials are kept. It is only ever appended to, so a kill can harm
// nothing but its last record. Failures throw InputError.
class Journal {
 public:
  // Makes no file until there is something to keep.
  Journal(const std::filesystem::path& folder, std::uint64_t fingerprint);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  // Call first. Refuses a journal with another fingerprint, or one that is in use.
  [[nodiscard]] TrialRecords read();
  void keep(const std::string& key, const std::string& result);
  // `files` is the checksum of the files that `change` reads. Refuses if it differed when the
  // change's trials were kept.
  void check_files(const VariantChange& change, std::uint64_t files);

  [[noreturn]] void refuse(std::string_view fault) const;

 private:
  void open();
  void append(std::string_view bytes);
  [[noreturn]] void refuse_as_system() const;

  std::filesystem::path path_;
  std::string header_;
  int file_ = -1;
  // The checksums of files, by change. New ones are written with the next trial.
  TrialRecords file_checksums_;
  TrialRecords unwritten_;
};

}  // namespace muster
