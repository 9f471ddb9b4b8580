#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/explain/explanation.hpp"
#include "sim/engine/simulation.hpp"

namespace muster {

// A question put to one scenario: the world at its time, and the job and pods that it concerns.
class ExplainContext {
 public:
  // Some of the subject's pods, alike, that have no node.
  struct Want {
    const RolePlan* role;
    int pods;
  };

  // Throws InputError if the subject is not there. `observers` watch the run up to that time.
  ExplainContext(Scenario scenario, const Question& question,
                 std::vector<Observer*> observers = {});

  [[nodiscard]] const CompiledScenario& compiled() const { return compiled_; }
  [[nodiscard]] const World& world() const { return snapshot_.world(); }
  [[nodiscard]] Cluster cluster_at_full_strength() const {
    return snapshot_.with_all_nodes_ready();
  }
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
  // All that lack a node, created or not. For a pod outside any gang, that pod alone.
  [[nodiscard]] std::vector<Want> wants() const;
  // The first `count` of those pods.
  [[nodiscard]] std::vector<Want> first_wants(int count) const;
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
  // The plan's, with the classes that the job's admitter has chosen for them.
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
