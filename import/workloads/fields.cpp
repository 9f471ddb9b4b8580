#include "import/workloads/fields.hpp"

#include "base/limits.hpp"
#include "document/scalars.hpp"

namespace muster {

void read_retries(const Value& map, std::string_view key, BuiltJob& build) {
  const Value* retries = map.find(key);
  if (retries == nullptr) return;
  // The API server writes the largest integer for "no limit".
  build.policy.retries = std::min(as_integer(*retries, 0), limits::kRetries);
  build.retries_given = {retries->key, retries->origin};
}

void read_deadline(const Value& map, BuiltJob& build) {
  read_if_given(map, "activeDeadlineSeconds", build.policy.timeout, as_seconds);
}

std::optional<Origin> suspension_in(const Value& map) {
  const Value* suspend = map.find("suspend");
  return suspend != nullptr && as_flag(*suspend) ? std::optional(suspend->origin) : std::nullopt;
}

int replicas_in(const Value& map, std::string_view key, int otherwise) {
  read_if_given(map, key, otherwise, integer_in(0, limits::kPodsPerJob));
  return otherwise;
}

}  // namespace muster
