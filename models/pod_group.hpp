#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "models/job.hpp"

namespace muster {

inline constexpr std::string_view kDefaultQueue = "default";

struct PodGroup {
  int min_member = 1;
  std::optional<ResourceList> min_resources;
  std::string queue{kDefaultQueue};
  std::int32_t priority = 0;

  auto operator<=>(const PodGroup&) const = default;
};

// Volcano's Queue.
struct Queue {
  std::string name;
  int weight = 1;
  std::int32_t priority = 0;
  // A resource that is missing here is unlimited.
  ResourceList capability;
  ResourceList guarantee;
  bool open = true;
};

// The minimums of the PodGroup of a job of this form. `members` are those of its roles whose pods
// go to the gang scheduler; there is at least one, and their priorities are resolved.
[[nodiscard]] PodGroup pod_group_for(const JobForm& form, std::span<const Role* const> members);

}  // namespace muster
