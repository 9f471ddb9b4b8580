#include "import/objects/inter_pod_reader.hpp"

#include <array>

#include "document/scalars.hpp"
#include "import/objects/constraints.hpp"
#include "import/objects/object.hpp"

namespace muster {
namespace {

constexpr auto kIsHard = std::to_array<std::pair<std::string_view, bool>>(
    {{"DoNotSchedule", true}, {"ScheduleAnyway", false}});
constexpr auto kHonours =
    std::to_array<std::pair<std::string_view, bool>>({{"Honor", true}, {"Ignore", false}});

PodAffinityTerm read_affinity_term(const Value& value, Notes& notes) {
  value.allow_only({"labelSelector", "namespaces", "namespaceSelector", "topologyKey",
                    "matchLabelKeys", "mismatchLabelKeys"});
  warn_not_modelled(value["matchLabelKeys"], notes);
  warn_not_modelled(value["mismatchLabelKeys"], notes);
  return {as_label_selector(value["labelSelector"]), as_list_of(value["namespaces"], as_text),
          as_label_selector(value["namespaceSelector"]), as_name(value.require("topologyKey"))};
}

// Returns the required terms, and adds the preferred ones with their weights times `sign`.
std::vector<PodAffinityTerm> read_side(const Value& side, int sign,
                                       std::vector<PodAffinityTerm>& preferred, Notes& notes) {
  side.allow_only({kRequiredTerms, kPreferredTerms});
  for (const Value& each : side[kPreferredTerms].list()) {
    each.allow_only({"weight", "podAffinityTerm"});
    preferred.push_back(read_affinity_term(each.require("podAffinityTerm"), notes));
    preferred.back().weight = sign * as_integer(each.require("weight"), 1, 100);
  }
  return as_list_of(side[kRequiredTerms],
                    [&](const Value& each) { return read_affinity_term(each, notes); });
}

void add_host_ports(const Value& container, bool host_network, std::vector<HostPort>& ports) {
  for (const Value& each : container["ports"].list()) {
    HostPort port;
    read_if_given(each, "hostPort", port.port, integer_in(0, HostPort::kHighest));
    if (port.port == 0 && host_network)
      read_if_given(each, "containerPort", port.port, integer_in(0, HostPort::kHighest));
    if (!as_text(each["protocol"]).empty()) port.protocol = each["protocol"].text;
    if (!as_text(each["hostIP"]).empty()) port.address = each["hostIP"].text;
    if (port.port > 0) ports.push_back(port);
  }
}

}  // namespace

LabelSelector as_label_selector(const Value& value) {
  if (value.kind == Value::Kind::kNull) return {};
  value.allow_only({"matchLabels", "matchExpressions"});
  LabelSelector selector{true, as_list_of(value["matchExpressions"], as_requirement)};
  for (const auto& [key, wanted] : as_labels(value["matchLabels"])) {
    selector.requirements.push_back({key, Requirement::Operator::kIn, {wanted}});
    ++selector.from_labels;
  }
  return selector;
}

PodAffinity read_pod_affinity(const Value& affinity, Notes& notes) {
  PodAffinity result;
  result.required = read_side(affinity["podAffinity"], 1, result.preferred, notes);
  result.forbidden = read_side(affinity["podAntiAffinity"], -1, result.preferred, notes);
  return result;
}

std::vector<SpreadConstraint> read_spread(const Value& list, Notes& notes) {
  const auto honours = [](const Value& value) { return as_choice(value, kHonours); };
  return as_list_of(list, [&](const Value& value) {
    value.allow_only({"maxSkew", "topologyKey", "whenUnsatisfiable", "labelSelector", "minDomains",
                      "nodeAffinityPolicy", "nodeTaintsPolicy", "matchLabelKeys"});
    warn_not_modelled(value["matchLabelKeys"], notes);
    SpreadConstraint constraint{.pods = as_label_selector(value["labelSelector"]),
                                .topology_key = as_name(value.require("topologyKey")),
                                .max_skew = as_integer(value.require("maxSkew"), 1),
                                .hard = as_choice(value.require("whenUnsatisfiable"), kIsHard)};
    read_if_given(value, "minDomains", constraint.min_domains, integer_in(1));
    read_if_given(value, "nodeAffinityPolicy", constraint.honours_affinity, honours);
    read_if_given(value, "nodeTaintsPolicy", constraint.honours_taints, honours);
    return constraint;
  });
}

std::vector<ContainerPort> as_container_ports(const Value& list) {
  return as_list_of(list, [](const Value& each) {
    ContainerPort port{as_text(each["name"])};
    for (const char* key : {"hostPort", "containerPort"})
      read_if_given(each, key, port.number, integer_in(0, HostPort::kHighest));
    if (!as_text(each["protocol"]).empty()) port.protocol = each["protocol"].text;
    return port;
  });
}

std::vector<HostPort> host_ports_of(const Value& spec) {
  bool host_network = false;
  read_if_given(spec, "hostNetwork", host_network, as_flag);
  std::vector<HostPort> ports;
  for (const Value& each : spec["containers"].list()) add_host_ports(each, host_network, ports);
  for (const Value& each : spec["initContainers"].list()) {
    if (as_text(each["restartPolicy"]) == "Always") add_host_ports(each, host_network, ports);
  }
  return ports;
}

}  // namespace muster
