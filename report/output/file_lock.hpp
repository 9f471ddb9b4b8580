#pragma once

#include <filesystem>

namespace muster {

// An exclusive flock, which the system releases however the process ends. After a few seconds of
// waiting, or on a file system without locks, the caller goes on without the lock, as neither is a
// reason to stop.
class FileLock {
 public:
  // Locks a file or folder.
  explicit FileLock(const std::filesystem::path& path);
  // Locks an open file. The lock outlasts the closing of `descriptor`.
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

// Keeps the file if it is locked, or if that cannot be determined.
void remove_unless_locked(const std::filesystem::path& path);

}  // namespace muster
