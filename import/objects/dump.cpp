#include "import/objects/dump.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/text.hpp"
#include "models/kube/names.hpp"

namespace muster {
namespace {

// Namespace, kind and name of what a job's pods have in common.
using JobKey = std::tuple<std::string, std::string, std::string>;

void count_from_time_zero(Dump& dump) {
  std::vector<Millis*> times;
  for (Dump::Pod& pod : dump.pods)
    times.insert(times.end(), {&pod.state.created, &pod.state.started});
  for (Dump::Group& group : dump.groups) times.push_back(&group.created);
  Millis last = 0;
  for (const Millis* time : times) last = std::max(last, *time == kNever ? 0 : *time);
  for (Millis* time : times) *time = *time == kNever ? 0 : *time - last - kSecond;
}

bool is_placeholder(const PodTemplate& pod) {
  return pod.annotation_or_label(kPlaceholderKey) == "true";
}

// Empty unless YuniKorn has the pod.
std::string application_of(const PodTemplate& pod) {
  if (pod.scheduler_name != kYuniKorn && pod.annotation_or_label(kTaskGroupNameKey).empty())
    return "";
  return pod.application_id();
}

// Tells groups of one name apart in a JobKey.
std::string group_kind(std::string_view scheduler) {
  return scheduler == kVolcano ? "PodGroup" : std::string(scheduler);
}

std::string role_name_of(const PodTemplate& pod) {
  if (is_placeholder(pod)) return std::string(kPlaceholderRole);
  if (const std::string task = pod.task(); !task.empty()) return lower_case(task);
  for (const char* key : {"spark-role", "training.kubeflow.org/replica-type", "ray.io/node-type"}) {
    if (const auto found = pod.labels.find(key); found != pod.labels.end())
      return lower_case(found->second);
  }
  return "pod";
}

// Volcano goes by the number that ends a name of three or more parts, where both pods have one.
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

class JobSorter {
 public:
  explicit JobSorter(Notes& notes) : notes_(&notes) {}

  void add(Dump::Group group) {
    const std::string name = group.owner_name.empty() ? group.state.name : group.owner_name;
    const JobKey key{group.name_space, group_kind(group.state.scheduler), group.state.name};
    Workload& workload = open(key, name, group.origin, group.created);
    const bool is_kueues = group.state.scheduler == kKueue;
    if (is_kueues || group.state.scheduler == kVolcano)
      workload.policy.queue = group.state.spec.queue;
    workload.existing->is_admitted = group.state.phase != GroupPhase::kPending;
    workload.existing->group = std::move(group.state);
    if (!is_kueues) return;
    if (!group.owner_name.empty()) workloads_of_[{group.name_space, group.owner_name}] = key;
    pod_sets_.emplace_back(key, std::move(group.pod_sets));
  }

  void add(Dump::Pod pod) {
    const JobKey key = key_of(pod);
    add_to(key, std::move(pod));
  }

  void add_to(const JobKey& key, Dump::Pod pod) {
    const auto known = index_.find(key);
    Workload& workload = known != index_.end()
                             ? workloads_[known->second]
                             : open(key, std::get<2>(key), pod.origin, pod.state.created);
    if (!workload.existing->group)
      workload.existing->created = std::min(workload.existing->created, pod.state.created);
    if (pod.owner_kind != "Pod") workload.existing->owner = pod.owner_name;
    workload.existing->is_daemon_set = pod.owner_kind == "DaemonSet";
    const bool has_passed_kueue =
        pod.spec.admitted && !pod.is_gated && !pod.spec.label(kKueueQueueLabel).empty();
    workload.existing->is_admitted |=
        has_passed_kueue || pod.state.state != ExistingPod::State::kPending;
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
    for (const auto& [key, sets] : pod_sets_) add_suspended_pods(key, sets);
    for (Workload& workload : workloads_) {
      sort_as_tasks(workload.existing->pods);
      auto& group = workload.existing->group;
      const auto bound = std::ranges::count_if(
          workload.existing->pods, [](const ExistingPod& pod) { return !pod.node.empty(); });
      if (group && group->scheduler != kVolcano && bound >= std::max(1, group->spec.min_member))
        group->phase = GroupPhase::kRunning;
      JobTemplate& job_template = workload.templates.front();
      job_template.min_workers =
          std::max(1, std::min(group ? group->spec.min_member : 1, job_template.workers()));
      job_template.shortfall_fails |= job_template.min_workers > 1;
    }
    return std::move(workloads_);
  }

 private:
  void add_suspended_pods(const JobKey& key, const std::vector<Dump::PodSet>& sets) {
    const Workload& workload = workloads_[index_.at(key)];
    if (!workload.existing->pods.empty()) return;
    for (const Dump::PodSet& set : sets) {
      for (int ordinal = 0; ordinal < set.count; ++ordinal) {
        add_to(key,
               {.spec = set.pod,
                .state = {.name = std::get<2>(key) + "-" + set.name + "-" + std::to_string(ordinal),
                          .created = workload.existing->created,
                          .position = workload.existing->pods.size()},
                .owner_kind = "Workload",
                .owner_name = workload.name,
                .is_gated = true});
      }
    }
  }

  // That of a group among the inputs.
  std::optional<JobKey> group_of(const Dump::Pod& pod) {
    const PodTemplate& spec = pod.spec;
    const auto volcanos = spec.annotations.find("scheduling.k8s.io/group-name");
    for (const auto& [scheduler, name] :
         {std::pair(kVolcano, volcanos == spec.annotations.end() ? "" : volcanos->second),
          {kKueue, spec.annotation_or_label("kueue.x-k8s.io/workload")},
          {kKueue, spec.annotation_or_label(kKueueGroupLabel)},
          {kCoscheduling, spec.label(kPodGroupLabel)},
          {kKubeGang, spec.scheduling_group}}) {
      if (name.empty()) continue;
      JobKey key{spec.name_space, group_kind(scheduler), name};
      if (index_.contains(key)) return key;
      if (scheduler != kKueue)
        notes_->warn(
            {},
            "some pods name a PodGroup that is not among the inputs; add podgroups to the dump");
    }
    const auto own = workloads_of_.find(
        {spec.name_space, pod.owner_name.empty() ? pod.state.name : pod.owner_name});
    return own == workloads_of_.end() ? std::nullopt : std::optional(own->second);
  }

  JobKey key_of(const Dump::Pod& pod) {
    if (const auto key = group_of(pod)) return *key;
    const std::string& name_space = pod.spec.name_space;
    if (std::string name = pod.spec.annotation_or_label(kKueueGroupLabel); !name.empty())
      return {name_space, group_kind(kKueue), std::move(name)};
    if (std::string name = application_of(pod.spec); !name.empty())
      return {name_space, group_kind(kYuniKorn), std::move(name)};
    // The pods of a batch Job each run by themselves.
    const bool leads =
        pod.owner_kind.empty() || pod.owner_kind == "Job" || role_name_of(pod.spec) == "driver";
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
  // Kueue's Workloads, by the namespace and name of their job.
  std::map<std::pair<std::string, std::string>, JobKey> workloads_of_;
  std::vector<std::pair<JobKey, std::vector<Dump::PodSet>>> pod_sets_;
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

}  // namespace muster
