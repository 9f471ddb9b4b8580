#include "import/devices/claim_demand.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/maps.hpp"
#include "base/text.hpp"

namespace muster {
namespace {

// The API's limit. A quota counts this many for allocationMode All.
constexpr int kMostDevicesOfAClaim = 32;

// No node has this resource, so the pod gets none.
void refuse_everywhere(DeviceDemand& demand, std::string fault, const std::string& title) {
  if (demand.fault.empty()) demand.fault = std::move(fault);
  demand.requests["devices for " + title] = Quantity::whole(1);
}

}  // namespace

std::string title_of(const DeviceClaim& claim) {
  return fmt::format("the claim {}{}", claim.is_template ? "template " : "", in_quotes(claim.name));
}

ResourceList devices_by_class(const ResourceClaim& claim) {
  ResourceList counts;
  for (const DeviceRequest& each : claim.requests) {
    if (!each.device_class.empty())
      counts[each.device_class] += Quantity::whole(each.count.value_or(kMostDevicesOfAClaim));
  }
  return counts;
}

ClaimJudge::ClaimJudge(const DeviceObjects& objects, DeviceSets& sets,
                       const std::vector<std::string>& gaps)
    : objects_(&objects), sets_(&sets), gaps_(&gaps) {}

bool ClaimJudge::lacks(std::string_view resource) const {
  return std::ranges::count(*gaps_, fmt::format("{}.{}", resource, kDeviceApi)) > 0;
}

DeviceDemand ClaimJudge::demand_of_absent(const DeviceClaim& claim) const {
  // Inputs that say nothing of devices have always been simulated without them.
  if (sets_->empty()) return {.doubts = {"resourceClaims"}};
  DeviceDemand demand;
  const bool lists_others =
      objects_->is_from_cluster || !objects_->templates.empty() || !objects_->claims.empty();
  const bool is_placeholder = claim.name.find_first_of("{$") != std::string::npos;
  if (!lists_others || is_placeholder ||
      lacks(claim.is_template ? "resourceclaimtemplates" : "resourceclaims")) {
    demand.add_doubt(fmt::format("a claim that is not among the inputs ({})", claim.name));
    return demand;
  }
  refuse_everywhere(demand, title_of(claim) + " does not exist in its namespace", title_of(claim));
  demand.why_uncountable = demand.fault;
  return demand;
}

ClaimDemand ClaimJudge::demand_of(const ResourceClaim& claim, const std::string& title) {
  ClaimDemand sum{.demand = {.by_class = devices_by_class(claim)}};
  DeviceDemand& demand = sum.demand;
  std::int64_t devices = 0;
  for (const DeviceRequest& each : claim.requests) {
    devices += each.count.value_or(1);
    if (!each.count) demand.why_uncountable = title + " has allocationMode All";
    if (each.unmodelled == "firstAvailable" || each.unmodelled == "adminAccess")
      demand.why_uncountable = title + " has " + each.unmodelled;
  }
  if (sets_->empty()) {
    demand.doubts = {"resourceClaims"};
    return sum;
  }
  for (const DeviceRequest& each : claim.requests) add_request(each, title, sum);
  if (claim.has_constraints) demand.add_doubt("a constraint of " + title);
  if (objects_->has_taint_rules) demand.add_doubt("a DeviceTaintRule");
  if (lacks("resourceclaims"))
    demand.add_doubt("the use of devices by claims that the snapshot lacks");
  if (claim.is_being_deleted) refuse_everywhere(demand, title + " is being deleted", title);
  if (devices > kMostDevicesOfAClaim) {
    refuse_everywhere(demand,
                      fmt::format("{} asks for {} devices, and a claim can hold {}", title, devices,
                                  kMostDevicesOfAClaim),
                      title);
  }
  return sum;
}

void ClaimJudge::add_request(const DeviceRequest& request, const std::string& title,
                             ClaimDemand& sum) {
  DeviceDemand& demand = sum.demand;
  const std::string& name = request.device_class;
  if (!request.unmodelled.empty()) return demand.add_doubt(request.unmodelled + " in " + title);
  if (!objects_->classes.contains(name)) {
    if (objects_->classes.empty() || lacks("deviceclasses"))
      return demand.add_doubt("a DeviceClass that is not among the inputs (" + name + ")");
    if (demand.fault.empty())
      demand.kube_refusal =
          fmt::format("request {}: device class {} does not exist", request.name, name);
    return refuse_everywhere(
        demand,
        fmt::format("the DeviceClass {} of {} does not exist (the cluster has {})", in_quotes(name),
                    title, joined(keys_of(objects_->classes), ", ")),
        title);
  }
  const DeviceSets::Selection& selection = sets_->select(name, request.selectors);
  if (!selection.doubt.empty()) demand.add_doubt(selection.doubt);
  if (!selection.is_countable) return;
  int count = request.count.value_or(1);
  if (const auto counts =
          request.count ? std::map<std::size_t, int>() : sets_->count_by_pool(selection.devices);
      !counts.empty()) {
    const auto [least, most] = std::ranges::minmax(counts | std::views::values);
    count = least;
    if (least != most || most > kMostDevicesOfAClaim)
      demand.add_doubt("allocationMode All on nodes with different numbers of devices");
  }
  if (!request.selectors.empty() && sets_->total_of(selection.devices) < count)
    demand.why_uncountable = "too few devices match the selectors of " + title;
  const std::string subset = request.selectors.empty()
                                 ? "devices of the class " + name
                                 : fmt::format("{} that {} selects", devices_of_class(name), title);
  add_to(demand.requests, sets_->requests_for(name, selection.devices, subset), count);
  sum.choices.push_back(selection.devices);
}

}  // namespace muster
