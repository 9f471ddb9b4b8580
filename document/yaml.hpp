#pragma once

#include <string>
#include <vector>

#include "document/tree_builder.hpp"

namespace muster {

// The documents of a YAML stream, in UTF-8, UTF-16 or UTF-32. Throws InputError.
[[nodiscard]] std::vector<Value> parse_yaml(std::string bytes, const Origin& file,
                                            const ItemFilter& filter = {});

// The documents of a file that is held as text in another, as in a ConfigMap.
[[nodiscard]] std::vector<Value> parse_embedded_yaml(const Value& text);

}  // namespace muster
