#include "import/init/synthetic.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "import/init/families.hpp"

namespace muster::init {
namespace {

// The labels that a node must have to suit the pod.
Labels labels_wanted_by(const NodeConstraints& constraints) {
  Labels labels = constraints.node_selector;
  if (constraints.affinity.required.empty()) return labels;
  for (const Requirement& each : constraints.affinity.required.front().expressions) {
    if (each.op == Requirement::Operator::kIn && !each.values.empty())
      labels[each.key] = each.values.front();
    if (each.op == Requirement::Operator::kExists) labels.emplace(each.key, "true");
  }
  return labels;
}

}  // namespace

std::vector<InferredPool> pools_for(std::span<const Workload> workloads) {
  // By the labels that pods ask for, and by whether they need a device.
  std::map<std::pair<Labels, bool>, std::pair<ResourceList, ResourceList>> largest_and_total;
  for (const Workload& workload : workloads) {
    for (const JobTemplate& job_template : workload.templates) {
      for (const Role& role : job_template.roles) {
        const ResourceList requests = requests_of(role.pod);
        auto& [largest, total] =
            largest_and_total[{labels_wanted_by(role.pod.constraints), has_device(requests)}];
        raise_to(largest, requests);
        add_to(total, requests, role.replicas);
      }
    }
  }
  UniqueNames names;
  std::vector<InferredPool> pools;
  for (const auto& [key, sizes] : largest_and_total) {
    const auto& [largest, total] = sizes;
    NodePool pool{.name = names.give(key.second ? "gpu" : "general"),
                  .count = 1,
                  .allocatable = {{std::string(kCpuName), Quantity::whole(16)},
                                  {std::string(kMemoryName), Quantity::mebibytes(64 << 10)}},
                  .kind = {.labels = key.first}};
    raise_to(pool.allocatable, largest);
    for (const auto& [resource, amount] : total) {
      if (amount.is_zero()) continue;
      // Twice the fewest nodes that could hold the total, as pods do not pack without waste.
      const Int128 each = pool.allocatable[resource].in_thousandths();
      const Int128 nodes = (2 * amount.in_thousandths() + each - 1) / each;
      pool.count = static_cast<int>(std::clamp<Int128>(nodes, pool.count, limits::kNodes / 100));
    }
    pools.push_back(
        {.pool = std::move(pool),
         .guess = "The dump has no nodes. These hold one of each kind of job at once."});
  }
  return pools;
}

YamlNode example_for(const std::vector<InferredPool>& pools) {
  const NodePool& pool =
      std::ranges::max_element(pools, {}, [](const InferredPool& each) {
        return std::pair(!each.pool.kind.labels.contains("node-role.kubernetes.io/control-plane"),
                         amount_of(each.pool.allocatable, kCpuName) * each.pool.count);
      })->pool;
  ResourceList quarter;
  for (const auto& [resource, amount] : pool.allocatable) {
    if (resource == kCpuName)
      quarter[resource] = Quantity::thousandths(amount.in_thousandths() / 4);
    if (resource == kMemoryName) quarter[resource] = Quantity::mebibytes(amount.rounded_up() >> 22);
  }
  const int replicas = std::min(pool.count, 8);
  YamlNode role = YamlNode::map("name", YamlNode::word("worker"));
  role.add("replicas", YamlNode::number(replicas));
  role.add("requests", YamlNode::of(quarter));
  YamlNode tolerations = YamlNode::list();
  for (const Taint& taint : pool.kind.taints)
    tolerations.add("", YamlNode::map("key", YamlNode::text(taint.key))).add("operator", "Exists");
  role.add_unless_empty("tolerations", std::move(tolerations));

  YamlNode entry = YamlNode::map("name", YamlNode::word("example"));
  entry.guess = "The dump has no batch jobs. These are made up, to half fill " + pool.name + ".";
  entry.add("runtime", YamlNode::of(Exponential{kHour}));
  entry.add("arrivals", YamlNode::map("poisson", YamlNode::rate(2.0 * pool.count / replicas)));
  entry.at("gang").add("roles", YamlNode::list({std::move(role)}));
  return entry;
}

}  // namespace muster::init
