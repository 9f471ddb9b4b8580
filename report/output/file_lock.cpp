#include "report/output/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <thread>

namespace muster {

FileLock::FileLock(const std::filesystem::path& path)
    : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  acquire();
}

FileLock::FileLock(int descriptor) : descriptor_(fcntl(descriptor, F_DUPFD_CLOEXEC, 0)) {
  acquire();
}

FileLock::~FileLock() {
  if (descriptor_ >= 0) close(descriptor_);
}

// The wait is limited, because the holder may be muster's parent, as in `flock out muster run`.
void FileLock::acquire() const {
  for (int tries = 0; tries < 300; ++tries) {
    if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

bool FileLock::guards_a_file() const {
  struct stat status{};
  return fstat(descriptor_, &status) != 0 || status.st_nlink > 0;
}

void remove_unless_locked(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
  if (descriptor < 0) return;
  if (flock(descriptor, LOCK_SH | LOCK_NB) == 0) unlink(path.c_str());
  close(descriptor);
}

}  // namespace muster
