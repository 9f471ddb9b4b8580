#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "models/scenario/scenario.hpp"

// For the JSON writers' own source files: the library is slow to compile.
namespace muster {

using Json = nlohmann::ordered_json;

inline constexpr int kOneLine = -1;

// Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string dump(const Json& json, int indent = 2);

// A whole number is written without a decimal point.
[[nodiscard]] Json to_json(std::optional<double> number);
[[nodiscard]] Json to_json(const ResourceList& resources);

// An object with the `apiVersion` and `kind` that every result begins with.
[[nodiscard]] Json result_of_kind(const std::string& kind);

// Adds the `warnings`, `assumptions` and `skipped` that every result ends with.
void add_notes(Json& result, const std::vector<std::string>& warnings, const Scenario& scenario);

}  // namespace muster
