#include "import/devices/device_sets.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "import/devices/device_selector.hpp"

namespace muster {
namespace {

template <typename Visit>
void for_each_device(const DeviceSets::Set& devices, Visit visit) {
  for (auto at = devices.find_first(); at != DeviceSets::Set::npos; at = devices.find_next(at))
    visit(at);
}

std::string selector_in_words(const std::string& expression) {
  const std::vector<std::string_view> parts = words(expression);
  return "the selector " + in_quotes(joined({parts.begin(), parts.end()}, " "));
}

}  // namespace

DeviceSets::DeviceSets(const DeviceObjects& objects, std::vector<NodePool>& pools)
    : objects_(&objects), pools_(&pools) {
  for (std::size_t index = 0; index < pools.size(); ++index) {
    for (const DeviceGroup& group : pools[index].devices)
      devices_.insert(devices_.end(), group.count, {&group, index});
  }
  add_slices();
}

void DeviceSets::add_slices() {
  std::map<std::string, std::size_t> nodes;
  for (std::size_t index = 0; index < pools_->size(); ++index)
    nodes[(*pools_)[index].kind.name] = index;
  nodes.erase("");
  std::map<std::string, int> slices_in_pool;
  for (const ResourceSlice& slice : objects_->slices) ++slices_in_pool[slice.pool];
  for (const ResourceSlice& slice : objects_->slices) {
    const auto node = nodes.find(slice.node);
    if (node == nodes.end() && !slice.node.empty()) continue;
    for (const auto& [name, traits] : slice.devices) {
      if (!by_name_.emplace(slice.pool + "/" + name, devices_.size()).second) continue;
      devices_.push_back({&traits, slice.node.empty() ? std::nullopt : std::optional(node->second),
                          slices_in_pool[slice.pool] < slice.slices_in_pool});
    }
  }
}

const DeviceSets::Selection& DeviceSets::select(const std::string& device_class,
                                                const std::vector<std::string>& selectors) {
  const auto [entry, is_new] = selections_.try_emplace({device_class, selectors});
  Selection& selection = entry->second;
  if (!is_new) return selection;
  selection.devices = ~Set(devices_.size());
  for (const auto* list : {&objects_->classes.at(device_class).selectors, &selectors}) {
    for (const std::string& expression : *list) narrow(selection, expression);
  }
  note_unmodelled_devices(selection);
  return selection;
}

void DeviceSets::narrow(Selection& selection, const std::string& expression) const {
  const std::optional<DeviceSelector> selector = parse_device_selector(expression);
  if (!selector) {
    if (selection.doubt.empty()) selection.doubt = selector_in_words(expression);
    return;
  }
  for_each_device(selection.devices, [&](std::size_t at) {
    const DeviceGroup& traits = *devices_[at].traits;
    const std::optional<bool> matches = (*selector)(traits);
    if (!matches && selection.doubt.empty()) {
      selection.doubt = fmt::format("the error that {} gives for a device of {}",
                                    selector_in_words(expression), traits.driver);
    }
    selection.devices[at] = matches.value_or(true);
  });
}

void DeviceSets::note_unmodelled_devices(Selection& selection) const {
  for_each_device(selection.devices, [&](std::size_t at) {
    const auto& [traits, pool, is_in_incomplete_pool] = devices_[at];
    // NVIDIA's driver publishes a ComputeDomain's channel on each node, and joins the nodes later.
    const bool spans_nodes = !pool || traits->driver.starts_with("compute-domain.");
    const char* kind = spans_nodes                ? "a device that spans nodes"
                       : traits->is_consumable    ? "a device that allows multiple allocations"
                       : traits->is_partitionable ? "a partitionable device"
                       : traits->is_tainted       ? "a tainted device"
                       : is_in_incomplete_pool    ? "a pool that lacks some of its ResourceSlices"
                                                  : nullptr;
    selection.is_countable &= !spans_nodes && !traits->is_consumable && !is_in_incomplete_pool;
    if (kind != nullptr && selection.doubt.empty())
      selection.doubt = fmt::format("{} ({})", kind, traits->driver);
  });
}

DeviceSets::Set DeviceSets::named(const std::vector<std::string>& names) const {
  Set devices(devices_.size());
  for (const std::string& name : names) {
    if (const auto found = by_name_.find(name); found != by_name_.end()) devices.set(found->second);
  }
  return devices;
}

std::map<std::size_t, int> DeviceSets::count_by_pool(const Set& devices) const {
  std::map<std::size_t, int> counts;
  for_each_device(devices, [&](std::size_t at) {
    if (const auto pool = devices_[at].pool) ++counts[*pool];
  });
  return counts;
}

std::int64_t DeviceSets::total_of(const Set& devices) const {
  std::int64_t total = 0;
  for (const auto& [pool, count] : count_by_pool(devices))
    total += std::int64_t{count} * (*pools_)[pool].most_nodes();
  return total;
}

void DeviceSets::count_classes(const std::set<std::string>& classes) {
  std::vector<std::pair<std::set<std::string>, Set>> families;
  for (const std::string& name : classes) {
    std::pair<std::set<std::string>, Set> family = {{name}, select(name).devices};
    std::erase_if(families, [&](auto& other) {
      if (!other.second.intersects(family.second)) return false;
      family.first.merge(other.first);
      family.second |= other.second;
      return true;
    });
    families.push_back(std::move(family));
  }
  for (auto& family : families) {
    const std::vector<std::string> names(family.first.begin(), family.first.end());
    const auto widest = std::ranges::find_if(
        names, [&](const std::string& name) { return select(name).devices == family.second; });
    for (const std::string& name : names) counted_of_class_[name] = counted_.size();
    counted_.push_back({devices_of_class(widest != names.end() ? *widest : joined(names, " or ")),
                        std::move(family.second)});
  }
}

ResourceList DeviceSets::requests_for(const std::string& device_class, const Set& devices,
                                      std::string subset) {
  const CountedSet& whole = counted_[counted_of_class_.at(device_class)];
  ResourceList requests = {{whole.resource, Quantity::whole(1)}};
  if (devices == whole.devices) return requests;
  // Empty sets are alike, but each must keep the name of the claim that selects nothing.
  auto own =
      devices.none() ? counted_.end() : std::ranges::find(counted_, devices, &CountedSet::devices);
  if (own == counted_.end()) {
    if (std::ranges::count(counted_, subset, &CountedSet::resource) > 0)
      subset += fmt::format(" ({})", counted_.size());
    own = counted_.insert(own, {std::move(subset), devices});
  }
  requests[own->resource] = Quantity::whole(1);
  return requests;
}

ResourceList DeviceSets::requests_of_holder(const Set& devices) const {
  ResourceList requests;
  for_each_device(devices, [&](std::size_t at) {
    for (const CountedSet& each : counted_) {
      if (devices_[at].pool && each.devices[at]) requests[each.resource] += Quantity::whole(1);
    }
  });
  return requests;
}

bool DeviceSets::interfere(const Set& one, const Set& other) const {
  if (one == other || !one.intersects(other)) return false;
  // The first set that they are part of is that of their classes.
  const auto whole = std::ranges::find_if(
      counted_, [&](const CountedSet& each) { return one.is_subset_of(each.devices); });
  const Set both = one & other;
  const auto in_whole = count_by_pool(whole->devices);
  return std::ranges::any_of(count_by_pool(both), [&](const auto& entry) {
    return entry.second < in_whole.at(entry.first);
  });
}

void DeviceSets::publish(const Set& withheld) {
  for (const CountedSet& each : counted_) {
    for (const auto& [pool, count] : count_by_pool(each.devices - withheld))
      (*pools_)[pool].allocatable[each.resource] = Quantity::whole(count);
  }
}

}  // namespace muster
