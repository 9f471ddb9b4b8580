#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "base/diagnostics.hpp"
#include "document/files.hpp"

namespace muster {

struct TraceFile {
  Origin origin;
  std::string text;

  // Throws InputError, at `named_at` if it cannot be opened.
  static TraceFile read(const std::string& path, const Origin& named_at = {},
                        const ReadObserver& on_read = {});
};

// The files of one trace. A month's export may not fit in memory, so only the first is held, by
// which the format is recognised. Reading throws InputError.
class TraceFiles {
 public:
  explicit TraceFiles(ReadObserver on_read) : on_read_(std::move(on_read)) {}

  void add(const std::string& path, const Origin& named_at = {});

  [[nodiscard]] std::size_t size() const { return count_; }
  [[nodiscard]] bool empty() const { return count_ == 0; }
  // Requires: there is one.
  [[nodiscard]] const TraceFile& first() const { return first_; }
  void each(const std::function<void(const TraceFile&)>& read) const;

 private:
  ReadObserver on_read_;
  std::size_t count_ = 0;
  TraceFile first_;
  std::vector<std::pair<std::string, Origin>> later_;
};

}  // namespace muster
