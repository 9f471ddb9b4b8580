#include <optional>

#include "base/text.hpp"
#include "document/scalars.hpp"
#include "import/objects/constraints.hpp"
#include "import/objects/inter_pod_reader.hpp"
#include "import/objects/kinds.hpp"
#include "import/objects/object.hpp"
#include "import/objects/pod_reader.hpp"
#include "import/objects/scheduler_reader.hpp"

namespace muster {
namespace {

// Nothing for a quota on something other than pods.
std::optional<std::string> measure_of(const std::string& key) {
  if (key == kPodsName || key == "count/pods") return std::string(kPodsName);
  if (key == kCpuName || is_bytes(key)) return "requests." + key;
  if (key.ends_with(kDeviceQuotaSuffix)) return key;
  if (key.starts_with("limits.") || (key.starts_with("requests.") && key != "requests.storage"))
    return key;
  return std::nullopt;
}

std::string as_quota_scope(const Value& value) {
  const std::vector<std::string> known = {"BestEffort",           "CrossNamespacePodAffinity",
                                          "NotBestEffort",        "NotTerminating",
                                          "PriorityClass",        "Terminating",
                                          "VolumeAttributesClass"};
  if (std::ranges::count(known, as_text(value)) == 0)
    value.refuse("which is no scope", suggestion(value.text, known));
  return value.text;
}

std::vector<Requirement> scopes_of_quota(const Value& spec) {
  std::vector<Requirement> scopes = as_list_of(spec["scopes"], [](const Value& each) {
    return Requirement{as_quota_scope(each), Requirement::Operator::kExists};
  });
  for (const Value& each : spec["scopeSelector"]["matchExpressions"].list()) {
    Value expression = each.only({"operator", "values"});
    expression.items.push_back(
        Value::scalar(each.origin, "key", as_quota_scope(each.require("scopeName"))));
    scopes.push_back(as_requirement(expression));
  }
  return scopes;
}

DisruptionBudget::Bound as_budget_bound(const Value& value) {
  Value number = value;
  const bool percent = as_text(value).ends_with('%');
  if (percent) number.text.pop_back();
  return {as_integer(number, 0, percent ? 100 : limits::kLivePods), percent};
}

}  // namespace

void read_priority_class(const Value& object, ObjectReading& reading) {
  PriorityClass priority{.value = as_integer(object.require("value"))};
  read_if_given(object, "globalDefault", priority.global_default, as_flag);
  read_if_given(object, "preemptionPolicy", priority.may_preempt, as_preemption_policy);
  for (const SchedulerReader& reader : scheduler_readers())
    reader.read_annotations(object, reading);
  reading.scenario->admission.priority_classes[required_name(object)] = priority;
}

void read_runtime_class(const Value& object, ObjectReading& reading) {
  reading.scenario->admission.runtime_classes[required_name(object)] = {
      as_resources(object["overhead"]["podFixed"]), as_labels(object["scheduling"]["nodeSelector"]),
      as_tolerations(object["scheduling"]["tolerations"])};
}

void read_limit_range(const Value& object, ObjectReading& reading) {
  for (const Value& entry : object["spec"]["limits"].list()) {
    entry.allow_only({"type", "default", "defaultRequest", "min", "max", "maxLimitRequestRatio"});
    const std::string type = as_text(entry.require("type"));
    if (type != "Container" && type != "Pod") continue;
    LimitRange range{name_of_object(object).name_space,
                     type == "Pod",
                     as_resources(entry["default"]),
                     as_resources(entry["defaultRequest"]),
                     as_resources(entry["min"]),
                     as_resources(entry["max"]),
                     as_resources(entry["maxLimitRequestRatio"])};
    range.default_limits.insert(range.max.begin(), range.max.end());
    range.default_requests.insert(range.default_limits.begin(), range.default_limits.end());
    range.default_requests.insert(range.min.begin(), range.min.end());
    reading.scenario->admission.limit_ranges.push_back(std::move(range));
  }
}

void read_resource_quota(const Value& object, ObjectReading& reading) {
  const Value& spec = object["spec"];
  AdmissionControl& admission = reading.scenario->admission;
  QuotaLimit limit{.name = required_name(object),
                   .name_space = name_of_object(object).name_space,
                   .scopes = scopes_of_quota(spec)};
  // PriorityClasses are read first. Of several defaults, the API server takes the lowest.
  for (const auto& [name, each] : admission.priority_classes) {
    if (each.global_default && each.value == admission.priority_class("", {}).value)
      limit.default_priority_class = name;
  }
  for (const auto& [key, hard] : as_resources(spec["hard"])) {
    const auto measure = measure_of(key);
    // A quota with scopes covers only pods, and no claim.
    if (!measure || (key.ends_with(kDeviceQuotaSuffix) && !limit.scopes.empty())) continue;
    limit.measure = *measure;
    limit.hard = hard;
    admission.quotas.push_back(limit);
  }
}

void read_disruption_budget(const Value& object, ObjectReading& reading) {
  const Value& spec = object["spec"];
  DisruptionBudget budget{name_of_object(object).name_space, as_label_selector(spec["selector"])};
  if (spec.find("minAvailable") != nullptr || spec.find("maxUnavailable") != nullptr) {
    const Value& bound = spec.one_of({"minAvailable", "maxUnavailable"});
    budget.bound = as_budget_bound(bound);
    budget.is_minimum = bound.key == "minAvailable";
  }
  read_if_given(object["status"], "disruptionsAllowed", budget.allowed_at_start, integer_in(0));
  reading.scenario->settings.budgets.push_back(std::move(budget));
}

}  // namespace muster
