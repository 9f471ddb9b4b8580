#include "import/scenario/pool_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"
#include "document/scalars.hpp"
#include "import/cloud/market_reader.hpp"
#include "import/devices/pool_devices.hpp"
#include "import/objects/constraints.hpp"
#include "import/objects/pod_reader.hpp"
#include "import/scenario/failure_reader.hpp"
#include "import/scenario/topology_reader.hpp"

namespace muster {
namespace {

void read_size(const Value& value, NodePool& pool) {
  const auto size = integer_in(0, limits::kNodes);
  if (value.find("min") == nullptr && value.find("max") == nullptr) {
    pool.count = size(value.require("count"));
  } else {
    const Value& max = value.require("max");
    const Value& start = value.one_of({"count", "min"});
    if (start.key == "count")
      max.refuse("but count holds the pool at one size", "give count, or min and max");
    if (size(max) < size(start)) max.refuse("below min", "raise it");
    pool.count = size(start);
    pool.max = size(max);
  }
  if (const Value* committed = value.find("committed")) {
    pool.committed = parse_number(as_text(*committed))
                         ? size(*committed)
                         : (as_flag(*committed) ? pool.most_nodes() : 0);
  }
}

void read_capacity_type(const Value& value, NodePool& pool, const ReadObserver& on_read,
                        Notes& notes) {
  const Value* spot = value.find("spot");
  pool.spot = spot != nullptr || has_spot_label(pool.kind.labels);
  if (const Value* type = value.find("capacityType")) {
    if (pool.spot && !as_capacity_type(*type))
      type->refuse("but the pool has a spot block or label", "remove one of them");
    pool.spot = as_capacity_type(*type);
  }
  if (pool.spot && pool.committed > 0)
    value["committed"].refuse("but spot capacity cannot be committed", "remove it");
  if (spot == nullptr) return;
  Market market = read_spot(*spot, pool.name, on_read, notes);
  pool.notice = market.notice;
  if (market.takes_nodes() || market.is_shared())
    pool.market = std::make_shared<const Market>(std::move(market));
}

const InstanceType& as_instance_type(const Value& value, const PriceList& prices) {
  if (const InstanceType* type = prices.find(as_name(value))) return *type;
  const auto meant =
      typo_for(value.text, keys_of(prices.types.empty() ? common_instance_types() : prices.types));
  value.refuse("which is in no catalogue",
               "list it in cloud.catalog" + (meant ? ", or did you mean " + *meant + "?" : ""));
}

// The pool's settings win over those of its instance type.
void take_from(const InstanceType& type, NodePool& pool, const PriceList& prices, Notes& notes) {
  pool.provider = type.provider;
  pool.interruption_range = type.interruption_range;
  pool.capacity = type.capacity();
  InstanceType limited = type;
  const bool has_pod_limit = pool.allocatable.contains(kPodsName);
  if (has_pod_limit) {
    limited.max_pods = static_cast<int>(
        std::min<Int128>(amount_of(pool.allocatable, kPodsName).rounded_up(), limits::kPodsPerJob));
  }
  pool.allocatable.merge(limited.allocatable(!has_pod_limit));
  pool.kind.labels.merge(type.labels());
  if (!pool.price_per_hour) pool.price_per_hour = prices.price_of(type, pool, notes);
}

void mark_as_provider_does(NodePool& pool) {
  pool.kind.labels.merge(capacity_labels(pool.provider, pool.spot));
  const Taint azure_spot{std::string(kAzureSpotKey), "spot"};
  if (pool.provider == Provider::kAzure && pool.spot &&
      std::ranges::count(pool.kind.taints, azure_spot) == 0) {
    pool.kind.taints.push_back(azure_spot);
  }
}

}  // namespace

NodePool read_pool(const Value& value, const PriceList& prices, const ReadObserver& on_read,
                   Notes& notes) {
  value.allow_only({"name", "count", "min", "max", "instanceType", "capacityType", "zone",
                    "allocatable", "labels", "taints", "pricePerHour", "committed", "priority",
                    "provisionDelay", "spot", "topology", "failures", "devices"});
  const Value* type = value.find("instanceType");
  NodePool pool{.name = as_name(value.require("name")), .origin = value.origin};
  read_size(value, pool);
  pool.allocatable =
      read_resources(type != nullptr ? value["allocatable"] : value.require("allocatable"), notes);
  pool.kind = {.labels = as_labels(value["labels"]), .taints = as_taints(value["taints"])};
  pool.provider = prices.provider;
  if (const Value* zone = value.find("zone"))
    pool.kind.labels[std::string(kZoneLabel)] = as_name(*zone);
  read_if_given(value, "pricePerHour", pool.price_per_hour, as_number);
  read_if_given(value, "priority", pool.priority, any_integer);
  if (pool.priority && !pool.max)
    value["priority"].refuse("but no autoscaler grows a pool with a count", "give min and max");
  read_if_given(value, "provisionDelay", pool.provision_delay, as_duration);
  read_if_given(value, "failures", pool.failures, as_pool_failures);
  read_capacity_type(value, pool, on_read, notes);
  if (type != nullptr) take_from(as_instance_type(*type, prices), pool, prices, notes);
  mark_as_provider_does(pool);
  pool.devices = as_pool_devices(value["devices"]);
  read_topology(value["topology"], pool);

  pool.kind.labels.try_emplace("kubernetes.io/os", "linux");
  if (pool.allocatable.try_emplace(std::string(kPodsName), Quantity::whole(kDefaultPodLimit))
          .second) {
    notes.assume(fmt::format("A node holds at most {} pods (allocatable.pods).", kDefaultPodLimit));
  }
  if ((pool.spot || pool.max) && value.find("provisionDelay") == nullptr)
    notes.assume("A new node is ready after 2m (provisionDelay).");
  return pool;
}

}  // namespace muster
