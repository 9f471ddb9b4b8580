#include "import/init/nodes/pools.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "base/maps.hpp"
#include "base/text.hpp"
#include "import/cloud/seen_nodes.hpp"
#include "import/devices/device_excerpts.hpp"
#include "import/devices/pool_devices.hpp"
#include "import/init/families.hpp"
#include "import/init/nodes/layout.hpp"
#include "import/objects/kinds.hpp"
#include "models/cloud/price_list.hpp"
#include "models/scenario/calibration.hpp"

namespace muster::init {
namespace {

// A pool is named after the first of kNodeGroupLabels that it has, or else after one of these.
constexpr auto kOwnGroupLabels =
    std::to_array<std::string_view>({"node-pool", "nodepool", "nodegroup", "pool"});

constexpr auto kGpuLabels = std::to_array<std::string_view>(
    {"nvidia.com/gpu.product", "cloud.google.com/gke-accelerator", "k8s.amazonaws.com/accelerator",
     "karpenter.k8s.aws/instance-gpu-name", "eks.amazonaws.com/instance-gpu-name",
     "karpenter.azure.com/sku-gpu-name", "alibabacloud.com/gpu-card-model",
     "kubernetes.azure.com/accelerator", "accelerator"});

constexpr auto kTypeLabels = std::to_array<std::string_view>(
    {"node.kubernetes.io/instance-type", "beta.kubernetes.io/instance-type"});

// Labels that mark spot nodes in self-managed groups, beside the providers' labels. Their value is
// a word for spot.
constexpr auto kCapacityLabels = std::to_array<std::string_view>(
    {"eks.amazonaws.com/capacityType", "karpenter.sh/capacity-type",
     "kubernetes.azure.com/scalesetpriority", "kubernetes.azure.com/priority",
     "cloud.google.com/gke-provisioning", "node.kubernetes.io/lifecycle", "node-lifecycle",
     "lifecycle", "capacity-type", "spotinst.io/node-lifecycle"});

constexpr auto kOtherLabels = std::to_array<std::string_view>(
    {"cloud.google.com/gke-spot", "cloud.google.com/gke-preemptible", "kubernetes.io/arch",
     "kubernetes.io/os", "node-role.kubernetes.io/control-plane"});

// Nodes of one type report memory and disk that differ by a little.
constexpr double kSizeTolerance = 0.03;

std::string first_label(const NodePool& node, std::span<const std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (std::string value = node.label(key); !value.empty()) return value;
  }
  return "";
}

std::string node_group_of(const NodePool& node) {
  const std::string group = first_label(node, kNodeGroupLabels);
  return group.empty() ? first_label(node, kOwnGroupLabels) : group;
}

bool is_spot_node(const NodePool& node) {
  return node.is_spot() || std::ranges::any_of(kCapacityLabels, [&](std::string_view key) {
           const std::string value = lower_case(node.label(key));
           return value == "spot" || value == "ec2spot" || value == "preemptible";
         });
}

bool is_alike(const ResourceList& one, const ResourceList& other) {
  return std::ranges::equal(one, other, [](const auto& left, const auto& right) {
    const auto [low, high] = std::minmax(left.second, right.second);
    const double slack = is_bytes(left.first) ? 1 + kSizeTolerance : 1;
    return left.first == right.first && static_cast<double>(high.in_thousandths()) <=
                                            static_cast<double>(low.in_thousandths()) * slack;
  });
}

class PoolSorter {
 public:
  PoolSorter(const std::set<std::string>& selected, std::set<std::string> levels, bool joins_racks)
      : levels_(std::move(levels)), joins_racks_(joins_racks) {
    for (const std::span<const std::string_view> keys :
         std::initializer_list<std::span<const std::string_view>>{
             kNodeGroupLabels, kOwnGroupLabels, kGpuLabels, std::span(kTypeLabels).first(1),
             kCapacityLabels, kOtherLabels})
      for (const std::string_view key : keys) pool_labels_.emplace(key);
    pool_labels_.insert(levels_.begin(), levels_.end());
    // A level such as the zone or the node group stays a label of whole pools.
    std::erase_if(levels_, [](const std::string& key) {
      return key == kZoneLabel || std::ranges::count(kNodeGroupLabels, key) > 0;
    });
    pool_labels_.insert(selected.begin(), selected.end());
    pool_labels_.erase(std::string(kHostnameLabel));
  }

