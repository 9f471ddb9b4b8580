#pragma once

#include <string_view>

#include "document/value.hpp"
#include "models/job/build.hpp"

// Fields that many frameworks have.
namespace muster {

inline constexpr std::string_view kSuspendWarning =
    "suspend is not modelled; the job runs when it arrives";

// A framework's own count of retries, if `map` has it.
void read_retries(const Value& map, std::string_view key, Build& build);

// Reads `activeDeadlineSeconds`, and warns of `suspend`.
void read_run_limits(const Value& map, Build& build, Notes& notes);

// Leaves `otherwise` if `map` lacks the key.
[[nodiscard]] int replicas_in(const Value& map, std::string_view key, int otherwise);

}  // namespace muster
