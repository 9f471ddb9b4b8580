#include "models/workloads/dump.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "models/text.hpp"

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

std::string role_name_of(const PodTemplate& pod) {
  if (const std::string task = pod.task(); !task.empty()) return lower_case(task);
  for (const char* key : {"spark-role", "training.kubeflow.org/replica-type", "ray.io/node-type"}) {
    if (const auto found = pod.labels.find(key); found != pod.labels.end())
      return lower_case(found->second);
  }
  return "pod";
}

// Volcano goes by the number that ends a name of three or more parts, where both pods have one.
void sort_as_tasks(std::vector<StandingPod>& pods) {
  const auto number = [](const StandingPod& pod) {
    const auto parts = split(pod.name, '-');
    return parts.size() < 3 ? std::nullopt : parse_integer(parts.back());
  };
  const bool all_numbered =
      std::ranges::all_of(pods, [&](const auto& pod) { return number(pod).has_value(); });
  std::ranges::sort(pods, {}, [&](const StandingPod& pod) {
    return std::tuple(all_numbered ? 0 : pod.created, number(pod), pod.created, pod.position);
  });
}

class JobSorter {
 public:
  explicit JobSorter(Notes& notes) : notes_(&notes) {}

  void add(Dump::Group group) {
    const std::string name = group.owner_name.empty() ? group.state.name : group.owner_name;
    Workload& workload =
        open({group.name_space, "PodGroup", group.state.name}, name, group.origin, group.created);
    workload.policy.queue = group.state.spec.queue;
    workload.standing->group = std::move(group.state);
  }

  void add(Dump::Pod pod) {
    const JobKey key = key_of(pod);
    const auto known = index_.find(key);
    Workload& workload = known != index_.end()
                             ? workloads_[known->second]
                             : open(key, std::get<2>(key), pod.origin, pod.state.created);
    if (pod.owner_kind != "Pod") workload.standing->owner = pod.owner_name;
    workload.standing->is_daemon_set = pod.owner_kind == "DaemonSet";
    JobForm& form = workload.forms.front();
    // Nothing would create a pod again that has no owner.
    form.shortfall_fails &= pod.owner_kind.empty();
    const auto [role, is_new] =
        roles_.try_emplace({index_[key], std::move(pod.spec)}, form.roles.size());
    if (is_new) form.roles.push_back({role_name_of(role->first.second), 0, role->first.second});
    form.roles[role->second].replicas += pod.state.state < StandingPod::State::kTerminating ? 1 : 0;
    pod.state.role = role->second;
    workload.standing->pods.push_back(std::move(pod.state));
  }

  std::vector<Workload> finish() {
    for (Workload& workload : workloads_) {
      sort_as_tasks(workload.standing->pods);
      const auto& group = workload.standing->group;
      JobForm& form = workload.forms.front();
      form.min_workers = std::max(1, std::min(group ? group->spec.min_member : 1, form.workers()));
      form.shortfall_fails |= form.min_workers > 1;
    }
    return std::move(workloads_);
  }

 private:
  JobKey key_of(const Dump::Pod& pod) {
    const std::string& name_space = pod.spec.name_space;
    const auto group = pod.spec.annotations.find("scheduling.k8s.io/group-name");
    if (group != pod.spec.annotations.end()) {
      const JobKey key{name_space, "PodGroup", group->second};
      if (index_.contains(key)) return key;
      notes_->warn(
          {}, "some pods name a PodGroup that is not among the inputs; add podgroups to the dump");
    }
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
                                            .forms = {JobForm()},
                                            .standing = StandingJob{.created = created}});
  }

  Notes* notes_;
  std::vector<Workload> workloads_;
  std::map<JobKey, std::size_t> index_;
  std::set<std::string> names_;
  std::map<std::pair<std::size_t, PodTemplate>, std::uint32_t> roles_;
};

}  // namespace

std::vector<Workload> standing_workloads(Dump dump, Notes& notes) {
  count_from_time_zero(dump);
  JobSorter sorter(notes);
  for (Dump::Group& group : dump.groups) sorter.add(std::move(group));
  for (Dump::Pod& pod : dump.pods) sorter.add(std::move(pod));
  return sorter.finish();
}

}  // namespace muster