  void add(NodePool node) {
    if (const std::string type = first_label(node, kTypeLabels); !type.empty())
      node.kind.labels.emplace(kInstanceTypeLabel, type);
    node.spot = is_spot_node(node);
    const bool unavailable =
        std::erase_if(node.kind.taints,
                      [](const Taint& taint) { return is_passing_taint(taint.key); }) > 0 ||
        node.kind.cordoned;
    std::ranges::sort(node.kind.taints);
    std::erase_if(node.allocatable, [](const auto& each) {
      return each.second.is_zero() || each.first.starts_with("attachable-volumes-");
    });
    const Labels place = take_level_labels(node.kind.labels);
    Labels key = node.kind.labels;
    std::erase_if(key, [&](const auto& label) { return !pool_labels_.contains(label.first); });
    // Beside the labels that define the pool, keep those with no domain, which the user added, and
    // the zone, which decides the market and the price.
    std::erase_if(node.kind.labels, [&](const auto& label) {
      return !key.contains(label.first) && label.first != kZoneLabel &&
             label.first.find('/') != std::string::npos;
    });
    // Nodes that lack a level which something looks at are in no such domain.
    for (const auto& [level, value] : place) {
      if (pool_labels_.contains(level)) key[level] = "";
    }
    Group& group = group_for(groups_[{std::move(key), node.kind.taints}], node);
    group.found.nodes.push_back(node.kind.name);
    group.places.push_back(place);
    group.unavailable += unavailable ? 1 : 0;
    if (const std::string zone = node.label(kZoneLabel); !zone.empty()) group.zones.insert(zone);
  }

  std::vector<InferredPool> finish() {
    std::vector<InferredPool> pools;
    for (auto& [key, groups] : groups_) {
      for (Group& group : groups) pools.push_back(described(std::move(group)));
    }
    return pools;
  }

 private:
  struct Group {
    InferredPool found;
    int unavailable = 0;
    std::set<std::string> zones;
    // The labels of each node's rack and block.
    std::vector<Labels> places;
  };

  [[nodiscard]] Labels take_level_labels(Labels& labels) const {
    Labels place;
    for (const auto& [key, value] : labels) {
      if ((levels_.contains(key) || is_usual_level_label(key)) &&
          (joins_racks_ || !pool_labels_.contains(key)))
        place[key] = value;
    }
    for (const auto& [key, value] : place) labels.erase(key);
    return place;
  }

  // The levels that all the nodes have.
  static std::vector<Labels> with_common_keys(std::vector<Labels> places) {
    std::map<std::string, std::size_t> nodes;
    for (const Labels& place : places) {
      for (const auto& [key, value] : place) ++nodes[key];
    }
    for (Labels& place : places)
      std::erase_if(place, [&](const auto& label) { return nodes[label.first] < places.size(); });
    return places;
  }

  static Group& group_for(std::vector<Group>& groups, const NodePool& node) {
    for (Group& group : groups) {
      NodePool& pool = group.found.pool;
      if (!is_alike(pool.allocatable, node.allocatable) || pool.devices != node.devices) continue;
      ++pool.count;
      for (auto& [resource, amount] : pool.allocatable)
        amount = std::min(amount, amount_of(node.allocatable, resource));
      std::erase_if(pool.kind.labels,
                    [&](const auto& label) { return node.label(label.first) != label.second; });
      return group;
    }
    return groups.emplace_back(Group{.found = {.pool = node}});
  }

