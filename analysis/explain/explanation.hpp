#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/scenario/scenario.hpp"

namespace muster {

struct ExplainQuestion {
  // At most one of these is set. `pod` is NAMESPACE/NAME. `job` names a job, a PodGroup, or a
  // workload, which asks about a new job of that workload.
  std::string pod;
  std::string job;
  // Without a time, the question is about the snapshot, before any scheduler has acted.
  std::optional<Millis> at;
  std::uint64_t seed = 1;
  // Whether the user has changed the inputs, so that what a dump records is about another cluster.
  bool is_what_if = false;

  [[nodiscard]] bool is_of_whole_cluster() const { return pod.empty() && job.empty(); }
};

// One of the checks that a job must pass, in order, before it runs.
struct Gate {
  std::string name;
  bool blocks = false;
  // Sentences that give the numbers behind the result.
  std::vector<std::string> details;
};

// The nodes of one pool that give one role's pods the same answer.
struct NodesWithAnswer {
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
  // Weighted scores by node and plugin. Empty unless several nodes are feasible.
  std::map<std::string, std::map<std::string, int>> plugin_scores;
  std::map<std::string, int> scores;
  std::optional<std::string> message;
  std::optional<Preemption> preemption;
};

enum class Cause : std::uint8_t {
  kNone,
  kQuota,
  kQueue,
  kGang,
  kTaint,
  kSelector,
  kTooLarge,
  kInsufficient,
  kFragmented,
  kNeighbours,
  kTopology,
  kVolume,
  kDevice,
  kAutoscalerLimit,
  kNodesComing,
  kSchedulerMissing,
  kGated,
  kStartup,
  kSubmission,
};

// What a job waits for in the end.
struct RootCause {
  Cause kind = Cause::kNone;
  // A clause with the sum behind it.
  std::string text;
  // The quota, queue, pool, taint or the like. Jobs with one kind and one object wait alike.
  std::string object;
};

struct Verdict {
  enum class Kind : std::uint8_t {
    kPlaced,
    kFitsNow,
    kByPreempting,
    kWhenNodesCome,
    kWhenJobsEnd,
    kNeverFits,
    // Something that muster does not know could decide the matter.
    kUnknown,
    // The pods have nodes, or were never submitted, and something else is wrong.
    kNotScheduling,
  };

  Kind kind = Kind::kNeverFits;
  // The pods to preempt, the jobs that must end first, or for kNeverFits the jobs that are in the
  // way and can never start.
  std::vector<std::string> others;
  // The nodes on which the subject's pods are or would be.
  std::vector<std::string> nodes;
  // What the autoscaler would add for all the pending pods: nodes, by pool and instance type.
  std::map<std::string, int> launches;
  // Whether the subject fits only in room that terminating pods, or other jobs' victims, still
  // hold.
  bool after_departures = false;
  // For kUnknown: what is not known, and how to supply it.
  std::string doubt;
  RootCause cause;
  // What the cluster itself said, each message behind the name of its source.
  std::vector<std::string> recorded;
  // The part of those that bears most on the cause.
  std::string recorded_gist;
  // How that differs from what muster finds. Empty if it does not.
  std::string disagreement;
};

struct Explanation {
  std::string subject;
  Millis time = 0;
  std::vector<Gate> gates;
  std::vector<NodesWithAnswer> nodes;
  std::optional<KubeDecision> kube;
  Verdict verdict;
  // A change to the scenario that was tried, and with which the subject was placed.
  std::optional<std::string> fix;
  Notes notes;
};

// Scenario::skipped, less the kinds that `explain` reads although a run does not.
[[nodiscard]] std::map<std::string, int> skipped_by_explain(const Scenario& scenario);

// Requires: the question names a pod or a job. Throws InputError if that does not exist at its
// time.
[[nodiscard]] Explanation explain(Scenario scenario, const ExplainQuestion& question);

}  // namespace muster
