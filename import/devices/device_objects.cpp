#include "import/devices/device_objects.hpp"

#include <algorithm>
#include <array>

#include "document/scalars.hpp"
#include "import/objects/kinds.hpp"

namespace muster {
namespace {

constexpr auto kAsksForAll =
    std::to_array<std::pair<std::string_view, bool>>({{"ExactCount", false}, {"All", true}});

bool is_switched_on(const Value& map, std::string_view key) {
  return map.find(key) != nullptr && as_flag(map[key]);
}

std::int64_t as_long_integer(const Value& value) {
  const auto number = parse_integer(as_text(value));
  if (!number) value.refuse("which is no whole number", "correct it");
  return *number;
}

// A ResourceSlice names the type. A scenario may give the value alone.
DeviceGroup::Attribute as_attribute(const Value& value) {
  if (value.is_scalar()) {
    if (value.quoted) return value.text;
    if (const auto number = parse_integer(value.text)) return *number;
    if (value.text == "true" || value.text == "false") return as_flag(value);
    return value.text;
  }
  if (const Value* flag = value.find("bool")) return as_flag(*flag);
  if (const Value* number = value.find("int")) return as_long_integer(*number);
  if (const Value* text = value.find("string")) return as_text(*text);
  // A list of values becomes a version that cannot be read, so a selector that looks at it fails.
  if (value.find("version") == nullptr) value.allow_only({"bools", "ints", "strings", "versions"});
  return DeviceGroup::Version{as_text(value["version"])};
}

std::vector<std::string> selectors_in(const Value& owner) {
  return as_list_of(owner["selectors"], [](const Value& each) {
    return as_text(each.require("cel").require("expression"));
  });
}

DeviceRequest as_device_request(const Value& value) {
  DeviceRequest request{.name = as_text(value["name"])};
  if (!value["firstAvailable"].list().empty()) {
    request.unmodelled = "firstAvailable";
    return request;
  }
  // v1beta1 has these fields in the request itself.
  const Value& exact = value.find("exactly") != nullptr ? value["exactly"] : value;
  if (&exact != &value) value.allow_only({"name", "exactly", "firstAvailable"});
  exact.allow_only({"name", "deviceClassName", "selectors", "allocationMode", "count",
                    "adminAccess", "tolerations", "capacity", "firstAvailable"});
  request.device_class = as_name(exact.require("deviceClassName"));
  request.selectors = selectors_in(exact);
  if (const Value* mode = exact.find("allocationMode");
      mode != nullptr && as_choice(*mode, kAsksForAll)) {
    request.count.reset();
  } else {
    read_if_given(exact, "count", request.count, integer_in(1));
  }
  if (is_switched_on(exact, "adminAccess")) request.unmodelled = "adminAccess";
  if (!exact["capacity"]["requests"].map().empty()) request.unmodelled = "capacity";
  return request;
}

ResourceClaim claim_in(const Value& spec) {
  const Value& devices = spec["devices"];
  spec.allow_only({"devices"});
  devices.allow_only({"requests", "constraints", "config"});
  return {.requests = as_list_of(devices["requests"], as_device_request),
          .has_constraints = !devices["constraints"].list().empty()};
}

DeviceObjects::Key claim_key_of(const Value& object) {
  return {name_of_object(object).name_space, required_name(object)};
}

DeviceObjects& objects_for(const Value& object, ObjectReading& reading) {
  reading.devices.is_from_cluster |= is_from_cluster(object);
  return reading.devices;
}

}  // namespace

std::vector<DeviceClaim> device_claims_in(const Value& spec, const Value& status) {
  return as_list_of(spec["resourceClaims"], [&](const Value& entry) {
    // Before Kubernetes 1.31 the names were under `source`.
    const Value& source = entry.find("source") != nullptr ? entry["source"] : entry;
    const Value* named = source.find("resourceClaimName");
    DeviceClaim claim{as_text(named != nullptr ? *named : source["resourceClaimTemplateName"]),
                      named == nullptr};
    for (const Value& each : status["resourceClaimStatuses"].list()) {
      if (each["name"].text == entry["name"].text)
        claim.generated = as_text(each["resourceClaimName"]);
    }
    return claim;
  });
}

DeviceGroup device_in(const Value& fields, const std::string& driver) {
  const auto qualified = [&](const std::string& name) {
    return name.find('/') == std::string::npos ? driver + "/" + name : name;
  };
  DeviceGroup device{.driver = driver,
                     .is_partitionable = !fields["consumesCounters"].list().empty() ||
                                         is_switched_on(fields, "partitionable"),
                     .is_consumable = is_switched_on(fields, "allowMultipleAllocations")};
  for (const Value& each : fields["attributes"].map())
    device.attributes[qualified(each.key)] = as_attribute(each);
  for (const Value& each : fields["capacity"].map())
    device.capacity[qualified(each.key)] =
        as_quantity(each.is_map() ? each.require("value") : each);
  device.is_tainted = std::ranges::any_of(
      fields["taints"].list(), [](const Value& taint) { return taint["effect"].text != "None"; });
  return device;
}

ResourceSlice slice_in(const Value& object) {
  const Value& spec = object.require("spec");
  const std::string driver = as_name(spec.require("driver"));
  ResourceSlice slice{.pool = driver + "/" + as_name(spec.require("pool").require("name")),
                      .node = as_text(spec["nodeName"])};
  read_if_given(spec["pool"], "generation", slice.generation, as_long_integer);
  read_if_given(spec["pool"], "resourceSliceCount", slice.slices_in_pool, integer_in(0));
  for (const Value& each : spec["devices"].list()) {
    slice.devices.emplace_back(
        as_name(each.require("name")),
        device_in(each.find("basic") != nullptr ? each["basic"] : each, driver));
  }
  return slice;
}

void drop_old_generations(std::vector<ResourceSlice>& slices) {
  std::map<std::string, std::int64_t> newest;
  for (const ResourceSlice& each : slices)
    newest[each.pool] = std::max(newest[each.pool], each.generation);
  std::erase_if(slices, [&](const auto& each) { return each.generation < newest[each.pool]; });
}

void read_device_class(const Value& object, ObjectReading& reading) {
  const Value& spec = object["spec"];
  spec.warn_of_typos({"selectors", "extendedResourceName"}, reading.notes());
  DeviceClass made{selectors_in(spec), as_text(spec["extendedResourceName"])};
  read_if_given(object["metadata"], "creationTimestamp", made.created, as_timestamp);
  objects_for(object, reading).classes[required_name(object)] = std::move(made);
}

void read_resource_slice(const Value& object, ObjectReading& reading) {
  objects_for(object, reading).slices.push_back(slice_in(object));
}

void read_resource_claim(const Value& object, ObjectReading& reading) {
  const Value& metadata = object["metadata"];
  const Value& status = object["status"];
  ResourceClaim claim = claim_in(object["spec"]);
  claim.is_being_deleted = metadata.find("deletionTimestamp") != nullptr;
  claim.is_generated =
      std::ranges::any_of(metadata["ownerReferences"].list(),
                          [](const Value& each) { return each["kind"].text == "Pod"; });
  if (const Value* allocation = status.find("allocation")) {
    std::vector<std::string>& held = claim.allocation.emplace();
    for (const Value& each : (*allocation)["devices"]["results"].list()) {
      if (!is_switched_on(each, "adminAccess"))
        held.push_back(
            joined({as_text(each["driver"]), as_text(each["pool"]), as_text(each["device"])}, "/"));
    }
  }
  claim.reserved_for =
      as_list_of(status["reservedFor"], [](const Value& each) { return as_text(each["name"]); });
  objects_for(object, reading).claims[claim_key_of(object)] = std::move(claim);
}

void read_claim_template(const Value& object, ObjectReading& reading) {
  object["spec"].allow_only({"metadata", "spec"});
  objects_for(object, reading).templates[claim_key_of(object)] = claim_in(object["spec"]["spec"]);
}

void read_device_taint_rule(const Value& /*object*/, ObjectReading& reading) {
  reading.devices.has_taint_rules = true;
}

}  // namespace muster
