#include "import/workloads/fields.hpp"

#include "base/limits.hpp"
#include "document/scalars.hpp"

namespace muster {

void read_retries(const Value& map, std::string_view key, Build& build) {
  const Value* retries = map.find(key);
  if (retries == nullptr) return;
  // The API server writes the largest integer for "no limit".
  build.policy.retries = std::min(as_integer(*retries, 0), limits::kRetries);
  build.retries_given = {retries->key, retries->origin};
}

void read_run_limits(const Value& map, Build& build, Notes& notes) {
  read_if_given(map, "activeDeadlineSeconds", build.policy.timeout, as_seconds);
  if (const Value* suspend = map.find("suspend"); suspend != nullptr && as_flag(*suspend))
    notes.warn(suspend->origin, kSuspendWarning);
}

int replicas_in(const Value& map, std::string_view key, int otherwise) {
  read_if_given(map, key, otherwise, integer_in(0, limits::kPodsPerJob));
  return otherwise;
}

}  // namespace muster
