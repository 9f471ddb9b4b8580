#include "import/traces/trace_files.hpp"

#include "document/csv/csv_table.hpp"
#include "document/files.hpp"

namespace muster {

TraceFile TraceFile::read(const std::string& path, const Origin& named_at,
                          const ReadObserver& on_read) {
  return {origin_of_file(path), read_text_file(path, named_at, on_read)};
}

void TraceFiles::add(const std::string& path, const Origin& named_at) {
  if (count_++ == 0) {
    first_ = TraceFile::read(path, named_at, on_read_);
  } else {
    later_.emplace_back(path, named_at);
  }
}

void TraceFiles::each(const std::function<void(const TraceFile&)>& read) const {
  if (count_ > 0) read(first_);
  for (const auto& [path, named_at] : later_) read(TraceFile::read(path, named_at, on_read_));
}

}  // namespace muster
