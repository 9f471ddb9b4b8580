#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/init/observed_job.hpp"
#include "import/objects/kinds.hpp"
#include "import/objects/object.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "import/workloads/framework_lookup.hpp"
#include "import/workloads/job_objects.hpp"
#include "import/workloads/network_topology.hpp"

namespace muster::init {
namespace {

// From the first pod's creation and the last one's start to the last one's end.
JobTimes times_of_pods(const std::vector<SimilarPods>& parts) {
  JobTimes job;
  bool runs_on = false;
  for (const SimilarPods& part : parts) {
    // Executors come and go while their driver runs.
    if (is_executor_role(part.role) && parts.size() > 1) continue;
    for (const Value* pod : part.pods) {
      const JobTimes each = times_of_object(*pod);
      if (each.created) job.created = std::min(job.created.value_or(kNever), *each.created);
      job.started = std::max(job.started, each.started);
      job.ended = std::max(job.ended, each.ended);
      runs_on |= !each.ended;
    }
  }
  if (runs_on) job.ended.reset();
  return job;
}

YamlNode gang_of(const std::vector<SimilarPods>& parts, std::size_t pods, const PodGroup& group) {
  YamlNode gang;
  const int min_member = group.min_member;
  if (group.layout.topology) gang.add("networkTopology", yaml_of(*group.layout.topology));
  if (!group.layout.subgroups.empty())
    gang.guess = "The subgroups of its PodGroup are left out. Give its manifest to keep them.";
  if (min_member > 0 && std::cmp_less(min_member, pods))
    gang.add("minMember", YamlNode::number(min_member));
  YamlNode& roles = gang.add("roles", YamlNode::list());
  std::map<std::string, int> uses;
  for (const SimilarPods& part : parts) {
    const std::string name = part.role == "pod" ? "worker" : part.role;
    const int use = ++uses[name];
    YamlNode& role = roles.add("", YamlNode::map("name", YamlNode::text(name)));
    if (use > 1) role.at("name").scalar += fmt::format("-{}", use);
    role.add("replicas", YamlNode::number(std::ssize(part.pods)));
    role.add("template", excerpt_of_pod(*part.pods.front()));
  }
  return gang;
}

std::string name_of_job(const Workload& job, const Value& pod, bool alone) {
  const Value& labels = pod["metadata"]["labels"];
  std::vector<std::string_view> keys;
  for (const Framework* framework : frameworks()) {
    if (!framework->pods.job_name_label.empty()) keys.push_back(framework->pods.job_name_label);
  }
  // Workflow engines name a pod's workflow in these.
  keys.insert(keys.end(), {"workflows.argoproj.io/workflow-template", "dag_id"});
  for (const std::string_view key : keys) {
    if (labels.find(key) != nullptr) return labels[key].text;
  }
  if (alone && !owner_of(pod)["name"].text.empty()) return owner_of(pod)["name"].text;
  return alone ? pod["metadata"]["name"].text : job.name.substr(job.name.rfind('/') + 1);
}

std::optional<RebuiltJob> rebuilt_job_of(const Workload& job,
                                         const std::vector<SimilarPods>& parts) {
  for (const Framework* framework : frameworks()) {
    if (framework->init.rebuild == nullptr) continue;
    if (auto rebuilt = framework->init.rebuild(parts, job)) return rebuilt;
  }
  return std::nullopt;
}

ObservedJob observed_job_of(const Workload& job, const std::vector<SimilarPods>& parts,
                            bool alone) {
  const Value& first = *parts.front().pods.front();
  const auto& group = job.existing->group;
  ObservedJob seen;
  seen.name = name_of_job(job, first, alone);
  seen.name_space = job.name_space;
  seen.origin = first.origin;
  seen.times = times_of_pods(parts);
  for (const SimilarPods& part : parts) seen.pods += part.pods.size();
  if (job.name_space != "default")
    seen.description.add("namespace", YamlNode::text(job.name_space));
  if (group && traits_of(scheduler_of(*group)).has_queues) {
    seen.description.add("queue", YamlNode::text(group->spec.queue));
    seen.description.add_unless_empty("priorityClassName",
                                      YamlNode::text(group->priority_class_name));
  }
  if (auto rebuilt = rebuilt_job_of(job, parts)) {
    seen.kind = rebuilt->title;
    seen.description.add("manifest", std::move(rebuilt->manifest));
  } else {
    seen.kind = "job";
    seen.description.add(
        "gang", gang_of(parts, seen.pods, group ? group->spec : PodGroup{.min_member = 0}));
    seen.shape = shape_of(seen.description);
  }
  name_after(first, seen);
  return seen;
}

std::vector<SimilarPods> parts_of(const Workload& job, const std::vector<const Value*>& objects) {
  std::map<std::pair<std::string, ResourceList>, std::vector<const Value*>> sorted;
  for (const ExistingPod& pod : job.existing->pods) {
    const Role& role = job.templates.front().roles[pod.role];
    sorted[{role.name, requests_of(role.pod)}].push_back(objects[pod.position]);
  }
  std::vector<SimilarPods> parts;
  parts.reserve(sorted.size());
  for (auto& [key, pods] : sorted) parts.push_back({key.first, key.second, std::move(pods)});
  return parts;
}

// Whether a pod that has no PodGroup is in an admitter's group of plain pods, or in a task group.
bool is_in_a_named_gang(const PodTemplate& pod) {
  return std::ranges::any_of(scheduler_plugins(), [&](const SchedulerPlugin* plugin) {
    const SchedulerInputs& inputs = plugin->answers.reader.inputs;
    const std::string_view key =
        plugin->traits.is_admitter() ? inputs.group_key : inputs.task_group_name_key;
    return !key.empty() && !pod.annotation_or_label(key).empty();
  });
}

// The pods of a workflow share an owner, and yet each runs by itself.
bool run_together(const Workload& job, const SimilarPods& first) {
  const PodTemplate& pod = job.templates.front().roles.front().pod;
  return job.existing->group || first.role != "pod" || is_in_a_named_gang(pod) ||
         glob_matches("?*Job", owner_of(*first.pods.front())["kind"].text);
}

// A scheduler can create placeholder pods to reserve resources for a gang.
bool is_a_placeholder(const Value& pod) {
  return std::ranges::any_of(scheduler_plugins(), [&](const SchedulerPlugin* plugin) {
    const std::string_view key = plugin->traits.placeholder_key;
    return !key.empty() && pod["metadata"]["annotations"][key].text == "true";
  });
}

}  // namespace

std::vector<ObservedJob> jobs_observed_in_pods(const ClusterDump& dump) {
  JobObjectNames described;
  for (const Value& object : dump.objects) {
    if (const ObjectName name = name_of_object(object); is_job_object(name)) described.add(name);
  }
  Scenario unused;
  ObjectReading reading{&unused};
  std::vector<const Value*> pods;
  for (const Value* pod : dump.of_kind("Pod")) {
    if (is_service_pod(*pod) || is_a_placeholder(*pod) || described.cover(*pod)) continue;
    read_existing_pod(*pod, reading);
    pods.push_back(pod);
  }
  for (const Value* group : dump.of_kind("PodGroup")) {
    // Without an API group, the PodGroup could be any scheduler's.
    if (!name_of_object(*group).group.empty()) read_by_kind(*group, reading);
  }

  std::vector<ObservedJob> observed;
  for (const Workload& job : existing_workloads(std::move(reading.dump), unused.notes)) {
    const std::vector<SimilarPods> parts = parts_of(job, pods);
    if (parts.empty()) continue;
    if (run_together(job, parts.front())) {
      observed.push_back(observed_job_of(job, parts, false));
      continue;
    }
    for (const SimilarPods& part : parts) {
      for (const Value* pod : part.pods)
        observed.push_back(observed_job_of(job, {{part.role, part.requests, {pod}}}, true));
    }
  }
  return observed;
}

bool is_service_pod(const Value& pod) {
  const auto claims_pod = [&](const Framework* framework) {
    return framework->pods.is_job_pod != nullptr && framework->pods.is_job_pod(pod);
  };
  if (has_service_owner(pod)) return std::ranges::none_of(frameworks(), claims_pod);
  return pod["spec"]["restartPolicy"].text == "Always" &&
         !owner_of(pod)["kind"].text.ends_with("Job") &&
         std::ranges::none_of(frameworks(), claims_pod) &&
         pod["metadata"]["annotations"].find("scheduling.k8s.io/group-name") == nullptr;
}

}  // namespace muster::init
