#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "document/value.hpp"

// Finds the keys of a manifest that Kubernetes would drop or refuse, and that bear on scheduling.
namespace muster {

inline constexpr std::string_view kMisspeltKeyRule = "misspelt-key";

// The fields of one map in a manifest, or of each map in a list. Lists of names have spaces
// between. A newer release may add fields, so a key that resembles none of these is let pass.
struct KnownFields {
  // The keys under which its parent holds such a map, or * for every key.
  std::string_view keys;
  // The fields that bear on scheduling, beside those of `parts`.
  std::string_view scheduling;
  // The rest need only be listed if they resemble a field that bears on scheduling, here or at
  // another depth.
  std::string_view others;
  std::vector<KnownFields> parts;
  // Keys that authors bring along from other systems, and the remedy for each list of them.
  std::vector<std::pair<std::string_view, std::string_view>> foreign;
  // Whether the whole map bears on scheduling, so that every unknown key counts.
  bool is_closed = false;
  // Whether read_pod checks this value, so that the check of a job object must not do so again.
  bool (*is_read_as_pod)(const Value&) = nullptr;
};

// A job object with this spec.
[[nodiscard]] KnownFields object_fields(KnownFields spec);
// The parts of a job object that read_pod is given.
[[nodiscard]] KnownFields pod_template_fields(std::string_view keys);
[[nodiscard]] KnownFields pod_spec_fields();
[[nodiscard]] KnownFields affinity_fields();
// Leaves the check of a part to read_pod, and keeps its fields as places for misplaced keys.
[[nodiscard]] KnownFields left_to_read_pod(KnownFields fields);
// A container's requests and limits.
[[nodiscard]] KnownFields resources_fields();

// These give each such key to Notes::warn_of_key, and never throw.
void find_misspelt_keys(const Value& object, const KnownFields& fields, Notes& notes);
// For a Pod, a pod template or a bare pod spec.
void find_misspelt_pod_keys(const Value& pod, Notes& notes);

}  // namespace muster
