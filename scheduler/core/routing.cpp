#include "scheduler/core/routing.hpp"

#include <algorithm>
#include "base/maps.hpp"
#include "scheduler/core/registry.hpp"

namespace muster {
namespace {

// The scheduler whose PodGroup a dump has for the workload.
std::optional<SchedulerId> scheduler_of_group(const Workload& workload) {
  if (!workload.existing || !workload.existing->group) return std::nullopt;
  return scheduler_of(*workload.existing->group);
}

const std::string& scheduler_name_of(const PodTemplate& pod, const Scenario& scenario) {
  return pod.scheduler_name.empty() ? scenario.scheduler.name : pod.scheduler_name;
}

// Whether it is a dumped job with no pending pod and no group, which most gang schedulers ignore.
bool is_settled(const Workload& workload) {
  return workload.existing && workload.existing->object() == nullptr &&
         std::ranges::count(workload.existing->pods, ExistingPod::State::kPending,
                            &ExistingPod::state) == 0;
}

// The scheduler that schedulerOverride moves the workload to. It takes the place of both the
// admitter and the placer.
std::optional<SchedulerId> forced_on(const Workload& workload, const Scenario& scenario) {
  if (!scenario.scheduler_override) return std::nullopt;
  const auto forced = scheduler_named(scenario.scheduler_override->name, scenario.settings);
  const bool stays =
      workload.existing && forced &&
      (!traits_of(*forced).takes_dumps || is_settled(workload) || workload.existing->is_daemon_set);
  return stays ? std::nullopt : forced;
}

std::optional<SchedulerId> identified_by_label(const PodTemplate& pod) {
  for (const SchedulerPlugin* plugin : scheduler_plugins()) {
    const std::string_view key = plugin->traits.identifying_label;
    if (!key.empty() && !pod.label(key).empty()) return id_of(*plugin);
  }
  return std::nullopt;
}

// Returns plain kube-scheduler if none of its gang plugins takes the pod.
SchedulerId gang_plugin_for(const PodTemplate& pod, std::string_view profile,
                            const SchedulerSettings& settings) {
  SchedulerId chosen = kKubeScheduler;
  PluginMatch best = PluginMatch::kNone;
  for (const SchedulerPlugin* plugin : scheduler_plugins()) {
    const PluginMatch match = plugin->match(pod, profile, settings);
    if (match <= best) continue;
    best = match;
    chosen = id_of(*plugin);
  }
  return chosen;
}

// The placer that the pod goes to unless schedulerOverride moves it.
std::optional<SchedulerId> own_placer_for(const PodTemplate& pod, const Workload& workload,
                                          const Scenario& scenario) {
  const SchedulerSettings& settings = scenario.settings;
  std::string_view profile = scheduler_name_of(pod, scenario);
  auto named = scheduler_named(std::string(profile), settings);
  if (named && (traits_of(*named).is_admitter() || profile == traits_of(kKubeScheduler).name)) {
    if (traits_of(*named).is_admitter()) named = kKubeScheduler;
    profile = kDefaultSchedulerName;
  }
  if (is_settled(workload)) {
    const bool counts = named && traits_of(*named).counts_bound_pods && !pod.scheduler_name.empty();
    return counts ? *named : kKubeScheduler;
  }
  if (!named) return identified_by_label(pod);
  if (named != kKubeScheduler && !scheduler_plugin(*named).is_in_profile(profile, settings))
    return named;
  // The PodGroup of a separate scheduler means nothing to kube-scheduler's plugins.
  if (const auto owner = scheduler_of_group(workload);
      owner && !traits_of(*owner).is_kube_scheduler)
    return kKubeScheduler;
  return gang_plugin_for(pod, profile, settings);
}

// A workload with no roles, as a dumped group with no pods is, is judged by an empty pod.
const PodTemplate& first_pod_of(const Workload& workload) {
  static const PodTemplate none;
  const std::vector<Role>& roles = workload.templates.front().roles;
  return roles.empty() ? none : roles.front().pod;
}

class Router {
 public:
  Router(const Workload& workload, const JobTemplate& job_template,
         std::span<const Role* const> roles, const Scenario& scenario, Catalog& catalog)
      : workload_(&workload),
        scenario_(&scenario),
        catalog_(&catalog),
        roles_(roles),
        request_{&workload, &job_template, &scenario.admission} {}

