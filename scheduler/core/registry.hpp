#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>
#include "scheduler/core/plugin.hpp"

namespace muster {

// registry/schedulers.cpp defines these three. A SchedulerId is a position in the first, which is
// also the order in which schedulers run within one instant.
[[nodiscard]] std::span<const SchedulerPlugin* const> scheduler_plugins();
// The scheduler whose PodGroup and Queue are meant where a job does not say.
[[nodiscard]] const SchedulerPlugin& default_gang_scheduler();

// A release whose behaviour is modelled.
struct ModelledVersion {
  // Its key under `versions`, and its name in a sentence.
  std::string_view system;
  std::string_view title;
  std::string_view version;
};
[[nodiscard]] std::span<const ModelledVersion> modelled_versions();

inline constexpr SchedulerId kKubeScheduler{0};

[[nodiscard]] inline const SchedulerPlugin& scheduler_plugin(SchedulerId id) {
  return *scheduler_plugins()[index_of(id)];
}
[[nodiscard]] inline const SchedulerTraits& traits_of(SchedulerId id) {
  return scheduler_plugin(id).traits;
}
[[nodiscard]] SchedulerId id_of(const SchedulerPlugin& plugin);

// The name of one of kube-scheduler's profiles stands for kube-scheduler, or for the gang plugin
// that the profile enables. Returns nothing for a scheduler that is not modelled.
[[nodiscard]] std::optional<SchedulerId> scheduler_named(const std::string& name,
                                                         const SchedulerSettings& settings);
// Like scheduler_named, but throws InputError.
[[nodiscard]] SchedulerId find_scheduler(const SchedulerChoice& choice,
                                         const SchedulerSettings& settings);

// The scheduler whose kind of object it is.
[[nodiscard]] SchedulerId scheduler_of(const ExistingGroup& group);

// Whether some scheduler's annotation marks the pod as a placeholder.
[[nodiscard]] bool is_placeholder(const PodTemplate& pod);
// The PodGroup that the pod names to a gang plugin of kube-scheduler, or else "".
[[nodiscard]] std::string kube_group_named_by(const PodTemplate& pod);

// The order of cycles while a pod has a nominated node, as positions in `schedulers`. Other
// schedulers do not heed kube-scheduler's nominations, so they race it for the room that its
// victims leave. kube-scheduler wins, as it binds at once.
[[nodiscard]] std::vector<std::size_t> nominators_first(std::span<const SchedulerId> schedulers);

using SchedulerFactory = std::function<std::unique_ptr<Scheduler>(Cluster&, SchedulerId)>;
[[nodiscard]] std::unique_ptr<Scheduler> make_scheduler(Cluster& cluster, SchedulerId id);

}  // namespace muster
