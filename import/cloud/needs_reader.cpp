#include "import/cloud/needs_reader.hpp"

#include "import/dumps/excerpt.hpp"

namespace muster {
namespace {

// A queue, a RuntimeClass, a LimitRange or an event can name labels and resources too, each in a
// field of its own. Any name with a domain is therefore taken to be looked at.
void add_names_in(const Value& value, NodeNeeds& needs) {
  if (value.key == "annotations") return;
  for (const std::string* name : {&value.key, &value.text}) {
    if (name->find('/') == std::string::npos && *name != kDiskName) continue;
    needs.resources.insert(*name);
    std::set<std::string>& values = needs.labels[*name];
    if (name == &value.key && value.is_scalar()) values.insert(value.text);
  }
  for (const Value& item : value.items) add_names_in(item, needs);
}

}  // namespace

NodeNeeds node_needs_of(const Value& document, std::span<const Value> objects,
                        const Scenario& scenario) {
  NodeNeeds needs;
  for (const auto* workloads : {&scenario.workloads, &scenario.background}) {
    for (const Workload& workload : *workloads) {
      for (const JobTemplate& job_template : workload.templates) {
        for (const Role& role : job_template.roles) {
          PodTemplate pod = role.pod;
          bind_volume_claims(pod, scenario.admission.storage);
          needs.add(pod);
        }
        for (const TaskGroup& group : job_template.group.task_groups) needs.add(group.placeholder);
      }
    }
  }
  for (const DaemonSet& daemon : scenario.daemon_sets) needs.add(daemon.pod);
  for (const KarpenterPool& pool : scenario.autoscaling.karpenter.pools) {
    for (const auto& [resource, limit] : pool.limits) needs.resources.insert(resource);
  }
  add_names_in(document["events"], needs);
  add_names_in(document["failures"], needs);
  for (const Value& object : objects) {
    if (is_among(object["kind"].text, "Node NodeClaim NodePool *NodeClass Pod")) continue;
    for (const Value& part : object.items) {
      if (part.key != "metadata" && part.key != "status") add_names_in(part, needs);
    }
  }
  return needs;
}

}  // namespace muster
