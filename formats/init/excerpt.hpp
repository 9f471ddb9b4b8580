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

// Adds the labels that the selectors, affinities and spread constraints in `draft` look at.
void add_selected_labels(const Draft& draft, std::set<std::string>& keys);

// All that an excerpt says, but for the names that tell one run of a job from the next.
[[nodiscard]] std::string shape_of(const Draft& description);

}  // namespace muster::init
