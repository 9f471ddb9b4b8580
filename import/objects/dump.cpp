#include "import/objects/dump.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/text.hpp"
#include "import/objects/object.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "import/workloads/framework_lookup.hpp"

namespace muster {
namespace {

// Namespace, kind and name of what a job's pods have in common.
using JobKey = std::tuple<std::string, std::string, std::string>;

void count_from_time_zero(Dump& dump) {
  std::vector<Millis*> times;
  for (Dump::Pod& pod : dump.pods)
    times.insert(times.end(), {&pod.state.created, &pod.state.started});
  for (Dump::Group& group : dump.groups) {
    times.push_back(&group.created);
    if (group.state.admitted_at) times.push_back(&*group.state.admitted_at);
  }
  Millis last = 0;
  for (const Millis* time : times) last = std::max(last, *time == kNever ? 0 : *time);
  for (Millis* time : times) *time = *time == kNever ? 0 : *time - last - kSecond;
}

// Tells groups of one name apart in a JobKey.
std::string group_kind(const SchedulerPlugin& plugin) {
  return &plugin == &default_gang_scheduler() ? "PodGroup" : std::string(plugin.traits.name);
}

// An admitter gates the pods of its queues as they are created, until it admits them.
bool has_passed_an_admitter(const Dump::Pod& pod) {
  return pod.spec.admitted && !pod.is_gated &&
         std::ranges::any_of(scheduler_plugins(), [&](const SchedulerPlugin* plugin) {
           return plugin->traits.is_admitter() &&
                  !pod.spec.label(plugin->traits.queue_label).empty();
         });
}

std::string role_name_of(const PodTemplate& pod) {
  if (is_placeholder(pod)) return std::string(kPlaceholderRole);
  for (const SchedulerReader& reader : scheduler_readers()) {
    if (reader.inputs.role_key.empty()) continue;
    if (const std::string name = pod.annotation_or_label(reader.inputs.role_key); !name.empty())
      return lower_case(name);
  }
  const std::string* role = find_framework_role(pod.labels);
  return role != nullptr ? lower_case(*role) : "pod";
}

// Orders a job's pods by the number that ends a name of three or more parts, if all have one, and
// otherwise by age. Gang schedulers try pods in this order.
void sort_as_tasks(std::vector<ExistingPod>& pods) {
  const auto number = [](const ExistingPod& pod) {
    const auto parts = split(pod.name, '-');
    return parts.size() < 3 ? std::nullopt : parse_integer(parts.back());
  };
  const bool all_numbered =
      std::ranges::all_of(pods, [&](const auto& pod) { return number(pod).has_value(); });
  std::ranges::sort(pods, {}, [&](const ExistingPod& pod) {
    return std::tuple(all_numbered ? 0 : pod.created, number(pod), pod.created, pod.position);
  });
}

void set_minimum_and_phase(Workload& workload) {
  ExistingJob& job = *workload.existing;
  sort_as_tasks(job.pods);
  job.is_admitted |= job.admission && job.admission->phase != GroupPhase::kPending;
  const auto bound =
      std::ranges::count_if(job.pods, [](const ExistingPod& pod) { return !pod.node.empty(); });
  for (std::optional<ExistingGroup>* each : {&job.group, &job.admission}) {
    if (*each && !(*each)->reports_phase && bound >= std::max(1, (*each)->spec.min_member))
      (*each)->phase = GroupPhase::kRunning;
  }
  JobTemplate& job_template = workload.templates.front();
  const int minimum = job.object() != nullptr ? job.object()->spec.min_member : 1;
  job_template.min_workers = std::max(1, std::min(minimum, job_template.workers()));
  job_template.shortfall_fails |= job_template.min_workers > 1;
}

// Sorts a dump's pods and groups into jobs. All groups must be added before any pod.
class JobSorter {
 public:
  explicit JobSorter(Notes& notes) : notes_(&notes) {}

  void add(Dump::Group group) {
    const SchedulerPlugin& owner = scheduler_plugin(scheduler_of(group.state));
    const std::string name = group.owner_name.empty() ? group.state.name : group.owner_name;
    const JobKey key{group.name_space, group_kind(owner), group.state.name};
    Workload& workload = open(key, name, group.origin, group.created);
    workload.existing->job_object = group.job_object;
    if (!owner.traits.is_admitter()) {
      if (owner.traits.has_queues) workload.policy.queue = group.state.spec.queue;
      workload.existing->group = std::move(group.state);
      if (!group.owner_name.empty()) groups_by_owner_[{group.name_space, group.owner_name}] = key;
      return;
    }
    workload.existing->admission = std::move(group.state);
    if (!group.owner_name.empty()) admissions_by_owner_[{group.name_space, group.owner_name}] = key;
    pod_sets_.emplace_back(key, group.owner_name, std::move(group.pod_sets));
  }

