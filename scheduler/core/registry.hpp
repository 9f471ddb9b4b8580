#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/scenario/scenario.hpp"
#include "scheduler/core/scheduler.hpp"

namespace muster {

struct JobRequest;
struct GroupBinding;

// All that the rest of muster knows of one scheduler.
struct SchedulerKind {
  std::string_view name;
  std::unique_ptr<Scheduler> (*make)(Cluster& cluster, SchedulerId id);
  // Null if it knows nothing of jobs, and takes pods one by one.
  GroupBinding (*bind_group)(const JobRequest& request, Catalog& catalog, SchedulerId id) = nullptr;
  // The time between its cycles, or 0 if it acts at once.
  Millis period = 0;
  // It is built on kube-scheduler, and nominates nodes for its preemptors.
  bool nominates = false;
  // Otherwise kube-scheduler places the pods of the jobs that it admits.
  bool places_pods = true;
  // Whether schedulerOverride moves a dump's jobs to it too.
  bool takes_dumps = false;

  // What an autoscaler does not see, as it is not marked Unschedulable: the members of a gang that
  // would fit if the rest did, and the pending pods that this counts by class.
  bool hides_members_that_fit = false;
  std::map<ClassId, int> (*unmarked_pods)(const Cluster& cluster, SchedulerId id) = nullptr;

  // What an answer assumes while nothing among the inputs configures it. Empty if something does.
  std::string_view (*assumption)(const SchedulerSettings& settings) = nullptr;
};

inline constexpr SchedulerId kKubeScheduler{0};

// The name of one of kube-scheduler's profiles stands for kube, or for coscheduling if it has that
// plugin. Nothing if it is not modelled.
[[nodiscard]] std::optional<SchedulerId> scheduler_named(const std::string& name,
                                                         const SchedulerSettings& settings);
// The same, but throws InputError.
[[nodiscard]] SchedulerId find_scheduler(const SchedulerChoice& choice,
                                         const SchedulerSettings& settings);
[[nodiscard]] const SchedulerKind& scheduler_kind(SchedulerId id);

// The order of turns while a pod has a nominated node, as positions in `schedulers`. Volcano and
// YuniKorn do not heed another scheduler's nominations, so they race it for the room that its
// victims leave. The scheduler that nominates wins, as it binds at once.
[[nodiscard]] std::vector<std::size_t> nominators_first(std::span<const SchedulerId> schedulers);

using SchedulerFactory = std::function<std::unique_ptr<Scheduler>(Cluster&, SchedulerId)>;

[[nodiscard]] std::unique_ptr<Scheduler> make_scheduler(Cluster& cluster, SchedulerId id);

}  // namespace muster
