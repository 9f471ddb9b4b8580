#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/explain/explained_cluster.hpp"

namespace muster {

// Every node that the cluster has, awaits or could add, with nothing on it but its DaemonSets.
class EmptyNodes {
 public:
  // Like nodes: one that exists, or those that a pool can add.
  struct Entry {
    NodeKind kind;
    Amounts room;
    // The name that its pool is listed under.
    std::string pool;
    // How many there can be.
    int count = 1;
  };

  explicit EmptyNodes(const ExplainedCluster& explained);

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  // Whether any would take such a pod.
  [[nodiscard]] bool hold(ClassId id);
  // Requires: none would.
  [[nodiscard]] RootCause why_none_holds(const PodClass& cls, const Role& role) const;
  // Why none would take some pod that the subject lacks. Nothing if each pod has one.
  [[nodiscard]] std::optional<RootCause> misfit_of(const ExplainContext& subject);
  // Of those that the pod selects and that are large enough, the one with the fewest taints that it
  // does not tolerate. Null if there is none.
  [[nodiscard]] const Entry* nearest_to(const PodClass& cls) const;
  // The most of the resource on any that the pod may use, or -1 if it may use none.
  [[nodiscard]] std::int64_t most_room(const PodClass& cls, ResourceId resource) const;
  // How many such pods they would hold, going by their requests alone.
  [[nodiscard]] std::int64_t capacity_for(const PodClass& cls) const;
  // The values that they have for the label.
  [[nodiscard]] std::vector<std::string> values_of(const std::string& key) const;

 private:
  [[nodiscard]] RootCause why_none_is_selected(const PodClass& cls, const Role& role) const;
  [[nodiscard]] RootCause why_all_are_too_small(const PodClass& cls, const Role& role) const;

  const CompiledScenario* compiled_;
  std::vector<Entry> entries_;
  std::map<ClassId, bool> holds_;
};

// How many such pods fit into `room`.
[[nodiscard]] std::int64_t pods_that_fit(const PodClass& cls, const Amounts& room);

}  // namespace muster