  void add(Dump::Pod pod) {
    const auto admission = admission_of(pod);
    const auto group = group_of(pod.spec, *notes_);
    if (group && admission) join(*admission, *group);
    const JobKey key = group ? *group : admission ? *admission : key_of(pod);
    add_to(key, std::move(pod));
  }

  void add_to(const JobKey& key, Dump::Pod pod) {
    const auto known = index_.find(key);
    Workload& workload = known != index_.end()
                             ? workloads_[known->second]
                             : open(key, std::get<2>(key), pod.origin, pod.state.created);
    if (workload.existing->object() == nullptr)
      workload.existing->created = std::min(workload.existing->created, pod.state.created);
    if (pod.owner_kind != "Pod") workload.existing->owner = pod.owner_name;
    if (pod.job_object) workload.existing->job_object = pod.job_object;
    workload.existing->is_daemon_set = pod.owner_kind == "DaemonSet";
    workload.existing->service = service_called(pod.owner_kind, pod.owner_name);
    workload.existing->is_service = !workload.existing->service.empty();
    if (const JoinedJob joined = joined_job_of(pod.spec.labels); !joined.object.empty()) {
      workload.existing->runs_together = true;
      workload.existing->owner = joined.object;
      if (workload.existing->is_service) workload.existing->service = joined.object;
    }
    workload.existing->is_admitted |=
        has_passed_an_admitter(pod) || pod.state.state != ExistingPod::State::kPending;
    const bool counts =
        pod.state.state < ExistingPod::State::kTerminating && !is_placeholder(pod.spec);
    JobTemplate& job_template = workload.templates.front();
    // Nothing would create a pod again that has no owner.
    job_template.shortfall_fails &= pod.owner_kind.empty();
    const auto [role, is_new] =
        roles_.try_emplace({index_[key], std::move(pod.spec)}, job_template.roles.size());
    if (is_new)
      job_template.roles.push_back({role_name_of(role->first.second), 0, role->first.second});
    job_template.roles[role->second].replicas += counts ? 1 : 0;
    pod.state.role = role->second;
    workload.existing->pods.push_back(std::move(pod.state));
  }

  std::vector<Workload> finish() {
    for (auto& [key, owner, sets] : pod_sets_) add_suspended_pods(key, owner, sets);
    for (Workload& workload : workloads_) set_minimum_and_phase(workload);
    for (const std::size_t index : joined_ | std::views::reverse) {
      if (workloads_[index].existing->pods.empty())
        workloads_.erase(workloads_.begin() + static_cast<std::ptrdiff_t>(index));
    }
    return std::move(workloads_);
  }

 private:
  // Makes one job of an admitter's record and a PodGroup that have pods in common.
  void join(const JobKey& admission, const JobKey& group) {
    ExistingJob& job = *workloads_[index_.at(group)].existing;
    if (!job.admission) job.admission = workloads_[index_.at(admission)].existing->admission;
    joined_.insert(index_.at(admission));
  }

  // If the dump has an admitter's record of a job but none of its pods, they are made from its pod
  // sets.
  void add_suspended_pods(const JobKey& key, const std::string& owner,
                          std::vector<Dump::PodSet>& sets) {
    const Workload& workload = workloads_[index_.at(key)];
    if (!workload.existing->pods.empty() || joined_.contains(index_.at(key))) return;
    // An operator creates the PodGroup only once the job is admitted, so its absence is no fault.
    Notes ignored;
    JobKey home = key;
    for (const Dump::PodSet& set : sets) home = group_of(set.pod, ignored).value_or(home);
    const auto sibling = groups_by_owner_.find({workload.name_space, owner});
    if (home == key && sibling != groups_by_owner_.end()) {
      // The operator that made the PodGroup will send its pods to that group's scheduler.
      home = sibling->second;
      const SchedulerTraits& placer =
          traits_of(scheduler_of(*workloads_[index_.at(home)].existing->group));
      for (Dump::PodSet& set : sets) {
        if (!placer.is_kube_scheduler) set.pod.scheduler_name = placer.pod_scheduler_name;
      }
    }
    if (home != key) join(key, home);
    for (const Dump::PodSet& set : sets) {
      for (int ordinal = 0; ordinal < set.count; ++ordinal) {
        add_to(home,
               {.spec = set.pod,
                .state = {.name = std::get<2>(key) + "-" + set.name + "-" + std::to_string(ordinal),
                          .created = workload.existing->created,
                          .position = workloads_[index_.at(home)].existing->pods.size()},
                .owner_kind = "Workload",
                .owner_name = workload.name,
                .is_gated = true});
      }
    }
  }

  // The PodGroup among the inputs that the pod names.
  std::optional<JobKey> group_of(const PodTemplate& pod, Notes& notes) const {
    for (const SchedulerPlugin* plugin : scheduler_plugins()) {
      const std::string name = plugin->traits.is_admitter() ? "" : plugin->group_named_by(pod);
      if (name.empty()) continue;
      if (JobKey key{pod.name_space, group_kind(*plugin), name}; index_.contains(key)) return key;
      notes.warn(
          {}, "some pods name a PodGroup that is not among the inputs; add podgroups to the dump");
    }
    return std::nullopt;
  }

