#pragma once

#include <optional>

#include "document/value.hpp"
#include "models/scenario/cluster_status.hpp"

namespace muster {

// What an Event says of why something waits, with its message as it may be shown. Nothing for any
// other Event.
[[nodiscard]] std::optional<RecordedMessage> message_of_event(const Value& event);

// The object that an Event of either API group is about.
[[nodiscard]] const Value& subject_of_event(const Value& event);

}  // namespace muster
