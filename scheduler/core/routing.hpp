#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>
#include "scheduler/core/group_binding.hpp"

// Which schedulers a job goes to: an admitter or none, and then a placer for each role.
namespace muster {

// Returns nothing if the pod names a scheduler that is not modelled.
[[nodiscard]] std::optional<SchedulerId> placer_for(const PodTemplate& pod,
                                                    const Workload& workload,
                                                    const Scenario& scenario);
// Returns nothing if the pod goes straight to its placer.
[[nodiscard]] std::optional<SchedulerId> admitter_for(const PodTemplate& pod,
                                                      const Workload& workload,
                                                      const Scenario& scenario);

// The queue that the workload's labels, or its record in a dump, name to that scheduler, or else
// "". `is_its_job` says whether the workload goes to the scheduler.
[[nodiscard]] std::string queue_named_to(SchedulerId scheduler, const Workload& workload,
                                         bool is_its_job);
// Whether the placer that the workload names has queues, so that its `queue` is not the admitter's.
// schedulerOverride does not change the answer, so a job keeps its queues in every variant.
[[nodiscard]] bool queue_setting_is_placers(const Workload& workload, const Scenario& scenario);
// The workload's queue, as overlays, objectives and results know it. A job that waits in both an
// admitter's queue and a placer's is known by the admitter's.
[[nodiscard]] std::string queue_of(const Workload& workload, const Scenario& scenario);

// The schedulers that one kind of job goes through, and the group that each gives it.
struct Route {
  struct Part {
    ClassId cls;
    // Whether its pods are in the group of the admitter or of the gang scheduler.
    bool in_group = false;
    // Whether its placer is modelled.
    bool is_modelled = true;
  };
  struct Stop {
    SchedulerId scheduler;
    GroupBinding binding;
  };

  std::vector<Part> parts;
  // Each is absent if that scheduler gives the job no group.
  std::optional<Stop> admitter;
  std::optional<Stop> gang;
  // The misconfigurations that the schedulers found, whether or not they give the job a group.
  std::vector<Misconfiguration> misconfigurations;
};

// `roles` are the template's, and then any that its pods fall back to. Their pods have passed the
// API server's admission control. Throws InputError for a job that is split between gang
// schedulers.
[[nodiscard]] Route route(const Workload& workload, const JobTemplate& job_template,
                          std::span<const Role* const> roles, const Scenario& scenario,
                          Catalog& catalog);

}  // namespace muster