  Route route() {
    request_.moved = forced_on(*workload_, *scenario_).has_value();
    for (const Role* role : roles_) add_role(*role);
    add_dumped_objects();
    // The admitter goes first, as it decides which classes of pod the gang scheduler will meet.
    if (admitter_) bind_admitter();
    if (gang_scheduler_) bind_gang();
    return std::move(route_);
  }

 private:
  // In a job that has another gang scheduler, a pod that names kube-scheduler and no group is
  // placed singly, whatever gang plugin kube-scheduler has.
  [[nodiscard]] std::optional<SchedulerId> placer_of(const PodTemplate& pod) const {
    const auto own = placer_for(pod, *workload_, *scenario_);
    if (!own || own == kKubeScheduler || !traits_of(*own).is_kube_scheduler) return own;
    const auto has_another = [&](const Role* role) {
      const SchedulerId id = placer_for(role->pod, *workload_, *scenario_).value_or(kKubeScheduler);
      return id != own && id != kKubeScheduler;
    };
    const bool goes_singly = scheduler_named(scheduler_name_of(pod, *scenario_),
                                             scenario_->settings) == kKubeScheduler &&
                             kube_group_named_by(pod).empty() &&
                             std::ranges::any_of(roles_, has_another);
    return goes_singly ? kKubeScheduler : own;
  }

  void add_role(const Role& role) {
    const auto named = placer_of(role.pod);
    const SchedulerId placer = named.value_or(kKubeScheduler);
    const ClassId cls = catalog_->intern(role.pod, placer);
    const bool joins = traits_of(placer).has_groups;
    const auto admitter = admitter_for(role.pod, *workload_, *scenario_);
    route_.parts.push_back({.cls = cls, .is_modelled = named.has_value()});
    request_.parts.push_back({&role, cls, joins});
    is_admitted_.push_back(admitter.has_value());
    if (request_.parts.size() > request_.job_template->roles.size()) return;
    if (admitter) admitter_ = admitter;
    if (!joins) return;
    if (gang_scheduler_.value_or(placer) != placer) {
      throw InputError(workload_->origin, "the pods of one job name two gang schedulers",
                       "give all of its roles the same schedulerName");
    }
    gang_scheduler_ = placer;
    request_.moved |= role.pod.scheduler_name.empty();
  }

  // An object in a dump gives the job its scheduler, even if none of its pods names that.
  void add_dumped_objects() {
    if (!workload_->existing) return;
    const bool is_forced = forced_on(*workload_, *scenario_).has_value();
    if (is_forced && (admitter_ || gang_scheduler_)) return;
    if (workload_->existing->admission) admitter_ = scheduler_of(*workload_->existing->admission);
    const auto owner = scheduler_of_group(*workload_);
    if (!owner) return;
    if (!traits_of(*owner).is_kube_scheduler && gang_scheduler_.value_or(*owner) != owner) {
      throw InputError(workload_->origin, "this PodGroup has pods of another gang scheduler",
                       "give them schedulerName: " + std::string(traits_of(*owner).name));
    }
    gang_scheduler_ = gang_scheduler_.value_or(*owner);
  }

  // A job that has moved to another scheduler takes whichever object it has with it.
  [[nodiscard]] const ExistingGroup* existing_group(
      std::optional<ExistingGroup> ExistingJob::* own) const {
    if (!workload_->existing) return nullptr;
    if (const auto& group = *workload_->existing.*own) return &*group;
    return admitter_ && gang_scheduler_ ? nullptr : workload_->existing->object();
  }

  std::optional<Route::Stop> bind(SchedulerId scheduler, const JobRequest& request) {
    GroupBinding binding = scheduler_plugin(scheduler).bind_group(request, *catalog_, scheduler);
    append_to(route_.misconfigurations, binding.misconfigurations);
    if (binding.group == kNo<GroupSpecId>) return std::nullopt;
    return Route::Stop{scheduler, std::move(binding)};
  }

  void bind_admitter() {
    JobRequest request = request_;
    request.existing_group = existing_group(&ExistingJob::admission);
    request.placer_has_queues = queue_setting_is_placers(*workload_, *scenario_);
    // The gang's group exists only while the job is admitted, so all of its members wait for that.
    for (std::size_t index = 0; index < roles_.size(); ++index)
      request.parts[index].joins |= is_admitted_[index];
    route_.admitter = bind(*admitter_, request);
    if (!route_.admitter) return;
    AdmissionSpec& admission = catalog_->edit_admission(route_.admitter->binding.group);
    admission.roles.resize(roles_.size());
    for (std::size_t index = 0; index < roles_.size(); ++index) {
      route_.parts[index].in_group = request.parts[index].joins;
      request_.parts[index].admitted_classes = admission.roles[index].classes;
    }
  }

