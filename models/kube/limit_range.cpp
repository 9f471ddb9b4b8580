#include "models/kube/limit_range.hpp"

#include <fmt/format.h>

namespace muster {
namespace {

void fill_in_defaults(const LimitRange& range, Container& container) {
  container.limits.insert(range.default_limits.begin(), range.default_limits.end());
  container.requests.insert(range.default_requests.begin(), range.default_requests.end());
}

void check_bounds(const LimitRange& range, const ResourceList& requests, const ResourceList& limits,
                  const Origin& origin) {
  const auto refuse = [&](const std::string& resource, std::string_view rule, Quantity bound) {
    throw InputError(
        origin,
        fmt::format("a {} requests {} {} with a limit of {}, and a LimitRange of {} wants {} {}",
                    range.for_pods ? "pod" : "container", amount_of(requests, resource).text(),
                    resource,
                    limits.contains(resource) ? amount_of(limits, resource).text() : "none",
                    range.name_space, rule, bound.text()),
        "change the pod or the LimitRange");
  };
  for (const auto& [resource, least] : range.min) {
    if (amount_of(requests, resource) < least) refuse(resource, "at least", least);
  }
  for (const auto& [resource, most] : range.max) {
    if (!limits.contains(resource) || amount_of(limits, resource) > most)
      refuse(resource, "a limit of at most", most);
  }
  for (const auto& [resource, ratio] : range.max_ratio) {
    const auto limit = static_cast<double>(amount_of(limits, resource).in_thousandths());
    const auto request = static_cast<double>(amount_of(requests, resource).in_thousandths());
    if (limit == 0 || limit * 1000 > request * static_cast<double>(ratio.in_thousandths())) {
      refuse(resource, "a ratio of at most", ratio);
    }
  }
}

}  // namespace

void apply_limit_ranges(std::span<const LimitRange> ranges, PodTemplate& pod,
                        const Origin& origin) {
  std::vector<Container*> containers;
  for (auto* list : {&pod.containers, &pod.init_containers}) {
    for (Container& each : *list) containers.push_back(&each);
  }
  // The API server copies limits to missing requests before this plugin runs.
  for (Container* each : containers)
    each->requests.insert(each->limits.begin(), each->limits.end());
  for (const LimitRange& range : ranges) {
    if (range.name_space != pod.name_space || range.for_pods) continue;
    for (Container* each : containers) fill_in_defaults(range, *each);
  }
  for (const LimitRange& range : ranges) {
    if (range.name_space != pod.name_space) continue;
    if (range.for_pods) {
      check_bounds(range, requests_of(pod), limits_of(pod), origin);
    } else {
      for (const Container* each : containers)
        check_bounds(range, each->requests, each->limits, origin);
    }
  }
}

}  // namespace muster
