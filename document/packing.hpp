#pragma once

#include "document/value.hpp"

// A dump is mostly Pods, and a tree takes ten times the memory of its text. So Pods are kept
// packed, and unpacked one at a time.
namespace muster {

// Moves the lists and maps of a Kubernetes object into `object.packed`. The tree keeps the scalars
// at its top, such as the kind, and the name and namespace.
void pack(Value& object);
[[nodiscard]] inline bool is_packed(const Value& object) { return !object.packed.bytes().empty(); }
// The whole object, whether or not it is packed.
[[nodiscard]] Value unpacked(const Value& object);

}  // namespace muster
