#include "models/scenario/job_slice.hpp"

#include <algorithm>
#include <span>

#include "base/text.hpp"

namespace muster {
namespace {

// "8", "2-8" or "8+".
void read_gang_sizes(const std::string& text, JobSlice& slice, const Origin& origin) {
  const bool open = text.ends_with('+');
  const auto ends = split(std::string_view(text).substr(0, text.size() - (open ? 1 : 0)), '-');
  const auto least = parse_integer(trimmed(ends.front()));
  const auto most = parse_integer(trimmed(ends.back()));
  if (!least || !most || *most < *least || ends.size() > (open ? 1U : 2U)) {
    throw InputError(origin, in_quotes(text) + " is no gang size",
                     "count pods, as in 8, 2-8 or 8+");
  }
  slice.least_pods = *least;
  if (!open) slice.most_pods = *most;
}

}  // namespace

JobSlice JobSlice::of(const Path& metric, const Origin& origin) {
  JobSlice slice;
  for (std::span<const PathStep> rest = metric; rest.size() > 2;) {
    std::size_t length = 2;
    if (rest[0].name == kByQueue) {
      slice.queue = rest[1].name;
    } else if (rest[0].name == kByLabel) {
      slice.labels[rest[1].name] = rest[2].name;
      length = 3;
    } else if (rest[0].name == kBySize) {
      read_gang_sizes(rest[1].name, slice, origin);
    } else {
      break;
    }
    for (const PathStep& step : rest.first(length)) slice.prefix.push_back(step.name);
    rest = rest.subspan(length);
  }
  return slice;
}

bool JobSlice::holds(const Workload& workload, const JobTemplate& job_template,
                     const std::string& job_queue) const {
  const auto labelled = [&](const Role& role) { return has_labels(role.pod.labels, labels); };
  return (!queue || *queue == job_queue) &&
         (has_labels(workload.labels, labels) ||
          std::ranges::any_of(job_template.roles, labelled)) &&
         job_template.pods() >= least_pods && job_template.pods() <= most_pods;
}

}  // namespace muster
