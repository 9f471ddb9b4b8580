#pragma once

#include <optional>

#include "scheduler/core/group_binding.hpp"
#include "scheduler/core/registry.hpp"

// Which scheduler a job goes to.
namespace muster {

// Nothing if the pod names one that is not modelled.
[[nodiscard]] std::optional<SchedulerId> scheduler_for(const PodTemplate& pod,
                                                       const Workload& workload,
                                                       const Scenario& scenario);

// One form of job, put to its schedulers.
struct Route {
  // As in JobRequest.
  std::vector<JobRequest::Part> parts;
  // Whether each part's scheduler is modelled.
  std::vector<bool> modelled;
  // The gang scheduler, if it has one.
  std::optional<SchedulerId> scheduler;
  GroupBinding binding;
};

// `roles` are the form's, and then any that its pods fall back to. Their pods have been admitted.
// Throws InputError for a job that is split between gang schedulers.
[[nodiscard]] Route route(const Workload& workload, const JobTemplate& job_template,
                          std::span<const Role* const> roles, const Scenario& scenario,
                          Catalog& catalog);

}  // namespace muster
