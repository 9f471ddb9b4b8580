#include "import/init/services.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/init/observed_job.hpp"
#include "import/objects/object.hpp"
#include "import/objects/pod_reader.hpp"

namespace muster::init {
namespace {

constexpr std::string_view kPoolLabel = "muster/pool";

// What the services on one pool ask for.
struct ServiceRequests {
  int pods = 0;
  ResourceList shared;
  // A device cannot be spread over nodes, so the pods that have one stay whole.
  std::vector<std::pair<std::string, ResourceList>> whole;
};

// The object gets a separate namespace, so that none of the user's quotas refuses it.
YamlNode stand_in(const std::string& version, const std::string& kind, const std::string& name) {
  YamlNode object = YamlNode::object(version, kind, name);
  object.at("metadata").add("namespace", "muster-services");
  return object;
}

YamlNode spec_on_pool(const std::string& pool, const ResourceList& requests) {
  YamlNode spec;
  spec.add("schedulerName", "default-scheduler");
  spec.add("priorityClassName", "system-cluster-critical");
  spec.add("nodeSelector", YamlNode::map(std::string(kPoolLabel), YamlNode::text(pool)));
  spec.add("tolerations", YamlNode::list({YamlNode::map("operator", YamlNode::word("Exists"))}));
  spec.add("containers", YamlNode::list({YamlNode::map(
                             "resources", YamlNode::map("requests", YamlNode::of(requests)))}));
  return spec;
}

YamlNode spread_over(const NodePool& pool, const ServiceRequests& usage) {
  const ResourceList each = {
      {std::string(kCpuName),
       Quantity::thousandths(amount_of(usage.shared, kCpuName).in_thousandths() / pool.count)},
      {std::string(kMemoryName),
       Quantity::mebibytes(amount_of(usage.shared, kMemoryName).rounded_up() / pool.count >> 20)}};
  YamlNode daemon = stand_in("apps/v1", "DaemonSet", "services-on-" + pool.name);
  daemon.at("spec").at("template").add("spec", spec_on_pool(pool.name, each));
  daemon.guess = fmt::format("It stands for {} on {}, as if spread evenly over the nodes.",
                             counted(usage.pods, "long-running pod"), pool.name);
  return daemon;
}

}  // namespace

std::vector<YamlNode> stand_ins_for_services(const ClusterDump& dump,
                                             std::vector<InferredPool>& pools) {
  std::set<std::string> daemon_sets;
  for (const Value* each : dump.of_kind("DaemonSet"))
    daemon_sets.insert(name_of_object(*each).qualified());
  std::vector<ServiceRequests> usage_by_pool(pools.size());
  std::map<std::string, ServiceRequests*> usage_of_node;
  for (std::size_t index = 0; index < pools.size(); ++index) {
    for (const std::string& node : pools[index].nodes) usage_of_node[node] = &usage_by_pool[index];
  }
  for (const Value* pod : dump.of_kind("Pod")) {
    const ObjectName name = name_of_object(*pod);
    const Value& owner = owner_of(*pod);
    const auto found = usage_of_node.find((*pod)["spec"]["nodeName"].text);
    const std::string& phase = (*pod)["status"]["phase"].text;
    if (!is_service_pod(*pod) || found == usage_of_node.end() || phase == "Succeeded" ||
        phase == "Failed" ||
        (owner["kind"].text == "DaemonSet" &&
         daemon_sets.contains(name.name_space + "/" + owner["name"].text)))
      continue;
    Notes unheard;
    const ResourceList requests = requests_of(read_pod(*pod, unheard));
    ServiceRequests& usage = *found->second;
    if (has_device(requests)) {
      usage.whole.emplace_back(name.name_space + "-" + name.name, requests);
    } else {
      ++usage.pods;
      add_to(usage.shared, requests);
    }
  }

  std::vector<YamlNode> objects;
  for (std::size_t index = 0; index < pools.size(); ++index) {
    NodePool& pool = pools[index].pool;
    const ServiceRequests& usage = usage_by_pool[index];
    if (usage.pods > 0) objects.push_back(spread_over(pool, usage));
    for (const auto& [name, requests] : usage.whole) {
      YamlNode& pod = objects.emplace_back(stand_in("v1", "Pod", name));
      pod.remark = "A service that holds devices. It stays for good.";
      pod.add("spec", spec_on_pool(pool.name, requests));
    }
    if (usage.pods > 0 || !usage.whole.empty()) pool.kind.labels.emplace(kPoolLabel, pool.name);
  }
  return objects;
}

}  // namespace muster::init
