#include "models/kube/devices.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "models/kube/pod.hpp"

namespace muster {
namespace {

void add_once(std::vector<std::string>& list, std::string entry) {
  if (std::ranges::count(list, entry) == 0) list.push_back(std::move(entry));
}

}  // namespace

void DeviceDemand::add(const DeviceDemand& other) {
  add_to(requests, other.requests);
  shared.insert(other.shared.begin(), other.shared.end());
  add_to(by_class, other.by_class);
  for (const auto text :
       {&DeviceDemand::fault, &DeviceDemand::kube_refusal, &DeviceDemand::why_uncountable}) {
    if ((this->*text).empty()) this->*text = other.*text;
  }
  for (const std::string& each : other.doubts) add_once(doubts, each);
  spoils_run |= other.spoils_run;
  is_allocated |= other.is_allocated;
}

void DeviceDemand::add_doubt(std::string what) {
  add_once(doubts, std::move(what));
  spoils_run = true;
}

void add_device_demand(PodTemplate& pod, const DeviceDemand& demand) {
  pod.devices.demand.add(demand);
  for (const std::string& each : demand.doubts) add_once(pod.unmodelled, each);
}

void bind_device_claims(PodTemplate& pod, const std::string& name_space,
                        const DeviceBindings& bindings) {
  if (pod.devices.is_bound || (pod.devices.claims.empty() && bindings.extended.empty())) return;
  pod.devices.is_bound = true;
  for (const auto& [resource, amount] : requests_of(pod)) {
    const auto found = bindings.extended.find(resource);
    if (found == bindings.extended.end() || amount.is_zero()) continue;
    const auto count =
        static_cast<std::int64_t>(std::min<Int128>(amount.rounded_up(), limits::kClusterAmount));
    DeviceDemand demand = found->second.demand;
    for (ResourceList* list : {&demand.requests, &demand.by_class}) {
      for (auto& [name, each] : *list) each = each * count;
    }
    add_device_demand(pod, demand);
    pod.devices.extended[resource] = found->second.device_class;
  }
  // Two entries may name one ResourceClaim, whose devices the pod still gets only once.
  std::set<std::string> named;
  for (const DeviceClaim& claim : pod.devices.claims) {
    if (!claim.is_template && !named.insert(claim.name).second) continue;
    const auto found = bindings.claims.find({name_space, claim.name, claim.is_template});
    add_device_demand(pod, found != bindings.claims.end()
                               ? found->second
                               : DeviceDemand{.doubts = {"resourceClaims"}});
  }
}

std::string devices_of_class(std::string_view device_class) {
  return std::string(device_class) + " devices";
}

ResourceList without_claimed_devices(ResourceList list) {
  std::erase_if(list, [](const auto& each) { return is_claimed_device(each.first); });
  return list;
}

bool is_claimed_gpu(std::string_view resource) {
  return is_claimed_device(resource) && !is_device_subset(resource) &&
         resource.find("gpu") != std::string_view::npos;
}

}  // namespace muster
