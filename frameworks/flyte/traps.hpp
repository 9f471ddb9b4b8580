#pragma once

#include <string_view>
#include <utility>
#include <vector>

// The rules of `check` for what Flyte accepts, and then does otherwise than its user meant.
namespace muster::flyte_traps {

inline constexpr std::string_view kLowerCasedKey = "flyte-lower-cased-key";
inline constexpr std::string_view kTemplateIgnored = "flyte-template-ignored";
inline constexpr std::string_view kAffinityBypassed = "flyte-affinity-bypassed";
inline constexpr std::string_view kZeroLimit = "flyte-zero-limit";
inline constexpr std::string_view kResourcesCut = "flyte-resources-cut";
inline constexpr std::string_view kResourcesCopied = "flyte-resources-copied";
inline constexpr std::string_view kMissingToleration = "flyte-missing-toleration";
inline constexpr std::string_view kGpuName = "flyte-gpu-name";
inline constexpr std::string_view kEvictable = "flyte-evictable";

[[nodiscard]] inline std::vector<std::pair<std::string_view, std::string_view>> summaries() {
  return {
      {kLowerCasedKey, "Flyte lower-cases a key of its configuration."},
      {kTemplateIgnored, "A PodTemplate is in a namespace where Flyte does not look."},
      {kAffinityBypassed, "A template's node affinity lets a pod escape the one that Flyte adds."},
      {kZeroLimit, "Flyte gives a sidecar a request and a limit of 0."},
      {kResourcesCut, "Flyte gives a container less than it asks for."},
      {kResourcesCopied, "Flyte copies the task's resources to a container that only assists it."},
      {kMissingToleration, "A pod lacks the toleration that Flyte has for one of its resources."},
      {kGpuName, "Flyte asks for nvidia.com/gpu in spite of gpu-resource-name."},
      {kEvictable, "default-annotations drops Flyte's protection against eviction."}};
}

}  // namespace muster::flyte_traps
