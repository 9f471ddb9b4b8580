#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/scenario/scenario.hpp"

namespace muster {

struct Question {
  // Exactly one of these: NAMESPACE/NAME; or a job, a PodGroup, or a workload for a new job of it.
  std::string pod;
  std::string job;
  // Nothing: in the snapshot, before any scheduler has acted.
  std::optional<Millis> at;
  std::uint64_t seed = 1;
};

// One of the tests that a job must pass, in order.
struct Gate {
  std::string name;
  bool blocks = false;
  // Sentences with the sums behind it.
  std::vector<std::string> details;
};

// The nodes of one pool that give one role's pods the same answer.
struct NodeGroup {
  std::string role;
  std::string pool;
  int nodes = 0;
  std::string answer;
};

// kube-scheduler's first decision about a pod. Lists are sorted.
struct KubeDecision {
  struct Preemption {
    std::string node;
    std::vector<std::string> victims;
  };

  std::vector<std::string> feasible;
  std::vector<std::string> best;
  // Weighted, by node and plugin. Empty unless there is a choice.
  std::map<std::string, std::map<std::string, int>> plugin_scores;
  std::map<std::string, int> scores;
  std::optional<std::string> message;
  std::optional<Preemption> preemption;
};

struct Verdict {
  enum class Kind : std::uint8_t {
    kPlaced,
    kFitsNow,
    kByPreempting,
    kWhenNodesCome,
    kWhenJobsEnd,
    kNeverFits
  };

  Kind kind = Kind::kNeverFits;
  // The pods to preempt, or the jobs to outlast.
  std::vector<std::string> others;
  // Where its pods are or would be.
  std::vector<std::string> nodes;
  // What the autoscaler would add for all the pending pods: nodes, by pool and instance type.
  std::map<std::string, int> launches;
  // It fits only in room that terminating pods, or the victims of others, still hold.
  bool after_departures = false;
};

struct Explanation {
  std::string subject;
  Millis time = 0;
  std::vector<Gate> gates;
  std::vector<NodeGroup> nodes;
  std::optional<KubeDecision> kube;
  Verdict verdict;
  // A change with which it was asked again, and fitted.
  std::optional<std::string> fix;
  Notes notes;
};

// Throws InputError if the question names nothing that exists at its time.
[[nodiscard]] Explanation explain(const Scenario& scenario, const Question& question);

}  // namespace muster