  // The admitter's record that the pod names, or that was made for the pod's owner.
  [[nodiscard]] std::optional<JobKey> admission_of(const Dump::Pod& pod) const {
    for (const SchedulerPlugin* plugin : scheduler_plugins()) {
      const std::string name = plugin->traits.is_admitter() ? plugin->group_named_by(pod.spec) : "";
      if (name.empty()) continue;
      const auto found = index_.find({pod.spec.name_space, group_kind(*plugin), name});
      if (found != index_.end() && workloads_[found->second].existing->admission)
        return found->first;
    }
    // A label reaches past an object in between, such as a Job that the job object has made.
    for (const Framework* framework : frameworks()) {
      const std::string_view key = framework->pods.job_object_label;
      if (key.empty()) continue;
      const auto found = admissions_by_owner_.find({pod.spec.name_space, pod.spec.label(key)});
      if (found != admissions_by_owner_.end()) return found->second;
    }
    const auto own = admissions_by_owner_.find(
        {pod.spec.name_space, pod.owner_name.empty() ? pod.state.name : pod.owner_name});
    return own == admissions_by_owner_.end() ? std::nullopt : std::optional(own->second);
  }

  // For a pod that belongs to no object among the inputs.
  static JobKey key_of(const Dump::Pod& pod) {
    const std::string& name_space = pod.spec.name_space;
    for (const SchedulerPlugin* plugin : scheduler_plugins()) {
      if (std::string id = plugin->answers.reader.job_id_of(pod.spec); !id.empty())
        return {name_space, group_kind(*plugin), std::move(id)};
    }
    if (JoinedJob joined = joined_job_of(pod.spec.labels); !joined.name.empty())
      return {name_space, "Group", std::move(joined.name)};
    // The pods of a batch Job each run by themselves.
    const bool leads =
        pod.owner_kind.empty() || pod.owner_kind == "Job" || is_driver_role(role_name_of(pod.spec));
    return leads ? JobKey{name_space, "Pod", pod.state.name}
                 : JobKey{name_space, pod.owner_kind, pod.owner_name};
  }

  Workload& open(const JobKey& key, std::string name, const Origin& origin, Millis created) {
    const auto& [name_space, kind, own_name] = key;
    if (names_.contains(name)) name = name_space + "/" + name;
    if (!names_.insert(name).second) name = name_space + "/" + kind + "/" + own_name;
    index_[key] = workloads_.size();
    return workloads_.emplace_back(Workload{.name = name,
                                            .origin = origin,
                                            .name_space = name_space,
                                            .arrivals = {.pattern = Submissions()},
                                            .templates = {JobTemplate()},
                                            .existing = ExistingJob{.created = created}});
  }

  Notes* notes_;
  std::vector<Workload> workloads_;
  std::map<JobKey, std::size_t> index_;
  // The admitters' records, by the namespace and name of their job.
  std::map<std::pair<std::string, std::string>, JobKey> admissions_by_owner_;
  // The PodGroups, likewise.
  std::map<std::pair<std::string, std::string>, JobKey> groups_by_owner_;
  // The positions of those records whose pods are in a PodGroup's job.
  std::set<std::size_t> joined_;
  // For each admitter's record: its key, the name of its job, and its pod sets.
  std::vector<std::tuple<JobKey, std::string, std::vector<Dump::PodSet>>> pod_sets_;
  std::set<std::string> names_;
  std::map<std::pair<std::size_t, PodTemplate>, std::uint32_t> roles_;
};

}  // namespace

std::vector<Workload> existing_workloads(Dump dump, Notes& notes) {
  count_from_time_zero(dump);
  JobSorter sorter(notes);
  for (Dump::Group& group : dump.groups) sorter.add(std::move(group));
  for (Dump::Pod& pod : dump.pods) sorter.add(std::move(pod));
  return sorter.finish();
}

void set_loss_rule(Workload& workload, const ClusterStatus& status) {
  if (!workload.existing || workload.existing->is_service || workload.existing->is_daemon_set)
    return;
  const ExistingJob& job = *workload.existing;
  const auto stops_the_rest = [](const Role& role) {
    return role.kind == RoleKind::kWorker && role.on_loss.if_failed != LossAction::kReplace;
  };
  JobTemplate& job_template = workload.templates.front();
  const bool is_in_step =
      job.runs_together || job_template.pods() == 1 ||
      (job.job_object && std::ranges::any_of(status.jobs[*job.job_object].roles, stops_the_rest));
  if (!is_in_step) return;
  for (Role& role : job_template.roles) role.on_loss = PodLossPolicy::always(LossAction::kRestart);
}

}  // namespace muster
