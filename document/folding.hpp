#pragma once

#include "document/value.hpp"

// A dump is mostly Pods, and a tree takes ten times the room of its text. So they are kept packed,
// and unpacked one at a time.
namespace muster {

// Packs a Kubernetes object into its own `text`. The tree keeps the scalars at its top, such as the
// kind, and the name and namespace.
void fold(Value& object);
[[nodiscard]] inline bool is_folded(const Value& object) {
  return object.is_map() && !object.text.empty();
}
// The whole object, whether or not it is folded.
[[nodiscard]] Value unfolded(const Value& object);

}  // namespace muster
