#include "frameworks/argo/step_graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "base/limits.hpp"

namespace muster::argo {
namespace {

// Places under a `parallelism` that one range was the last to take. Times assume that every pod
// runs for one unit.
struct Places {
  StepRange holder;
  std::int64_t free_at = 0;
  int count = 0;
};

bool has_any_in(const StepSet& steps, const StepRange& range) {
  const auto first = steps.lower_bound(range.begin);
  return first != steps.end() && *first < range.end;
}

}  // namespace

std::size_t StepGraph::add(Step step) {
  const std::string stem = step.name;
  for (int copy = 2; !names_.insert(step.name).second; ++copy)
    step.name = fmt::format("{}-{}", stem, copy);
  count_links(step.after.size(), step.origin);
  steps_.push_back(std::move(step));
  return steps_.size() - 1;
}

void StepGraph::mark_submitted_from(std::size_t begin) {
  for (Step& step : std::span(steps_).subspan(begin)) step.is_submitted = true;
}

bool StepGraph::limit_parallelism(std::span<const StepRange> ranges, int limit) {
  std::vector<Places> places = {{.count = limit}};
  std::map<std::size_t, std::int64_t> ends;
  const auto latest_end = [&](const StepSet& steps) {
    std::int64_t latest = 0;
    for (const std::size_t each : steps) latest = std::max(latest, ends[each]);
    return latest;
  };
  bool holds_back = false;
  for (const StepRange& range : ranges) {
    if (range.begin == range.end) continue;
    Step& first = steps_[range.begin];
    if (range.counts_pods) first.parallelism = std::min(first.parallelism, limit);
    const int width = range.counts_pods ? first.parallelism : 1;
    const std::int64_t ready = latest_end(first.after);
    for (int needed = width; needed > 0;) {
      // A place that is free in time, and best of all one whose holder the range awaits anyway.
      const auto best = std::ranges::min_element(places, {}, [&](const Places& each) {
        return std::tuple(std::max(each.free_at, ready), !has_any_in(first.after, each.holder),
                          each.free_at);
      });
      holds_back |= best->free_at > ready;
      link(best->holder, range);
      const int taken = std::min(needed, best->count);
      needed -= taken;
      best->count -= taken;
      if (best->count == 0) places.erase(best);
    }
    Places& taken = places.emplace_back(Places{.holder = range, .count = width});
    for (std::size_t index = range.begin; index < range.end; ++index) {
      const Step& step = steps_[index];
      ends[index] = latest_end(step.after) + (step.count + step.parallelism - 1) / step.parallelism;
      taken.free_at = std::max(taken.free_at, ends[index]);
    }
  }
  return holds_back;
}

void StepGraph::count_links(std::size_t more, const Origin& origin) {
  links_ += more;
  if (links_ <= limits::kWorkflowLinks) return;
  throw InputError(
      origin, fmt::format("the workflow's steps would have over {} links", limits::kWorkflowLinks),
      "make its loops shorter");
}

void StepGraph::link(const StepRange& earlier, const StepRange& range) {
  StepSet last;
  for (std::size_t index = earlier.begin; index < earlier.end; ++index) {
    for (const std::size_t awaited : steps_[index].after) last.erase(awaited);
    last.insert(index);
  }
  for (std::size_t index = range.begin; index < range.end; ++index) {
    Step& step = steps_[index];
    if (has_any_in(step.after, range)) continue;
    count_links(last.size(), step.origin);
    step.after.insert(last.begin(), last.end());
  }
}

}  // namespace muster::argo
