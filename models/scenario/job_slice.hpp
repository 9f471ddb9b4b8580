#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "base/path.hpp"
#include "models/job/workload.hpp"

namespace muster {

// Some of the jobs: those of a queue, with a label, of a size, or several of these at once. Their
// metrics lie under a path that names them: queues.NAME, labels.KEY.VALUE, gangSizes.2-8, gpus.8+.
struct JobSlice {
  static constexpr std::string_view kByQueue = "queues";
  static constexpr std::string_view kByLabel = "labels";
  static constexpr std::string_view kBySize = "gangSizes";
  static constexpr std::string_view kByGpus = "gpus";

  // Both ends are included.
  struct Range {
    std::int64_t least = 0;
    std::int64_t most = std::numeric_limits<std::int64_t>::max();

    [[nodiscard]] bool holds(std::int64_t count) const { return count >= least && count <= most; }
  };

  // Empty for all jobs.
  std::vector<std::string> prefix;
  std::optional<std::string> queue;
  Labels labels;
  Range pods;
  // A job's GPUs are rounded up.
  std::optional<Range> gpus;

  // The slice that a metric's path begins with. Throws InputError at `origin`.
  static JobSlice of(const Path& metric, const Origin& origin);

  [[nodiscard]] bool holds(const Workload& workload, const JobTemplate& job_template,
                           const std::string& job_queue) const;
};

// Tables class jobs by a count that is rounded up to a power of two, or is 0.
[[nodiscard]] std::uint64_t size_class_of(double count);
// "0", "1", "2", "3-4", "5-8".
[[nodiscard]] std::string range_of_size_class(std::uint64_t size_class);

}  // namespace muster
