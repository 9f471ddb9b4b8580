#pragma once

#include <string_view>
#include <vector>

#include "formats/tree_builder.hpp"

namespace muster {

// One JSON value, or several in a row. Throws InputError.
[[nodiscard]] std::vector<Value> parse_json(std::string_view text, const Origin& file,
                                            const ItemFilter& filter = {});

}  // namespace muster
