#pragma once

#include <filesystem>

namespace muster {

// An exclusive flock, which the system releases however the process ends. It is given up after a
// few seconds of waiting, and on a file system that has no locks, as neither is a reason to stop.
class FileLock {
 public:
  // Of a file or folder.
  explicit FileLock(const std::filesystem::path& path);
  // Of an open file. It outlasts the closing of `descriptor`.
  explicit FileLock(int descriptor);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  // False if the file has been removed.
  [[nodiscard]] bool guards_a_file() const;

 private:
  void acquire() const;

  int descriptor_;
};

// Leaves the file if it is locked, or if that cannot be told.
void remove_unless_locked(const std::filesystem::path& path);

}  // namespace muster
