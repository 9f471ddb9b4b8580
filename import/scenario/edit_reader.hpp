#pragma once

#include <string>
#include <vector>

#include "document/value.hpp"
#include "models/scenario/overlay.hpp"

// The settings that overlays share with roles and with workloads.
namespace muster {

// Returns `keys` plus the keys that read_pod_edit reads.
[[nodiscard]] std::vector<std::string> with_pod_keys(std::vector<std::string> keys);
[[nodiscard]] PodEdit read_pod_edit(const Value& value, Notes& notes);

[[nodiscard]] std::vector<std::string> with_policy_keys(std::vector<std::string> keys);
[[nodiscard]] JobPolicy read_policy(const Value& value);

[[nodiscard]] Overlay read_overlay(const Value& value, Notes& notes);

}  // namespace muster
