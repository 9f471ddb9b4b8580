#include "report/check/pod_json.hpp"

#include <cstdlib>
#include <span>

namespace muster {
namespace {

constexpr const char* kRequired = "requiredDuringSchedulingIgnoredDuringExecution";
constexpr const char* kPreferred = "preferredDuringSchedulingIgnoredDuringExecution";

// As the API server does, leaves out what is empty.
void put(Json& object, const char* key, Json value) {
  const bool is_blank = value.is_string() && value.get_ref<const std::string&>().empty();
  if (!value.empty() && !is_blank) object[key] = std::move(value);
}

template <typename Items, typename Write>
Json list_json(const Items& items, Write write) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(write(item));
  return list;
}

Json requirement_json(const Requirement& requirement) {
  Json json = {{"key", requirement.key}, {"operator", name_of(requirement.op)}};
  put(json, "values", requirement.values);
  return json;
}

Json node_term_json(const NodeSelectorTerm& term) {
  Json json = Json::object();
  put(json, "matchExpressions", list_json(term.expressions, requirement_json));
  put(json, "matchFields", list_json(term.fields, requirement_json));
  return json;
}

Json node_affinity_json(const NodeAffinity& affinity) {
  Json json;
  if (!affinity.required.empty())
    json[kRequired]["nodeSelectorTerms"] = list_json(affinity.required, node_term_json);
  put(json, kPreferred, list_json(affinity.preferred, [](const PreferredTerm& each) {
        return Json{{"weight", each.weight}, {"preference", node_term_json(each.term)}};
      }));
  return json;
}

void put_selector(Json& object, const char* key, const LabelSelector& selector) {
  if (!selector.given) return;
  Json& json = object[key] = Json::object();
  const std::span all(selector.requirements);
  for (const Requirement& each : all.last(selector.from_labels))
    json["matchLabels"][each.key] = each.values.front();
  put(json, "matchExpressions",
      list_json(all.first(all.size() - selector.from_labels), requirement_json));
}

Json pod_term_json(const PodAffinityTerm& term) {
  Json json = Json::object();
  put_selector(json, "labelSelector", term.pods);
  put(json, "namespaces", term.namespaces);
  put_selector(json, "namespaceSelector", term.namespace_selector);
  json["topologyKey"] = term.topology_key;
  return json;
}

Json pod_affinity_json(const PodAffinity& affinity, bool attracts) {
  Json json;
  put(json, kRequired, list_json(attracts ? affinity.required : affinity.forbidden, pod_term_json));
  for (const PodAffinityTerm& term : affinity.preferred) {
    if ((term.weight > 0) != attracts) continue;
    json[kPreferred].push_back(
        {{"weight", std::abs(term.weight)}, {"podAffinityTerm", pod_term_json(term)}});
  }
  return json;
}

Json spread_json(const SpreadConstraint& constraint) {
  Json json = {{"maxSkew", constraint.max_skew},
               {"topologyKey", constraint.topology_key},
               {"whenUnsatisfiable", constraint.hard ? "DoNotSchedule" : "ScheduleAnyway"}};
  put_selector(json, "labelSelector", constraint.pods);
  if (constraint.min_domains > 1) json["minDomains"] = constraint.min_domains;
  if (!constraint.honours_affinity) json["nodeAffinityPolicy"] = "Ignore";
  if (constraint.honours_taints) json["nodeTaintsPolicy"] = "Honor";
  return json;
}

Json toleration_json(const Toleration& toleration) {
  Json json = Json::object();
  put(json, "key", toleration.key);
  if (!toleration.omits_operator) json["operator"] = toleration.value ? "Equal" : "Exists";
  put(json, "value", toleration.value.value_or(""));
  if (toleration.effect) json["effect"] = name_of(*toleration.effect);
  if (toleration.stay != kNever) json["tolerationSeconds"] = toleration.stay / kSecond;
  return json;
}

Json port_json(const HostPort& port) {
  Json json = {{"containerPort", port.port}, {"hostPort", port.port}, {"protocol", port.protocol}};
  if (port.address != HostPort().address) json["hostIP"] = port.address;
  return json;
}

Json containers_json(std::vector<Container> containers, const std::string& stem) {
  Json list = Json::array();
  for (Container& each : containers) {
    each.requests.insert(each.limits.begin(), each.limits.end());
    // A device cannot be overcommitted, so its limit must be stated.
    for (const auto& entry : each.requests) {
      if (entry.first.find('/') != std::string::npos || entry.first.starts_with("hugepages-"))
        each.limits.insert(entry);
    }
    Json json = {{"name", each.name.empty() ? stem + std::to_string(list.size()) : each.name},
                 {"image", "unspecified"}};
    Json resources;
    put(resources, "requests", to_json(each.requests));
    put(resources, "limits", to_json(each.limits));
    put(json, "resources", std::move(resources));
    if (each.sidecar) json["restartPolicy"] = "Always";
    list.push_back(std::move(json));
  }
  return list;
}

}  // namespace

void put_placement(Json& object, const PodTemplate& pod) {
  put(object, "nodeSelector", pod.constraints.node_selector);
  Json affinity;
  put(affinity, "nodeAffinity", node_affinity_json(pod.constraints.affinity));
  put(affinity, "podAffinity", pod_affinity_json(pod.pod_affinity, true));
  put(affinity, "podAntiAffinity", pod_affinity_json(pod.pod_affinity, false));
  put(object, "affinity", std::move(affinity));
  put(object, "topologySpreadConstraints", list_json(pod.spread, spread_json));
  put(object, "tolerations", list_json(pod.constraints.tolerations, toleration_json));
}

Json pod_spec_json(const PodTemplate& pod) {
  Json spec = {{"restartPolicy", "Never"}};
  put(spec, "schedulerName", pod.scheduler_name);
  if (!pod.own_requests.empty()) spec["resources"]["requests"] = to_json(pod.own_requests);
  if (!pod.own_limits.empty()) spec["resources"]["limits"] = to_json(pod.own_limits);
  if (!pod.scheduling_group.empty()) spec["schedulingGroup"]["podGroupName"] = pod.scheduling_group;
  put(spec, "priorityClassName", pod.priority_class_name);
  put(spec, "runtimeClassName", pod.runtime_class_name);
  if (pod.host_network) spec["hostNetwork"] = true;
  put(spec, "overhead", to_json(pod.overhead));
  spec["terminationGracePeriodSeconds"] = pod.grace_period / kSecond;
  put(spec, "initContainers", containers_json(pod.init_containers, "init-"));
  spec["containers"] = containers_json(
      pod.containers.empty() ? std::vector<Container>(1) : pod.containers, "container-");
  put(spec["containers"][0], "ports", list_json(pod.host_ports, port_json));
  put_placement(spec, pod);
  return spec;
}

}  // namespace muster
