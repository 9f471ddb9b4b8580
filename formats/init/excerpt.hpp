#pragma once

#include <optional>
#include <set>
#include <string>

#include "formats/value.hpp"
#include "models/draft.hpp"

// Copies of objects for a scenario. They hold only fields that are listed as bearing on scheduling,
// so that no environment value, argument or credential can come along under a name not foreseen.
namespace muster::init {

// Of a job object or a DaemonSet.
[[nodiscard]] Draft excerpt_of_object(const Value& object);
// A Pod as a pod template.
[[nodiscard]] Draft excerpt_of_pod(const Value& pod);
// Of an object that sets up a scheduler, an autoscaler or admission. Nothing for any other.
[[nodiscard]] std::optional<Draft> excerpt_of_setting(const Value& object);

// The start of a Kubernetes object.
[[nodiscard]] Draft new_object(const std::string& version, const std::string& kind,
                               const std::string& name);

// Adds the labels that the selectors, affinities and spread constraints in `draft` look at.
void add_selected_labels(const Draft& draft, std::set<std::string>& keys);

// As it would be read from a file, with every part written at `origin`.
[[nodiscard]] Value value_of(const Draft& draft, const Origin& origin);

}  // namespace muster::init