  static InferredPool described(Group group) {
    InferredPool& found = group.found;
    const NodePool& pool = found.pool;
    found.node_group = node_group_of(pool);
    found.layout = layout_of(with_common_keys(std::move(group.places)));
    found.remark = counted(pool.count, pool.spot ? "spot node" : "node");
    if (const std::string gpu = first_label(pool, kGpuLabels); !gpu.empty())
      found.remark += " with GPUs (" + gpu + ")";
    if (group.zones.size() > 1) found.remark += fmt::format(" in {} zones", group.zones.size());
    found.remark += (pool.count > 1 ? ", such as " : ": ") + found.nodes.front() + ".";
    if (group.unavailable > 0) {
      found.guess = fmt::format(
          "The {} cordoned, not ready or about to go will be back or replaced.",
          counted(group.unavailable, "node") + (group.unavailable > 1 ? " that are" : " that is"));
    }
    return std::move(found);
  }

  // The labels in which all nodes of one pool must agree.
  std::set<std::string> pool_labels_;
  std::set<std::string> levels_;
  bool joins_racks_;
  std::map<std::pair<Labels, std::vector<Taint>>, std::vector<Group>> groups_;
};

std::string plain_name(const NodePool& pool) {
  std::string named = node_group_of(pool);
  if (!named.empty()) return named;
  if (pool.kind.labels.contains("node-role.kubernetes.io/control-plane")) return "control-plane";
  if (const std::string type = first_label(pool, kTypeLabels); !type.empty()) return type;
  const std::string cores =
      fmt::format("{}cpu", amount_of(pool.allocatable, kCpuName).rounded_up());
  const std::string gpu = lower_case(first_label(pool, kGpuLabels));
  return (gpu.empty() ? (pool.allocatable.contains(kGpuName) ? "gpu" : "nodes") : gpu) + "-" +
         cores;
}

// Pools that would share a name get a suffix that tells them apart. The name of a NodePool object
// is not changed.
void name_pools(std::vector<InferredPool>& pools, const ClusterDump& dump) {
  std::map<std::string, std::vector<NodePool*>> namesakes;
  for (InferredPool& each : pools) namesakes[plain_name(each.pool)].push_back(&each.pool);
  UniqueNames names;
  std::set<std::string> taken;
  for (const Value* spec : dump.of_kind("NodePool"))
    taken.insert(names.give((*spec)["metadata"]["name"].text));
  const std::array<std::string (*)(const NodePool&), 3> traits = {
      [](const NodePool& pool) { return pool.label(kInstanceTypeLabel); },
      [](const NodePool& pool) { return std::string(pool.spot ? "spot" : ""); },
      [](const NodePool& pool) { return pool.label(kZoneLabel); }};
  for (const auto& entry : namesakes) {
    for (NodePool* pool : entry.second) {
      std::string name = entry.first;
      for (const auto trait : traits) {
        const bool differs = std::ranges::any_of(
            entry.second, [&](const NodePool* other) { return trait(*other) != trait(*pool); });
        if ((differs || taken.contains(name)) && !trait(*pool).empty()) name += "-" + trait(*pool);
      }
      pool->name = names.give(name);
    }
  }
  std::ranges::sort(pools, {}, [](const InferredPool& each) { return each.pool.name; });
}

void add_price(YamlNode& entry, const NodePool& pool) {
  const PriceList prices;
  Notes unheard;
  const InstanceType* type = prices.find(pool.label(kInstanceTypeLabel));
  if (const auto price = type != nullptr ? prices.price_of(*type, pool, unheard) : std::nullopt) {
    entry.add("pricePerHour", YamlNode::number(*price, 4)).guess = fmt::format(
        "The list price of {}{}.", kListPricesOf, pool.spot ? ", at spot's usual saving" : "");
    return;
  }
  ResourceList size = pool.allocatable;
  for (const DeviceGroup& group : pool.devices) {
    if (group.driver.starts_with("gpu.") && !pool.allocatable.contains(kGpuName))
      size[std::string(kGpuName)] += Quantity::whole(group.count);
  }
  const double price = estimated_price(size) * (pool.spot ? 1 - kUsualSpotDiscount : 1);
  entry.add("pricePerHour", YamlNode::number(price, 3)).guess =
      "Its price is not known. This is roughly that of a cloud machine of its size.";
}

}  // namespace

