#pragma once

#include <optional>
#include <string_view>

#include "document/value.hpp"
#include "models/job/build.hpp"

// Fields that many frameworks have.
namespace muster {

// Reads the framework's limit on retries from `key`, if `map` has it.
void read_retries(const Value& map, std::string_view key, BuiltJob& build);

// Reads `activeDeadlineSeconds`, if `map` has it.
void read_deadline(const Value& map, BuiltJob& build);

// Where `map` has `suspend: true`, if it does.
[[nodiscard]] std::optional<Origin> suspension_in(const Value& map);

// Returns `otherwise` if `map` lacks the key.
[[nodiscard]] int replicas_in(const Value& map, std::string_view key, int otherwise);

}  // namespace muster