  void bind_gang() {
    request_.existing_group = existing_group(&ExistingJob::group);
    route_.gang = bind(*gang_scheduler_, request_);
    if (!route_.gang) return;
    const GroupBinding& binding = route_.gang->binding;
    for (const std::size_t index : binding.ungrouped_parts) request_.parts[index].joins = false;
    for (std::size_t index = 0; index < roles_.size(); ++index)
      route_.parts[index].in_group |= request_.parts[index].joins;
    if (!route_.admitter) return;
    AdmissionSpec& admission = catalog_->edit_admission(route_.admitter->binding.group);
    admission.gang = binding.group;
    for (std::size_t index = 0; index < roles_.size(); ++index)
      admission.roles[index].joins_gang = request_.parts[index].joins;
  }

  const Workload* workload_;
  const Scenario* scenario_;
  Catalog* catalog_;
  std::span<const Role* const> roles_;
  // The job as it is submitted to the gang scheduler.
  JobRequest request_;
  // By role.
  std::vector<bool> is_admitted_;
  std::optional<SchedulerId> admitter_;
  std::optional<SchedulerId> gang_scheduler_;
  Route route_;
};

}  // namespace

std::optional<SchedulerId> placer_for(const PodTemplate& pod, const Workload& workload,
                                      const Scenario& scenario) {
  const auto forced = forced_on(workload, scenario);
  if (!forced) return own_placer_for(pod, workload, scenario);
  return traits_of(*forced).is_admitter() ? kKubeScheduler : *forced;
}

bool queue_setting_is_placers(const Workload& workload, const Scenario& scenario) {
  const auto placer = own_placer_for(first_pod_of(workload), workload, scenario);
  return placer && traits_of(*placer).has_queues;
}

std::optional<SchedulerId> admitter_for(const PodTemplate& pod, const Workload& workload,
                                        const Scenario& scenario) {
  if (const auto forced = forced_on(workload, scenario))
    return traits_of(*forced).is_admitter() ? forced : std::nullopt;
  for (const SchedulerPlugin* plugin : scheduler_plugins()) {
    if (!plugin->traits.is_admitter()) continue;
    const bool is_named =
        scheduler_name_of(pod, scenario) == plugin->traits.name && !is_settled(workload);
    if (is_named || plugin->admits(workload, scenario)) return id_of(*plugin);
  }
  return std::nullopt;
}

std::string queue_named_to(SchedulerId scheduler, const Workload& workload, bool is_its_job) {
  const SchedulerTraits& traits = traits_of(scheduler);
  if (traits.queue_label.empty()) return "";
  if (workload.existing && workload.existing->admission &&
      workload.existing->admission->scheduler == traits.name)
    return workload.existing->admission->spec.queue;
  std::string name = workload.label(traits.queue_label);
  // Task groups mark a job as written for a scheduler that has placeholders.
  is_its_job |=
      !traits.placeholder_key.empty() && !workload.templates.front().group.task_groups.empty();
  if (!name.empty() || !is_its_job || traits.short_queue_label.empty()) return name;
  return workload.label(traits.short_queue_label);
}

std::string queue_of(const Workload& workload, const Scenario& scenario) {
  for (const SchedulerPlugin* plugin : scheduler_plugins()) {
    if (!plugin->admits(workload, scenario) || !queue_setting_is_placers(workload, scenario))
      continue;
    if (std::string name = queue_named_to(id_of(*plugin), workload, true); !name.empty())
      return name;
  }
  if (workload.policy.queue) return *workload.policy.queue;
  const auto placer = placer_for(first_pod_of(workload), workload, scenario);
  // A label counts under any scheduler, so that a job keeps its queue's objectives in every
  // variant.
  for (const SchedulerPlugin* plugin : scheduler_plugins()) {
    const SchedulerId id = id_of(*plugin);
    if (std::string name = queue_named_to(id, workload, id == placer); !name.empty()) return name;
  }
  return std::string(kDefaultQueue);
}

Route route(const Workload& workload, const JobTemplate& job_template,
            std::span<const Role* const> roles, const Scenario& scenario, Catalog& catalog) {
  return Router(workload, job_template, roles, scenario, catalog).route();
}

}  // namespace muster