bool is_virtual_node(const Value& node) {
  return node["metadata"]["labels"]["type"].text == "virtual-kubelet";
}

std::vector<InferredPool> pools_of(const ClusterDump& dump, const std::set<std::string>& selected,
                                   const std::set<std::string>& levels, bool joins_racks) {
  PoolSorter sorter(selected, levels, joins_racks);
  auto devices = devices_by_node(dump);
  for (const Value* object : dump.of_kind("Node")) {
    if (is_virtual_node(*object)) continue;
    Scenario read;
    ObjectReading reading{&read};
    read_node(*object, reading);
    read.pools.front().provider = provider_of_node(*object);
    read.pools.front().devices = devices[read.pools.front().kind.name];
    sorter.add(std::move(read.pools.front()));
  }
  std::vector<InferredPool> pools = sorter.finish();
  name_pools(pools, dump);
  std::vector<std::vector<TopologyLevel>*> layouts;
  layouts.reserve(pools.size());
  for (InferredPool& each : pools) layouts.push_back(&each.layout);
  forget_needless_values(layouts, selected);
  return pools;
}

YamlNode yaml_of(const InferredPool& found, bool is_replay) {
  const NodePool& pool = found.pool;
  YamlNode entry = YamlNode::map("name", YamlNode::text(pool.name));
  entry.remark = found.remark;
  if (const auto& bounds = found.bounds) {
    entry.add("min", YamlNode::number(bounds->min)).guess = bounds->guess;
    entry.add("max", YamlNode::number(bounds->max));
  } else {
    entry.add("count", YamlNode::number(pool.count)).guess = found.guess;
  }
  entry.add("allocatable", YamlNode::of(pool.allocatable));
  entry.add_unless_empty("devices", yaml_of_devices(pool.devices));
  Labels labels = pool.kind.labels;
  if (pool.label("kubernetes.io/os") == "linux") labels.erase("kubernetes.io/os");
  entry.add_unless_empty("labels", YamlNode::of(labels));
  entry.add_unless_empty("taints", yaml_of(pool.kind.taints));
  if (!found.bounds) entry.add_unless_empty("topology", yaml_of(found.layout));
  add_price(entry, pool);
  if (!pool.spot) return entry;
  YamlNode& spot = entry.add("spot", guessed_losses(pool.provider, is_replay));
  if (pool.label("cloud.google.com/gke-preemptible") == "true") spot.add("maxLifetime", "24h");
  return entry;
}

YamlNode yaml_of(const std::vector<Taint>& taints) {
  YamlNode list = YamlNode::list();
  for (const Taint& taint : taints) {
    YamlNode& each = list.add("", YamlNode::map("key", YamlNode::text(taint.key)));
    each.add_unless_empty("value", YamlNode::text(taint.value));
    each.add("effect", std::string(name_of(taint.effect)));
  }
  return list;
}

YamlNode guessed_losses(Provider provider, bool is_replay) {
  if (is_replay && provider == Provider::kAws) {
    YamlNode losses = YamlNode::map("advisor", YamlNode::text("10-15%"));
    losses.guess =
        "The recorded run times already hold the real losses, so this is only the middle band of "
        "AWS's Spot Advisor. Before you move jobs to spot, give muster fit your own interruptions.";
    return losses;
  }
  YamlNode losses = YamlNode::map("lifetime", YamlNode::of(Exponential{kDay}));
  losses.guess = "How long a node lasts. muster fit makes a model of your own interruptions.";
  return losses;
}

}  // namespace muster::init
