#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "models/job/job_template.hpp"

namespace muster {

inline constexpr std::string_view kDefaultQueue = "default";

enum class GroupPhase : std::uint8_t { kPending, kInqueue, kRunning, kUnknown, kCompleted };

[[nodiscard]] std::string_view name_of(GroupPhase phase);

struct PodGroup {
  int min_member = 1;
  std::optional<ResourceList> min_resources;
  std::string queue{kDefaultQueue};
  std::int32_t priority = 0;
  // By task.
  std::map<std::string, int> min_task_member;

  // Its scheduleTimeoutSeconds.
  std::optional<Millis> timeout;
  GroupLayout layout;

  auto operator<=>(const PodGroup&) const = default;
};

// Whether the job's rule applies when that many of its roles go to the gang scheduler.
[[nodiscard]] bool has_own_group(const JobTemplate& job_template, std::size_t members);

// The minimums of the PodGroup of a job with this template. `members` are the roles whose pods go
// to the gang scheduler; there is at least one, and their priorities are resolved.
[[nodiscard]] PodGroup pod_group_for(const JobTemplate& job_template,
                                     std::span<const Role* const> members);

}  // namespace muster
