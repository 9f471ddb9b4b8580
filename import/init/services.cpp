#include "import/init/services.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "document/scalars.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/init/families.hpp"
#include "import/objects/object.hpp"
#include "import/objects/pod_reader.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "import/workloads/fields.hpp"
#include "import/workloads/framework_lookup.hpp"
#include "models/cloud/autoscaling.hpp"

namespace muster::init {
namespace {

constexpr std::string_view kPoolLabel = "muster/pool";

bool runs_on_each_node(const Value& pod) {
  return is_among(owner_of(pod)["kind"].text, "DaemonSet Node");
}

bool holds_room(const Value& pod) {
  return !is_among(pod["status"]["phase"].text, "Succeeded Failed") &&
         pod["metadata"].find("deletionTimestamp") == nullptr;
}

// The scenario has neither the service's volumes nor the names of its nodes.
YamlNode template_of_service(const Value& pod) {
  YamlNode pod_template = excerpt_of_pod(pod);
  // The pod of a long job may name its queue, in which a service would wait.
  for (const char* tags : {"labels", "annotations"}) {
    std::erase_if(pod_template.at("metadata").at(tags).items,
                  [](const YamlNode& each) { return has_scheduler_prefix(each.key); });
  }
  const auto is_empty = [](const YamlNode& each) { return each.items.empty(); };
  std::erase_if(pod_template.at("metadata").items, is_empty);
  std::erase_if(pod_template.items, is_empty);
  YamlNode& spec = pod_template.at("spec");
  std::erase_if(spec.at("volumes").items,
                [](const YamlNode& each) { return !each["persistentVolumeClaim"].key.empty(); });
  std::erase_if(spec.at("nodeSelector").items,
                [](const YamlNode& each) { return each.key == kHostnameLabel; });
  std::erase_if(spec.items, [](const YamlNode& each) {
    return is_among(each.key, "schedulerName schedulingGroup") ||
           (!each.is_scalar() && each.items.empty());
  });
  return pod_template;
}

class ServiceSorter {
 public:
  void add(const Value& object, const std::string& name, const Value& pod, int replicas) {
    YamlNode pod_template = template_of_service(pod);
    const std::string name_space = name_of_object(object).name_space;
    // Pods that keep apart or together do so by their service's own labels.
    const YamlNode& spec = pod_template["spec"];
    const bool is_apart = !spec["topologySpreadConstraints"].key.empty() ||
                          !spec["affinity"]["podAffinity"].key.empty() ||
                          !spec["affinity"]["podAntiAffinity"].key.empty();
    Alike& alike = services_[{name_space, is_apart ? name : "", shape_of(pod_template)}];
    if (alike.names.empty()) alike.pod_template = std::move(pod_template);
    alike.names.insert(name);
    alike.replicas += replicas;
  }

  [[nodiscard]] std::vector<YamlNode> deployments() const {
    std::map<std::string, UniqueNames> names;
    std::vector<YamlNode> objects;
    for (const auto& [key, alike] : services_) {
      const std::string& name_space = std::get<0>(key);
      YamlNode& object = objects.emplace_back(
          YamlNode::object("apps/v1", "Deployment", names[name_space].give(*alike.names.begin())));
      object.at("metadata").add("namespace", YamlNode::text(name_space));
      object.at("spec").add("replicas", YamlNode::number(alike.replicas));
      object.at("spec").add("template", alike.pod_template);
      if (alike.names.size() > 1)
        object.remark =
            fmt::format("With {} like it.", counted(std::ssize(alike.names) - 1, "other service"));
    }
    return objects;
  }

 private:
  struct Alike {
    std::set<std::string> names;
    std::int64_t replicas = 0;
    YamlNode pod_template;
  };

