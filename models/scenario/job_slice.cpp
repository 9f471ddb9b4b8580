#include "models/scenario/job_slice.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include "base/text.hpp"

namespace muster {
namespace {

// "8", "2-8" or "8+".
JobSlice::Range as_range(const std::string& text, const std::string& what,
                         const std::string& things, const Origin& origin) {
  const bool open = text.ends_with('+');
  const auto ends = split(std::string_view(text).substr(0, text.size() - (open ? 1 : 0)), '-');
  const auto least = parse_integer(trimmed(ends.front()));
  const auto most = parse_integer(trimmed(ends.back()));
  if (!least || !most || *most < *least || ends.size() > (open ? 1U : 2U)) {
    throw InputError(origin, in_quotes(text) + " is no " + what,
                     "count " + things + ", as in 8, 2-8 or 8+");
  }
  return open ? JobSlice::Range{*least} : JobSlice::Range{*least, *most};
}

std::int64_t whole_count(double count) {
  return static_cast<std::int64_t>(std::ceil(std::min(count, 0x1p62)));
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
      slice.pods = as_range(rest[1].name, "gang size", "pods", origin);
    } else if (rest[0].name == kByGpus) {
      slice.gpus = as_range(rest[1].name, "number of GPUs", "a job's whole GPUs", origin);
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
         pods.holds(job_template.pods()) &&
         (!gpus || gpus->holds(whole_count(gpus_of(job_template))));
}

std::uint64_t size_class_of(double count) {
  return count > 0 ? std::bit_ceil(static_cast<std::uint64_t>(whole_count(count))) : 0;
}

std::string range_of_size_class(std::uint64_t size_class) {
  return (size_class > 2 ? std::to_string(size_class / 2 + 1) + "-" : "") +
         std::to_string(size_class);
}

}  // namespace muster
