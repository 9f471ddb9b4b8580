#include "import/workloads/replica_groups.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"
#include "base/maps.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/objects/pod_reader.hpp"

namespace muster {
namespace {

// The map at `key`, which is added if it is missing.
Value& map_to_extend(Value& parent, const std::string& key) {
  if (!parent[key].map().empty()) return *std::ranges::find(parent.items, key, &Value::key);
  std::erase_if(parent.items, [&](const Value& each) { return each.key == key; });
  parent.items.push_back({.kind = Value::Kind::kMap, .origin = parent.origin, .key = key});
  return parent.items.back();
}

// The labels go in before the pod is read, because matchLabelKeys takes its values from them.
TracedPod read_pod_with_labels(Value pod_template, const Labels& labels, Notes& notes) {
  static_cast<void>(pod_template.require("spec"));
  Value& own = map_to_extend(map_to_extend(pod_template, "metadata"), "labels");
  std::erase_if(own.items, [&](const Value& each) { return labels.contains(each.key); });
  for (const auto& [key, text] : labels) {
    own.items.push_back(Value::scalar(own.origin, key, text));
    own.items.back().quoted = true;
  }
  return read_traced_pod(pod_template, pod_template.key, notes);
}

bool mentions_label(const Value& value, std::string_view patterns) {
  return is_among(value.key, patterns) || is_among(value.text, patterns) ||
         std::ranges::any_of(value.items,
                             [&](const Value& item) { return mentions_label(item, patterns); });
}

}  // namespace

std::vector<Role> read_replica_groups(const Value& pod_template, const ReplicaGroups& replicas,
                                      Notes& notes) {
  const std::int64_t pods = std::int64_t{replicas.groups} * replicas.pods_in_each;
  if (pods == 0) return {};
  if (pods > limits::kPodsPerJob)
    throw InputError(pod_template.origin,
                     fmt::format("this job has more than {} pods", limits::kPodsPerJob),
                     "lower the replicas");
  if (replicas.are_distinct && replicas.groups > kMostDistinctGroups)
    throw InputError(pod_template.origin,
                     fmt::format("more than {} replicas are each placed by a rule of their own",
                                 kMostDistinctGroups),
                     "lower the replicas");
  const int count = replicas.are_distinct ? replicas.groups : 1;
  std::vector<Role> roles;
  for (int index = 0; index < count; ++index) {
    Labels labels = replicas.shared_labels;
    if (count == replicas.groups) merge_into(labels, replicas.labels_of_group(index));
    Notes repeated;
    roles.push_back(
        Role::of(count == 1 ? replicas.role : fmt::format("{}-{}", replicas.role, index),
                 static_cast<int>(pods / count),
                 read_pod_with_labels(pod_template, labels, index == 0 ? notes : repeated)));
  }
  return roles;
}

bool selects_by_label(const Value& value, std::string_view patterns) {
  if (value.key == "affinity" || value.key == "topologySpreadConstraints")
    return mentions_label(value, patterns);
  return std::ranges::any_of(value.items,
                             [&](const Value& item) { return selects_by_label(item, patterns); });
}

void list_as_unmodelled(Unmodelled setting, std::vector<Unmodelled>& unmodelled, Notes& notes) {
  notes.warn(setting.origin, setting.what + " is not modelled");
  unmodelled.push_back(std::move(setting));
}

void place_exclusively(PodTemplate& pod, const std::string& label, const std::string& topology_key,
                       const LabelSelector& namespaces, Notes& notes) {
  using enum Requirement::Operator;
  const std::string own = pod.labels.at(label);
  const auto term = [&](std::vector<Requirement> requirements) {
    return PodAffinityTerm{.pods = {.given = true, .requirements = std::move(requirements)},
                           .namespace_selector = namespaces,
                           .topology_key = topology_key};
  };
  pod.pod_affinity.required.push_back(term({{label, kIn, {own}}}));
  pod.pod_affinity.forbidden.push_back(term({{label, kExists, {}}, {label, kNotIn, {own}}}));
  notes.assume_of_pods(
      "Under exclusive placement, the jobs of one workload have the same name, so those that "
      "overlap in time share their topology domains.");
}

}  // namespace muster
