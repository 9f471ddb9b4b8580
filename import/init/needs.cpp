#include "import/init/needs.hpp"

#include <algorithm>

#include "document/scalars.hpp"
#include "import/init/settings.hpp"
#include "import/objects/object.hpp"
#include "models/job/trace.hpp"
#include "models/kube/names.hpp"

namespace muster::init {
namespace {

// The spec of a dumped pod whose `field` is `name`, or a null.
const Value& spec_with(const ClusterDump& dump, std::string_view field, const std::string& name) {
  static const Value none;
  const auto pods = dump.of_kind("Pod");
  const auto found =
      std::ranges::find(pods, name, [&](const Value* pod) { return (*pod)["spec"][field].text; });
  return found == pods.end() ? none : (**found)["spec"];
}

YamlNode priority_class_called(const std::string& name, const ClusterDump& dump) {
  const Value& spec = spec_with(dump, "priorityClassName", name);
  YamlNode object = YamlNode::object("scheduling.k8s.io/v1", "PriorityClass", name);
  const bool seen = spec.find("priority") != nullptr;
  object.add("value", seen ? spec["priority"].text : "0");
  if (spec["preemptionPolicy"].text == "Never") object.add("preemptionPolicy", "Never");
  if (seen) object.remark = "As the dump's pods show it.";
  if (!seen)
    object.guess = "Jobs name this class, and the dump lacks it. Add priorityclasses to it.";
  return object;
}

YamlNode runtime_class_called(const std::string& name, const ClusterDump& dump) {
  YamlNode object = YamlNode::object("node.k8s.io/v1", "RuntimeClass", name);
  const ResourceList overhead = as_resources(spec_with(dump, "runtimeClassName", name)["overhead"]);
  if (!overhead.empty()) object.at("overhead").add("podFixed", YamlNode::of(overhead));
  object.guess = "Pods name this class, and the dump lacks it. Add runtimeclasses to it.";
  return object;
}

YamlNode queue_called(const std::string& name) {
  YamlNode object = YamlNode::object("scheduling.volcano.sh/v1beta1", "Queue", name);
  object.at("spec").add("weight", "1");
  object.guess = "Jobs name this queue, and the dump lacks it. Add queues to it.";
  return object;
}

void add_kueue_classes(std::span<const Workload> workloads, const KueueConfig& known,
                       std::vector<YamlNode>& objects) {
  if (known.queues.empty()) return;
  std::set<std::string> named = {""};
  for (const Workload& workload : workloads) {
    const std::string name = workload.label(kKueuePriorityLabel);
    if (known.priority_classes.contains(name) || !named.insert(name).second) continue;
    YamlNode& object = objects.emplace_back(
        YamlNode::object("kueue.x-k8s.io/v1beta1", "WorkloadPriorityClass", name));
    object.add("value", "0");
    object.guess =
        "Jobs name this class, and the dump lacks it. Add workloadpriorityclasses to it.";
  }
}

// Outside Volcano, the PodGroup of one job is the pattern for those of its workload.
void add_pod_groups(std::span<const Workload> workloads, const ClusterDump& dump,
                    std::vector<YamlNode>& objects) {
  std::set<std::string> named;
  for (const Workload& workload : workloads) {
    for (const Role& role : workload.templates.front().roles)
      named.insert(workload.name_space + "/" + role.pod.pod_group());
  }
  for (const Value* group : dump.of_kind("PodGroup")) {
    const ObjectName name = name_of_object(*group);
    const std::string api = name.group + "/";
    const bool is_pattern = kCoschedulingApi.starts_with(api) || kKubeGangApi.starts_with(api);
    if (is_pattern && named.contains(name.qualified())) objects.push_back(excerpt_of_spec(*group));
  }
}

}  // namespace

std::vector<YamlNode> missing_objects(std::span<const Workload> workloads, const Scenario& known,
                                      const ClusterDump& dump) {
  std::set<std::string> priorities;
  std::set<std::string> runtimes;
  std::set<std::string> queues;
  const auto add_classes_of = [&](const PodTemplate& pod) {
    priorities.insert(pod.priority_class_name);
    runtimes.insert(pod.runtime_class_name);
  };
  for (const DaemonSet& daemon : known.daemon_sets) add_classes_of(daemon.pod);
  for (const Workload& workload : workloads) {
    priorities.insert(workload.group_priority_class());
    for (const JobTemplate& job_template : workload.templates) {
      for (const Role& role : job_template.roles) {
        add_classes_of(role.pod);
        if (role.pod.scheduler_name == "volcano") queues.insert(workload.queue());
      }
    }
  }
  std::vector<YamlNode> objects;
  for (const std::string& name : priorities) {
    const bool is_number = !dump.histories.empty() && priority_of_class(name);
    if (!name.empty() && !is_number && !known.admission.priority_classes.contains(name))
      objects.push_back(priority_class_called(name, dump));
  }
  for (const std::string& name : runtimes) {
    if (!name.empty() && !known.admission.runtime_classes.contains(name))
      objects.push_back(runtime_class_called(name, dump));
  }
  for (const std::string& name : queues) {
    if (std::ranges::count(known.settings.queues, name, &Queue::name) == 0)
      objects.push_back(queue_called(name));
  }
  add_kueue_classes(workloads, known.settings.kueue, objects);
  add_pod_groups(workloads, dump, objects);
  return objects;
}

}  // namespace muster::init
