#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "document/value.hpp"
#include "models/job/build.hpp"

// For controllers that create several groups of pods from one template, and label each group.
namespace muster {

inline constexpr int kMostDistinctGroups = 1000;

struct ReplicaGroups {
  std::string role;
  int groups = 1;
  int pods_in_each = 1;
  // The controller's labels: those of every pod, and those of the group with an index.
  Labels shared_labels;
  std::function<Labels(int index)> labels_of_group;
  // Whether a pod's group bears on its placement. Each group is then a role, called ROLE-INDEX.
  bool are_distinct = false;
};

// Gives no role if there are no pods. Throws InputError.
[[nodiscard]] std::vector<Role> read_replica_groups(const Value& pod_template,
                                                    const ReplicaGroups& replicas, Notes& notes);

// Whether an affinity or a spread constraint anywhere in `value` names a label that matches one of
// `patterns`, which have spaces between.
[[nodiscard]] bool selects_by_label(const Value& value, std::string_view patterns);

// Warns of a setting that no single field stands for, and lists it.
void list_as_unmodelled(Unmodelled setting, std::vector<Unmodelled>& unmodelled, Notes& notes);

// Keeps the pods that share the value of `label` in one domain of `topology_key`, and the pods with
// another value out of it. Requires: `pod` has the label.
void place_exclusively(PodTemplate& pod, const std::string& label, const std::string& topology_key,
                       const LabelSelector& namespaces, Notes& notes);

}  // namespace muster
