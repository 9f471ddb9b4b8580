#include "scheduler/kueue/topology/request.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "document/json.hpp"
#include "document/scalars.hpp"

namespace muster::kueue {
namespace {

constexpr std::size_t kMostSliceLayers = 3;

// Empty unless the text is a list that Kueue would take.
std::vector<SliceRequest> slice_layers_in(const std::string& text) {
  std::vector<SliceRequest> layers;
  try {
    for (const Value& list : parse_json(text, {})) {
      for (const Value& each : list.list()) {
        layers.push_back({as_name(each.require("topology")),
                          as_integer(each.require("size"), 1, limits::kPodsPerJob)});
      }
    }
  } catch (const InputError&) {
    return {};
  }
  const auto does_not_divide = [](const SliceRequest& outer, const SliceRequest& inner) {
    return outer.size % inner.size != 0;
  };
  if (layers.size() > kMostSliceLayers ||
      std::ranges::adjacent_find(layers, does_not_divide) != layers.end())
    layers.clear();
  return layers;
}

// Returns the fault, if there is one.
std::string read_slices(const Labels& annotations, std::vector<SliceRequest>& slices) {
  const auto level = annotations.find(kSliceLevelKey);
  const auto size = annotations.find(kSliceSizeKey);
  const bool has_one_layer = level != annotations.end() || size != annotations.end();
  if (const auto layers = annotations.find(kSliceLayersKey); layers != annotations.end()) {
    if (has_one_layer) return fmt::format("{} excludes the other slice annotations", layers->first);
    slices = slice_layers_in(layers->second);
    if (!slices.empty()) return "";
    return fmt::format(
        "{} must be a JSON list of one to three entries, each with a topology and a size that "
        "divides the size before it",
        layers->first);
  }
  if (!has_one_layer) return "";
  if (level == annotations.end() || size == annotations.end())
    return fmt::format("{} and {} must come together", kSliceLevelKey, kSliceSizeKey);
  const std::int64_t pods = parse_integer(size->second).value_or(0);
  if (pods < 1 || pods > limits::kPodsPerJob)
    return fmt::format("{} must be a number of pods", kSliceSizeKey);
  slices = {{level->second, static_cast<int>(pods)}};
  return "";
}

}  // namespace

TopologyRequest topology_request_in(const Labels& annotations) {
  TopologyRequest request;
  request.fault = read_slices(annotations, request.slices);
  int modes = 0;
  for (const auto& [key, mode] : {std::pair(kPreferredKey, TopologyMode::kPreferred),
                                  std::pair(kRequiredKey, TopologyMode::kRequired)}) {
    const auto level = annotations.find(key);
    if (level == annotations.end()) continue;
    ++modes;
    request.mode = mode;
    request.level = level->second;
  }
  if (const auto flag = annotations.find(kUnconstrainedKey); flag != annotations.end()) {
    ++modes;
    const std::string word = lower_case(flag->second);
    request.says_unconstrained = word == "true" || word == "t" || word == "1";
    if (!request.says_unconstrained && request.slices.empty())
      request.fault = fmt::format("{} asks for no level unless it is true", flag->first);
  }
  if (modes > 1) request.fault = "only one of required, preferred and unconstrained may be set";
  if (const auto group = annotations.find(kPodSetGroupKey); group != annotations.end()) {
    request.group = group->second;
    if (request.mode == TopologyMode::kUnconstrained || !request.slices.empty())
      request.fault = group->first + " needs a required or preferred level, and no slices";
  }
  request.is_explicit = modes > 0 || !request.slices.empty();
  return request;
}

std::optional<RequestedTiers> tiers_of(const TopologyRequest& request,
                                       std::span<const std::string> levels) {
  // It is 0 for a level that is not there.
  const auto tier_of = [&](const std::string& level) {
    return static_cast<int>(levels.end() - std::ranges::find(levels, level));
  };
  RequestedTiers tiers;
  if (request.mode != TopologyMode::kUnconstrained) {
    tiers.tier = tier_of(request.level);
  } else if (!request.slices.empty() || levels.empty()) {
    tiers.tier = static_cast<int>(levels.size());
  }
  int highest = tiers.tier;
  for (const auto& [level, size] : request.slices) {
    const int tier = tier_of(level);
    if (tier == 0 || tier > highest) return std::nullopt;
    tiers.layers.push_back({tier, size});
    highest = tier - 1;
  }
  return tiers.tier > 0 ? std::optional(std::move(tiers)) : std::nullopt;
}

}  // namespace muster::kueue
