#pragma once

#include <compare>
#include <string>

#include "document/value.hpp"
#include "models/job/workload.hpp"

namespace muster {

// What tells one Kubernetes object from another.
struct ObjectName {
  // The part of apiVersion before the slash; empty for the core group.
  std::string group;
  std::string kind;
  // "default" where none is given.
  std::string name_space;
  std::string name;

  [[nodiscard]] std::string qualified() const { return name_space + "/" + name; }
  auto operator<=>(const ObjectName&) const = default;
};

// Throws InputError for a document that is no Kubernetes object.
[[nodiscard]] std::string kind_of_object(const Value& document);
[[nodiscard]] ObjectName name_of_object(const Value& object);

[[nodiscard]] std::string required_name(const Value& object);

// Whether an API server has stored it.
[[nodiscard]] bool is_from_cluster(const Value& object);

// Whether it is yet to be applied: nothing in it comes from a cluster.
[[nodiscard]] bool is_manifest(const Value& object);

// For a field that bears only on timing, or on the choice among nodes that fit. It does nothing if
// the field is absent or empty.
void warn_not_modelled(const Value& field, Notes& notes);
// The same for a field of a job that could decide whether its pods get nodes.
void add_unmodelled(const Value& field, std::vector<Unmodelled>& unmodelled, Notes& notes);

// Turns the text of a scheduler's configuration into a tree, so that paths can reach into it.
// A file that is given by itself becomes the ConfigMap that would hold it.
void unfold_configuration(Value& object);
// Requires: unfold_configuration has been called on the ConfigMap.
[[nodiscard]] bool configures_a_scheduler(const Value& config_map);

// Whether the keys of this map are the user's own words, as labels are.
[[nodiscard]] bool is_free_form(const Value& map);

// Frees the bulky parts of an object that no reader looks at, secrets among them.
void drop_unread_fields(Value& object);

// The name of the Deployment or StatefulSet behind a pod's owner, or an empty one.
[[nodiscard]] std::string service_called(const std::string& owner_kind,
                                         const std::string& owner_name);

}  // namespace muster
