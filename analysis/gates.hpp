#pragma once

#include "analysis/inquiry.hpp"

// The gates before the nodes. Each is judged by itself, whether or not an earlier one blocks.
namespace muster {

[[nodiscard]] Gate creation_gate(const Inquiry& inquiry);
[[nodiscard]] Gate quota_gate(const Inquiry& inquiry);
[[nodiscard]] Gate queue_gate(const Inquiry& inquiry);
[[nodiscard]] Gate gang_gate(const Inquiry& inquiry);

// How many of the pods that it wants could be placed now, one after another.
[[nodiscard]] int placeable_pods(const Inquiry& inquiry);

}  // namespace muster
