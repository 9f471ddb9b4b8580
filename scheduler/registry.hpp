#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "models/scenario.hpp"
#include "scheduler/scheduler.hpp"

namespace muster {

// What a scheduler knows of jobs.
enum class JobView : std::uint8_t {
  // Nothing: it takes pods one by one.
  kSinglePods,
  // Their PodGroups, which it admits through queues.
  kPodGroups,
  // Everything: it is given all of a job's pods at once, even those that would come later.
  kWholeJobs,
};

struct SchedulerKind {
  std::string_view name;
  JobView view;
  // The time between its cycles, or 0 if it acts at once.
  Millis period;
  std::unique_ptr<Scheduler> (*make)(Cluster& cluster, SchedulerId id);
};

// The name of one of kube-scheduler's profiles stands for kube. Nothing if it is not modelled.
[[nodiscard]] std::optional<SchedulerId> scheduler_named(const std::string& name,
                                                         const SchedulerSettings& settings);
// The same, but throws InputError.
[[nodiscard]] SchedulerId find_scheduler(const SchedulerChoice& choice,
                                         const SchedulerSettings& settings);
[[nodiscard]] const SchedulerKind& scheduler_kind(SchedulerId id);

using SchedulerFactory = std::function<std::unique_ptr<Scheduler>(Cluster&, SchedulerId)>;

[[nodiscard]] std::unique_ptr<Scheduler> make_scheduler(Cluster& cluster, SchedulerId id);

}  // namespace muster
