#pragma once

#include <string_view>
#include <vector>

#include "document/value.hpp"

// The lists of Alibaba's GPU cluster trace of 2023.
namespace muster {

[[nodiscard]] bool is_alibaba_pod_list(std::string_view text);
[[nodiscard]] bool is_alibaba_node_list(std::string_view text);

// As Node objects. Throws InputError.
[[nodiscard]] std::vector<Value> read_alibaba_nodes(std::string_view text, const Origin& file);

}  // namespace muster
