#pragma once

#include <set>
#include <string>
#include <string_view>

#include "document/value.hpp"
#include "document/yaml_node.hpp"

// Copies of objects for a scenario. They hold only fields that are listed as bearing on scheduling,
// so that no environment value, argument or credential can come along under a name not foreseen.
namespace muster {

// Of a job object or a DaemonSet.
[[nodiscard]] YamlNode excerpt_of_object(const Value& object);
// A Pod as a pod template.
[[nodiscard]] YamlNode excerpt_of_pod(const Value& pod);

// All of `value`, but for its nulls.
[[nodiscard]] YamlNode copy_of(const Value& value, bool as_text = false);
// `patterns` are globs, with spaces between.
[[nodiscard]] bool is_among(const std::string& name, std::string_view patterns);

// Adds the labels that the selectors, affinities and spread constraints in `node` look at.
void add_selected_labels(const YamlNode& node, std::set<std::string>& keys);

// A key that is equal for two excerpts if they differ only in the names that tell one run of a job
// from the next.
[[nodiscard]] std::string shape_of(const YamlNode& description);

}  // namespace muster
