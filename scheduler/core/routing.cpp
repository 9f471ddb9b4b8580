#include "scheduler/core/routing.hpp"

#include <algorithm>

#include "models/kube/names.hpp"

namespace muster {
namespace {

SchedulerId id_of(std::string_view name) { return find_scheduler({std::string(name)}, {}); }

bool has_pods_that_are(const Workload& workload, bool (*test)(ExistingPod::State)) {
  return std::ranges::any_of(workload.existing->pods, test, &ExistingPod::state);
}

// A dumped pod that is bound and in no group is nothing to most gang schedulers.
bool is_settled(const Workload& workload) {
  return workload.existing && !workload.existing->group &&
         !has_pods_that_are(workload,
                            [](auto state) { return state == ExistingPod::State::kPending; });
}

std::optional<SchedulerId> forced_on(const Workload& workload, const Scenario& scenario) {
  if (!scenario.scheduler_override) return std::nullopt;
  const auto forced = scheduler_named(scenario.scheduler_override->name, scenario.settings);
  const bool stays = workload.existing && forced &&
                     (!scheduler_kind(*forced).takes_dumps || is_settled(workload) ||
                      workload.existing->is_daemon_set);
  return stays ? std::nullopt : forced;
}

bool is_kueues(const Workload& workload, const Scenario& scenario) {
  if (workload.existing) {
    if (workload.existing->group) return workload.existing->group->scheduler == kKueue;
    if (!has_pods_that_are(workload,
                           [](auto state) { return state < ExistingPod::State::kTerminating; }))
      return false;
  }
  const bool is_installed =
      !scenario.settings.kueue.queues.empty() || scenario.scheduler.name == kKueue;
  return is_installed && !workload.label(kKueueQueueLabel).empty();
}

// What the cluster's own kube-scheduler is, given its plugins and gates.
SchedulerId kube_as_set_up(const std::string& profile, const SchedulerSettings& settings) {
  const CoschedulingConfig& plugin = settings.coscheduling;
  if (plugin.is_everywhere ||
      plugin.profiles.contains(profile == "kube" ? kDefaultSchedulerName : profile))
    return id_of(kCoscheduling);
  return settings.kube_has_gangs ? id_of(kKubeGang) : kKubeScheduler;
}

// In a job of another gang scheduler's, a pod that names kube-scheduler and no group goes
// singly, whatever gang plugin that has.
std::optional<SchedulerId> scheduler_within(std::span<const Role* const> job,
                                            const PodTemplate& pod, const Workload& workload,
                                            const Scenario& scenario) {
  const auto own = scheduler_for(pod, workload, scenario);
  if (!own || own == kKubeScheduler || !scheduler_kind(*own).nominates) return own;
  const std::string& name =
      pod.scheduler_name.empty() ? scenario.scheduler.name : pod.scheduler_name;
  const auto is_anothers = [&](const Role* role) {
    const SchedulerId id = scheduler_for(role->pod, workload, scenario).value_or(kKubeScheduler);
    return id != own && id != kKubeScheduler;
  };
  const bool goes_singly = scheduler_named(name, scenario.settings) == kKubeScheduler &&
                           pod.pod_group().empty() && std::ranges::any_of(job, is_anothers);
  return goes_singly ? kKubeScheduler : own;
}

}  // namespace

std::optional<SchedulerId> scheduler_for(const PodTemplate& pod, const Workload& workload,
                                         const Scenario& scenario) {
  if (const auto forced = forced_on(workload, scenario)) return forced;
  const SchedulerSettings& settings = scenario.settings;
  const std::string& name =
      pod.scheduler_name.empty() ? scenario.scheduler.name : pod.scheduler_name;
  const auto named = scheduler_named(name, settings);
  const bool is_kube = named == kKubeScheduler || settings.coscheduling.profiles.contains(name);
  if (is_kube && is_kueues(workload, scenario)) return id_of(kKueue);
  if (is_settled(workload)) {
    const bool counts = name == kYuniKorn ? !pod.scheduler_name.empty()
                                          : name == kKueue && is_kueues(workload, scenario);
    return counts ? named : kKubeScheduler;
  }
  if (!named && !pod.label(kPodGroupLabel).empty()) return id_of(kCoscheduling);
  const bool is_volcanos = workload.existing && workload.existing->group &&
                           workload.existing->group->scheduler == kVolcano;
  if (!is_kube) return named;
  if (is_volcanos) return kKubeScheduler;
  return pod.scheduling_group.empty() ? kube_as_set_up(name, settings) : id_of(kKubeGang);
}

Route route(const Workload& workload, const JobTemplate& job_template,
            std::span<const Role* const> roles, const Scenario& scenario, Catalog& catalog) {
  Route found;
  bool moved = forced_on(workload, scenario).has_value();
  for (const Role* role : roles) {
    const auto named = scheduler_within(roles, role->pod, workload, scenario);
    const SchedulerId id = named.value_or(kKubeScheduler);
    const SchedulerKind& kind = scheduler_kind(id);
    found.parts.push_back({role, catalog.intern(role->pod, kind.places_pods ? id : kKubeScheduler),
                           kind.bind_group != nullptr});
    found.modelled.push_back(named.has_value());
    if (kind.bind_group == nullptr || found.parts.size() > job_template.roles.size()) continue;
    if (found.scheduler.value_or(id) != id) {
      throw InputError(workload.origin, "the pods of one job name two gang schedulers",
                       "give all of its roles the same schedulerName");
    }
    found.scheduler = id;
    moved |= role->pod.scheduler_name.empty();
  }
  const JobRequest request{&workload, &job_template, &scenario.admission, found.parts, moved};
  if (const ExistingGroup* group = request.existing_group()) {
    const SchedulerId own = id_of(group->scheduler);
    if (group->scheduler == kVolcano && found.scheduler.value_or(own) != own &&
        !forced_on(workload, scenario)) {
      throw InputError(workload.origin, "this PodGroup has pods of another gang scheduler",
                       "give them schedulerName: volcano");
    }
    found.scheduler = found.scheduler.value_or(own);
  }
  if (found.scheduler)
    found.binding = scheduler_kind(*found.scheduler).bind_group(request, catalog, *found.scheduler);
  for (const std::size_t index : found.binding.outsiders) found.parts[index].joins = false;
  for (JobRequest::Part& part : found.parts) part.joins &= found.binding.group != kNo<GroupSpecId>;
  return found;
}

}  // namespace muster
