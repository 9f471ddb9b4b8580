#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/init/observed_job.hpp"
#include "import/objects/kinds.hpp"
#include "import/objects/object.hpp"
#include "import/workloads/job_objects.hpp"
#include "models/kube/names.hpp"

namespace muster::init {
namespace {

// Spark's own floor for the overhead, and for the heap.
constexpr Int128 kLeastOverheadMiB = 384;
constexpr Int128 kLeastHeapMiB = 450;
constexpr int kUsualExecutors = 2;

// A job's pods that have one role and one size.
struct Alike {
  std::string role;
  ResourceList requests;
  std::vector<const Value*> pods;
};

// From the first pod's creation and the last one's start to the last one's end.
JobTimes times_of_pods(const std::vector<Alike>& parts) {
  JobTimes job;
  bool runs_on = false;
  for (const Alike& part : parts) {
    // Executors come and go while their driver runs.
    if (part.role == "executor" && parts.size() > 1) continue;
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

YamlNode gang_of(const std::vector<Alike>& parts, std::size_t pods, int min_member) {
  YamlNode gang;
  if (min_member > 0 && std::cmp_less(min_member, pods))
    gang.add("minMember", YamlNode::number(min_member));
  YamlNode& roles = gang.add("roles", YamlNode::list());
  std::map<std::string, int> uses;
  for (const Alike& part : parts) {
    const std::string name = part.role == "pod" ? "worker" : part.role;
    const int use = ++uses[name];
    YamlNode& role = roles.add("", YamlNode::map("name", YamlNode::text(name)));
    if (use > 1) role.at("name").scalar += fmt::format("-{}", use);
    role.add("replicas", YamlNode::number(std::ssize(part.pods)));
    role.add("template", excerpt_of_pod(*part.pods.front()));
  }
  return gang;
}

// The fields of a SparkApplication's role that give such a pod.
YamlNode spark_role_of(const Alike& part) {
  YamlNode role;
  const Quantity cpu = std::max(amount_of(part.requests, kCpuName), Quantity::thousandths(1));
  role.add("cores", YamlNode::number(static_cast<std::int64_t>(cpu.rounded_up())));
  if (cpu.in_thousandths() % 1000 != 0) role.add("coreRequest", cpu.text());
  const Int128 total = amount_of(part.requests, kMemoryName).rounded_up() >> 20;
  const Int128 heap = std::max(kLeastHeapMiB, total - std::max(kLeastOverheadMiB, total / 11));
  role.add("memory", fmt::format("{}m", heap));
  role.add("memoryOverhead", fmt::format("{}m", std::max<Int128>(0, total - heap)));
  for (const auto& [resource, amount] : part.requests) {
    if (resource.find('/') == std::string::npos || !role["gpu"].items.empty()) continue;
    role.add("gpu", YamlNode::map("name", YamlNode::word(resource))).add("quantity", amount.text());
  }
  const YamlNode pod = excerpt_of_pod(*part.pods.front());
  for (const char* field :
       {"tolerations", "nodeSelector", "affinity", "priorityClassName", "schedulerName"})
    role.add_unless_empty(field, pod["spec"][field]);
  for (const char* field : {"labels", "annotations"})
    role.add_unless_empty(field, pod["metadata"][field]);
  return role;
}

YamlNode spark_application_of(const std::vector<Alike>& parts, const Workload& job) {
  const Alike& driver = *std::ranges::find(parts, "driver", &Alike::role);
  const auto executors = std::ranges::find(parts, "executor", &Alike::role);
  const bool seen = executors != parts.end();
  YamlNode application =
      YamlNode::object("sparkoperator.k8s.io/v1beta2", "SparkApplication", job.name);
  YamlNode& spec = application.at("spec");
  if (const auto& group = job.existing->group; group && group->scheduler == kVolcano) {
    spec.add("batchScheduler", "volcano");
    if (const auto& least = group->spec.min_resources; least && !least->empty())
      spec.at("batchSchedulerOptions").add("resources", YamlNode::of(*least));
  }
  spec.add("driver", spark_role_of(driver));
  YamlNode& executor = spec.add("executor", spark_role_of(seen ? *executors : driver));
  executor.add("instances", YamlNode::number(seen ? std::ssize(executors->pods) : kUsualExecutors));
  if (!seen)
    executor.guess = "The dump has none of its executors: Spark's default of two, like the driver.";
  return application;
}

std::string name_of_job(const Workload& job, const Value& pod, bool alone) {
  const Value& labels = pod["metadata"]["labels"];
  for (const char* key :
       {"spark-app-name", "task-name", "workflows.argoproj.io/workflow-template", "dag_id"}) {
    if (labels.find(key) != nullptr) return labels[key].text;
  }
  if (alone && !owner_of(pod)["name"].text.empty()) return owner_of(pod)["name"].text;
  return alone ? pod["metadata"]["name"].text : job.name.substr(job.name.rfind('/') + 1);
}

ObservedJob observed_job_of(const Workload& job, const std::vector<Alike>& parts, bool alone) {
  const Value& first = *parts.front().pods.front();
  const auto& group = job.existing->group;
  const bool is_spark = std::ranges::count(parts, "driver", &Alike::role) > 0;
  ObservedJob seen;
  seen.name = name_of_job(job, first, alone);
  seen.name_space = job.name_space;
  seen.kind = is_spark ? "Spark application" : "job";
  seen.origin = first.origin;
  seen.times = times_of_pods(parts);
  for (const Alike& part : parts) seen.pods += part.pods.size();
  if (job.name_space != "default")
    seen.description.add("namespace", YamlNode::text(job.name_space));
  if (group && group->scheduler == kVolcano) {
    seen.description.add("queue", YamlNode::text(group->spec.queue));
    seen.description.add_unless_empty("priorityClassName",
                                      YamlNode::text(group->priority_class_name));
  }
  if (is_spark) {
    seen.description.add("manifest", spark_application_of(parts, job));
  } else {
    seen.description.add("gang", gang_of(parts, seen.pods, group ? group->spec.min_member : 0));
    seen.shape = shape_of(seen.description);
  }
  return seen;
}

std::vector<Alike> parts_of(const Workload& job, const std::vector<const Value*>& objects) {
  std::map<std::pair<std::string, ResourceList>, std::vector<const Value*>> sorted;
  for (const ExistingPod& pod : job.existing->pods) {
    const Role& role = job.templates.front().roles[pod.role];
    sorted[{role.name, requests_of(role.pod)}].push_back(objects[pod.position]);
  }
  std::vector<Alike> parts;
  parts.reserve(sorted.size());
  for (auto& [key, pods] : sorted) parts.push_back({key.first, key.second, std::move(pods)});
  return parts;
}

// The pods of a workflow share an owner, and yet each runs by itself.
bool run_together(const Workload& job, const Alike& first) {
  const PodTemplate& pod = job.templates.front().roles.front().pod;
  return job.existing->group || first.role != "pod" ||
         !pod.annotation_or_label(kKueueGroupLabel).empty() ||
         !pod.annotation_or_label(kTaskGroupNameKey).empty() ||
         glob_matches("?*Job", owner_of(*first.pods.front())["kind"].text);
}

// YuniKorn makes these itself, to hold a gang's room.
bool is_a_placeholder(const Value& pod) {
  return pod["metadata"]["annotations"][kPlaceholderKey].text == "true";
}

}  // namespace

std::vector<ObservedJob> jobs_observed_in_pods(const ClusterDump& dump) {
  JobObjectNames described;
  for (const Value& object : dump.objects) {
    if (const ObjectName name = name_of_object(object); is_job_object(name)) described.add(name);
  }
  Scenario unused;
  Reading reading{&unused};
  std::vector<const Value*> pods;
  for (const Value* pod : dump.of_kind("Pod")) {
    if (is_service_pod(*pod) || is_a_placeholder(*pod) || described.cover(*pod)) continue;
    read_existing_pod(*pod, reading);
    pods.push_back(pod);
  }
  for (const Value* group : dump.of_kind("PodGroup")) {
    // Without an API group, it could be any scheduler's.
    if (!name_of_object(*group).group.empty()) read_by_kind(*group, reading);
  }

  std::vector<ObservedJob> observed;
  for (const Workload& job : existing_workloads(std::move(reading.dump), unused.notes)) {
    const std::vector<Alike> parts = parts_of(job, pods);
    if (parts.empty()) continue;
    if (run_together(job, parts.front())) {
      observed.push_back(observed_job_of(job, parts, false));
      continue;
    }
    for (const Alike& part : parts) {
      for (const Value* pod : part.pods)
        observed.push_back(observed_job_of(job, {{part.role, part.requests, {pod}}}, true));
    }
  }
  return observed;
}

bool is_service_pod(const Value& pod) {
  const std::string& owner = owner_of(pod)["kind"].text;
  const Value& metadata = pod["metadata"];
  if (owner == "ReplicaSet" || owner == "StatefulSet" || owner == "DaemonSet" || owner == "Node")
    return metadata["labels"].find("dask.org/cluster-name") == nullptr;
  return pod["spec"]["restartPolicy"].text == "Always" && !owner.ends_with("Job") &&
         owner != "RayCluster" && metadata["labels"].find("spark-role") == nullptr &&
         metadata["annotations"].find("scheduling.k8s.io/group-name") == nullptr;
}

}  // namespace muster::init
