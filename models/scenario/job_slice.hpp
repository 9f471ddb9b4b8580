#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "base/path.hpp"
#include "models/job/workload.hpp"

namespace muster {

// Some of the jobs: those of a queue, with a label, of a size, or several of these at once. Their
// metrics lie under a path that names them: queues.NAME, labels.KEY.VALUE, gangSizes.2-8.
struct JobSlice {
  static constexpr std::string_view kByQueue = "queues";
  static constexpr std::string_view kByLabel = "labels";
  static constexpr std::string_view kBySize = "gangSizes";

  // Empty for all jobs.
  std::vector<std::string> prefix;
  std::optional<std::string> queue;
  Labels labels;
  std::int64_t least_pods = 0;
  std::int64_t most_pods = std::numeric_limits<std::int64_t>::max();

  // The slice that a metric's path begins with. Throws InputError at `origin`.
  static JobSlice of(const Path& metric, const Origin& origin);

  [[nodiscard]] bool holds(const Workload& workload, const JobTemplate& job_template,
                           const std::string& job_queue) const;
};

}  // namespace muster