  // By namespace, by name where that matters, and by shape.
  std::map<std::tuple<std::string, std::string, std::string>, Alike> services_;
};

// What the pods that run on each node ask for, over all nodes of a pool or a NodePool.
struct DaemonRequests {
  int nodes = 0;
  int pods = 0;
  ResourceList total;
};

YamlNode daemon_set_for(const std::pair<std::string, std::string>& label,
                        const DaemonRequests& usage) {
  const ResourceList each = {
      {std::string(kCpuName),
       Quantity::thousandths(amount_of(usage.total, kCpuName).in_thousandths() / usage.nodes)},
      {std::string(kMemoryName),
       Quantity::mebibytes(amount_of(usage.total, kMemoryName).rounded_up() / usage.nodes >> 20)}};
  YamlNode daemon = YamlNode::object("apps/v1", "DaemonSet", "daemons-on-" + label.second);
  // None of the user's quotas is in this namespace, so none refuses it.
  daemon.at("metadata").add("namespace", "muster-services");
  YamlNode& spec = daemon.at("spec").at("template").at("spec");
  spec.add("priorityClassName", "system-cluster-critical");
  spec.add("nodeSelector", YamlNode::map(label.first, YamlNode::text(label.second)));
  spec.add("tolerations", YamlNode::list({YamlNode::map("operator", YamlNode::word("Exists"))}));
  spec.add(
      "containers",
      YamlNode::list({YamlNode::map("resources", YamlNode::map("requests", YamlNode::of(each)))}));
  daemon.guess = fmt::format("It stands for {} on {} whose DaemonSet is not in the dump.",
                             counted(usage.pods, "pod"), label.second);
  return daemon;
}

}  // namespace

std::vector<YamlNode> services_of(const ClusterDump& dump,
                                  const std::set<const Value*>& lasting_pods) {
  ServiceSorter sorter;
  std::set<std::string> with_pods;
  // A pod on such a node takes no room on any other.
  std::set<std::string> serverless;
  for (const Value* node : dump.of_kind("Node")) {
    if (is_virtual_node(*node) ||
        (*node)["metadata"]["labels"]["eks.amazonaws.com/compute-type"].text == "fargate")
      serverless.insert(name_of_object(*node).name);
  }
  for (const Value* pod : dump.of_kind("Pod")) {
    const Value& owner = owner_of(*pod);
    const std::string service = service_called(owner["kind"].text, owner["name"].text);
    if (!holds_room(*pod)) continue;
    with_pods.insert(name_of_object(*pod).name_space + "/" + service);
    if ((!is_service_pod(*pod) && !lasting_pods.contains(pod)) || runs_on_each_node(*pod) ||
        serverless.contains((*pod)["spec"]["nodeName"].text))
      continue;
    sorter.add(*pod, service.empty() ? name_of_object(*pod).name : service, *pod, 1);
  }
  for (const char* kind : {"Deployment", "StatefulSet"}) {
    for (const Value* object : dump.of_kind(kind)) {
      const ObjectName name = name_of_object(*object);
      const int replicas = replicas_in((*object)["spec"], "replicas", 1);
      const Value& labels = (*object)["spec"]["template"]["metadata"]["labels"];
      const bool is_of_a_job = find_job_kind({.kind = owner_of(*object)["kind"].text}) != nullptr ||
                               !joined_job_of(as_labels(labels)).object.empty();
      if (replicas > 0 && !is_of_a_job && !with_pods.contains(name.qualified()))
        sorter.add(*object, name.name, (*object)["spec"]["template"], replicas);
    }
  }
  return sorter.deployments();
}

std::vector<YamlNode> stand_ins_for_daemons(const ClusterDump& dump,
                                            std::vector<InferredPool>& pools) {
  std::set<std::string> daemon_sets;
  for (const Value* each : dump.of_kind("DaemonSet"))
    daemon_sets.insert(name_of_object(*each).qualified());
  const auto label_of = [](const InferredPool& each) -> std::pair<std::string, std::string> {
    if (!each.node_pool.empty()) return {std::string(kNodePoolLabel), each.node_pool};
    return {std::string(kPoolLabel), each.pool.name};
  };
  std::map<std::pair<std::string, std::string>, DaemonRequests> usage_by_label;
  std::map<std::string, DaemonRequests*> usage_of_node;
  for (const InferredPool& each : pools) {
    DaemonRequests& usage = usage_by_label[label_of(each)];
    usage.nodes += each.pool.count;
    for (const std::string& node : each.nodes) usage_of_node[node] = &usage;
  }
  for (const Value* pod : dump.of_kind("Pod")) {
    const auto found = usage_of_node.find((*pod)["spec"]["nodeName"].text);
    if (!runs_on_each_node(*pod) || !holds_room(*pod) || found == usage_of_node.end() ||
        daemon_sets.contains(name_of_object(*pod).name_space + "/" + owner_of(*pod)["name"].text))
      continue;
    Notes unheard;
    ++found->second->pods;
    add_to(found->second->total, requests_of(read_pod(*pod, unheard)));
  }

  std::vector<YamlNode> objects;
  for (const auto& [label, usage] : usage_by_label) {
    if (usage.pods > 0) objects.push_back(daemon_set_for(label, usage));
  }
  for (InferredPool& each : pools) {
    if (usage_by_label[label_of(each)].pods > 0) each.pool.kind.labels.insert(label_of(each));
  }
  return objects;
}

}  // namespace muster::init
