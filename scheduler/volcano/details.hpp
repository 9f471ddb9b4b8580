#pragma once

#include <any>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>
#include "scheduler/core/state/catalog.hpp"
#include "scheduler/volcano/config.hpp"

// What Volcano keeps in PodClass::details and GroupSpec::details.
namespace muster::volcano {

struct PodDetails {
  // The name of its task in a Volcano Job, or else "".
  std::string task;
  bool preemptable = true;
};

// A networkTopology, as a session sees it. Volcano turns a soft one into a hard one whose tier is
// that of the whole cluster.
struct TierLimit {
  static constexpr int kWholeCluster = std::numeric_limits<int>::max();

  // False if it names no tier that exists. It then bears only on the scores of nodes.
  bool is_hard = true;
  int tier = kWholeCluster;
};

struct SubGroupRule {
  SubGroupPolicy policy;
  std::optional<TierLimit> limit;
};

struct GroupDetails {
  // By task. Empty if they sum to more than minMember, as Volcano then ignores them.
  std::map<std::string, int> task_minimums;
  bool ignores_task_minimums = false;
  std::optional<Millis> sla_waiting_time;
  std::optional<TierLimit> limit;
  std::vector<SubGroupRule> subgroups;
  // For a group with subgroups: whether it is a dump's.
  bool is_dumped = false;

  [[nodiscard]] bool has_layout() const { return limit || !subgroups.empty(); }
};

// Each requires that its argument is Volcano's.
[[nodiscard]] inline const PodDetails& details_of(const PodClass& cls) {
  return *std::any_cast<PodDetails>(&cls.details);
}
[[nodiscard]] inline const GroupDetails& details_of(const GroupSpec& spec) {
  return *std::any_cast<GroupDetails>(&spec.details);
}

}  // namespace muster::volcano
