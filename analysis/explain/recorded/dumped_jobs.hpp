#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/explain/explanation.hpp"
#include "models/scenario/cluster_status.hpp"

namespace muster {

// A job among the inputs that lacks a running pod: the pods of a dump and the object that they
// belong to, or a job object that has no pods yet.
struct DumpedJob {
  struct IdlePod {
    // NAMESPACE/NAME.
    std::string name;
    const PodStatus* status;
    std::string scheduler;
    std::string node;
    // Whether an API server has stored it, so that its age is a real wait.
    bool is_stored = false;
    bool has_volumes = false;
  };

  // NAMESPACE/NAME.
  std::string name;
  // Its name among the scenario's workloads. Empty if it is not one.
  std::string workload;
  const JobStatus* object = nullptr;
  int wanted = 0;
  int running = 0;
  // Whether it is the first step of a cluster's workflow that has no pod. That step may be over and
  // its pod deleted, so it counts as stuck only if something would stop it.
  bool may_be_past = false;
  // Whether each pod finishes by itself, as those of a batch Job do.
  bool has_independent_pods = false;
  // The dump's pods that do not run.
  std::vector<IdlePod> idle;
  // The keys of ClusterStatus::messages for its job object and its groups.
  std::vector<std::string> message_keys;
  // The role of each pod that the job object asks for and the dump lacks.
  std::vector<std::uint32_t> uncreated;
  // The start order that the job object gives each of the workload's roles.
  std::vector<int> start_orders;
  // Since when it has lacked a pod, counted from 1970.
  std::optional<Millis> waits_since;
  // The verdict, if something holds the job back before any scheduler could help it.
  std::optional<Verdict> hold;

  [[nodiscard]] bool has_pod_in(PodStatus::Stage stage) const;
  // The same job with no other idle pod. Nothing if it has no such pod.
  [[nodiscard]] std::optional<DumpedJob> with_only(const std::string& pod) const;
};

// Whether `asked` names the job or the object that made it, with or without the namespace.
[[nodiscard]] bool names_job(const std::string& asked, const DumpedJob& job);

// Finds the jobs among the inputs that lack a running pod, and prepares `scenario` for questions
// about them. Each gets one workload where it can, with a role of no replicas for the pods that it
// has yet to create. Jobs that nothing would schedule are taken out of the competition.
[[nodiscard]] std::vector<DumpedJob> prepare_dumped_jobs(Scenario& scenario,
                                                         const ExplainQuestion& question);

}  // namespace muster
