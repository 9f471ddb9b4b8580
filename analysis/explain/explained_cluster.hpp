#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "analysis/explain/context.hpp"
#include "analysis/explain/recorded/dumped_jobs.hpp"
#include "sim/engine/simulation.hpp"

namespace muster {

class EmptyNodes;

using Subjects = std::vector<const ExplainContext*>;

// The cluster at the time of a question, with the jobs that lack pods.
class ExplainedCluster {
 public:
  // `scenario` and `dumped` come from prepare_dumped_jobs. `observers` watch the run up to the time
  // in question.
  ExplainedCluster(Scenario scenario, std::span<const DumpedJob> dumped,
                   const ExplainQuestion& question, std::vector<Observer*> observers = {});
  ~ExplainedCluster();

  [[nodiscard]] const CompiledScenario& compiled() const { return compiled_; }
  [[nodiscard]] const RunState& world() const { return snapshot_.world(); }
  [[nodiscard]] Cluster with_all_nodes_ready() const { return snapshot_.with_all_nodes_ready(); }
  [[nodiscard]] ScaleUpForecast forecast() const { return snapshot_.forecast(); }
  [[nodiscard]] EmptyNodes& empty_nodes() const;

  // Calls `count` once for each pool, as all subjects share the answer.
  [[nodiscard]] int remembered(std::size_t pool, const std::function<int()>& count) const;

  // Each job that has a pod without a node, created or not, in order of arrival.
  [[nodiscard]] const std::deque<ExplainContext>& waiting() const { return waiting_; }
  // Null unless the job is among the inputs and lacks a running pod.
  [[nodiscard]] const DumpedJob* dumped_job_of(const Job& job) const;

  // The name of its job object, if that is in the dump, and otherwise its own.
  [[nodiscard]] std::string name_of(const Job& job) const;

  // The pod or job that the question names, and what an answer calls it. Requires: it names one.
  // Throws InputError if that does not exist.
  [[nodiscard]] std::pair<ExplainContext, std::string> subject() const;

 private:
  void submit_jobs();
  [[nodiscard]] std::pair<ExplainContext, std::string> find_pod() const;
  [[nodiscard]] std::optional<JobId> find_job() const;
  [[noreturn]] void refuse_job() const;

  ExplainQuestion question_;
  CompiledScenario compiled_;
  RunSnapshot snapshot_;
  // By the name of the workload.
  std::map<std::string, const DumpedJob*> dumped_;
  std::deque<ExplainContext> waiting_;
  // The job that was submitted for a question about a workload.
  std::optional<JobId> new_job_;
  mutable std::unique_ptr<EmptyNodes> empty_nodes_;
  mutable std::map<std::size_t, int> counts_by_pool_;
};

// The question's pod as NAMESPACE/NAME.
[[nodiscard]] std::string qualified_pod_of(const ExplainQuestion& question);

}  // namespace muster
