#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/explain/explanation.hpp"
#include "sim/engine/simulation.hpp"

namespace muster {

// A question about one scenario: the world at the time in question, and the job or pod asked about,
// which is called the subject.
class ExplainContext {
 public:
  // The subject's pods of one role that have no node.
  struct UnplacedPods {
    const RolePlan* role;
    int pods;
  };

  // Throws InputError if the subject does not exist. `observers` watch the run up to the time in
  // question.
  ExplainContext(Scenario scenario, const ExplainQuestion& question,
                 std::vector<Observer*> observers = {});

  [[nodiscard]] const CompiledScenario& compiled() const { return compiled_; }
  [[nodiscard]] const RunState& world() const { return snapshot_.world(); }
  [[nodiscard]] Cluster cluster_with_all_nodes() const { return snapshot_.with_all_nodes_ready(); }
  [[nodiscard]] ScaleUpForecast forecast() const { return snapshot_.forecast(); }
  [[nodiscard]] JobId job_id() const { return job_; }
  [[nodiscard]] const Job& job() const { return world().jobs[job_]; }
  // The group of that spec that the job has now, or kNo.
  [[nodiscard]] GroupId group_for(GroupSpecId spec) const;
  // Set if the question is about one pod.
  [[nodiscard]] std::optional<PodId> pod() const { return pod_; }
  [[nodiscard]] const std::string& title() const { return title_; }

  // The job's pods that its controller has yet to create, in order.
  [[nodiscard]] std::vector<PodOwner> uncreated() const;
  // The subject's pods that have no node, created or not. For a pod outside any gang, only that
  // pod.
  [[nodiscard]] std::vector<UnplacedPods> unplaced_pods() const;
  // The first `count` of those pods.
  [[nodiscard]] std::vector<UnplacedPods> first_unplaced_pods(int count) const;
  // How many more pods must be placed for the subject to run.
  [[nodiscard]] int shortfall() const;
  [[nodiscard]] bool is_placed_in(const Cluster& cluster) const;

 private:
  void find_pod(const std::string& name);
  void find_job(const std::string& name);
  [[nodiscard]] bool concerns_one_pod() const;

  CompiledScenario compiled_;
  RunSnapshot snapshot_;
  JobId job_{};
  std::optional<PodId> pod_;
  std::string title_;
  // The plan's roles, with the pod classes that the job's admitter has chosen for them.
  std::vector<RolePlan> roles_;
};

// An amount in the scheduler's units, with memory rounded down to Mi.
[[nodiscard]] std::string amount_text(const ResourceTable& resources, ResourceId resource,
                                      double amount);
[[nodiscard]] inline std::string amount_text(const ResourceTable& resources, ResourceId resource,
                                             std::integral auto amount) {
  return amount_text(resources, resource, static_cast<double>(amount));
}
[[nodiscard]] inline std::string amount_text(const ResourceTable& resources, ResourceId resource,
                                             Int128 amount) {
  return amount_text(resources, resource, static_cast<double>(amount));
}

}  // namespace muster
