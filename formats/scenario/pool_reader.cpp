#include "formats/scenario/pool_reader.hpp"

#include <fmt/format.h>

#include "formats/objects/constraints.hpp"
#include "formats/objects/pod_reader.hpp"
#include "formats/scalars.hpp"
#include "formats/scenario/timing_reader.hpp"
#include "models/limits.hpp"

namespace muster {
namespace {

int read_size(const Value& pool, Notes& notes) {
  const auto size = [](const Value& value) { return as_integer(value, 0, limits::kNodes); };
  if (pool.find("min") == nullptr && pool.find("max") == nullptr)
    return size(pool.require("count"));
  const Value& max = pool.require("max");
  const Value& start = pool.one_of({"count", "min"});
  if (start.key == "count")
    max.refuse("but count holds the pool at one size", "give count, or min and max");
  if (size(max) < size(start)) max.refuse("below min", "raise it");
  if (size(max) > size(start)) {
    notes.warn(max.origin, "max does nothing without an autoscaler; the pool stays at min");
  }
  return size(start);
}

SpotModel read_spot(const Value& value, Notes& notes) {
  value.allow_only({"lifetime", "notice", "trace"});
  if (const Value* trace = value.find("trace")) {
    trace->refuse("but replaying spot traces is not modelled", "give a lifetime");
  }
  SpotModel spot{.lifetime = as_distribution(value.require("lifetime"))};
  if (typical(spot.lifetime) < kSecond)
    value["lifetime"].refuse("which is under a second", "raise it");
  read_if_given(value, "notice", spot.notice, as_duration);
  if (value.find("notice") == nullptr)
    notes.assume("A spot node is cordoned 2m before it is lost (notice).");
  notes.assume("Spot nodes are lost independently, and a replacement is always to be had.");
  return spot;
}

}  // namespace

NodePool read_pool(const Value& value, Notes& notes) {
  value.allow_only({"name", "count", "min", "max", "allocatable", "labels", "taints",
                    "pricePerHour", "provisionDelay", "spot"});
  NodePool pool{
      .name = as_name(value.require("name")),
      .origin = value.origin,
      .count = read_size(value, notes),
      .allocatable = read_resources(value.require("allocatable"), notes),
      .kind = {.labels = as_labels(value["labels"]), .taints = as_taints(value["taints"])}};
  pool.kind.labels.try_emplace("kubernetes.io/os", "linux");
  if (pool.allocatable.try_emplace(std::string(kPodsName), Quantity::whole(kDefaultPodLimit))
          .second) {
    notes.assume(fmt::format("A node holds at most {} pods (allocatable.pods).", kDefaultPodLimit));
  }
  read_if_given(value, "pricePerHour", pool.price_per_hour, as_number);
  read_if_given(value, "provisionDelay", pool.provision_delay, as_duration);
  if (const Value* spot = value.find("spot")) {
    pool.spot = read_spot(*spot, notes);
    if (value.find("provisionDelay") == nullptr) {
      notes.assume("A replacement node is ready after 2m (provisionDelay).");
    }
  }
  return pool;
}

}  // namespace muster
