#include "import/objects/inter_pod_reader.hpp"

#include <algorithm>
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

// Reads the terms of one pod, whose own labels can narrow their selectors.
class TermReader {
 public:
  TermReader(PodTemplate& pod, bool has_all_labels, Notes& notes)
      : pod_(&pod), has_all_labels_(has_all_labels), notes_(&notes) {}

  void read_affinity(const Value& affinity) {
    pod_->pod_affinity.required = read_side(affinity["podAffinity"], 1);
    pod_->pod_affinity.forbidden = read_side(affinity["podAntiAffinity"], -1);
  }

  void read_spread(const Value& list) {
    pod_->spread = as_list_of(list, [&](const Value& each) { return read_constraint(each); });
  }

 private:
  // Returns the required terms, and adds the preferred ones with their weights times `sign`.
  std::vector<PodAffinityTerm> read_side(const Value& side, int sign) {
    side.allow_only({kRequiredTerms, kPreferredTerms});
    std::vector<PodAffinityTerm>& preferred = pod_->pod_affinity.preferred;
    for (const Value& each : side[kPreferredTerms].list()) {
      each.allow_only({"weight", "podAffinityTerm"});
      preferred.push_back(read_term(each.require("podAffinityTerm"), false));
      preferred.back().weight = sign * as_integer(each.require("weight"), 1, 100);
    }
    return as_list_of(side[kRequiredTerms],
                      [&](const Value& each) { return read_term(each, true); });
  }

  SpreadConstraint read_constraint(const Value& value) {
    const auto honours = [](const Value& policy) { return as_choice(policy, kHonours); };
    value.allow_only({"maxSkew", "topologyKey", "whenUnsatisfiable", "labelSelector", "minDomains",
                      "nodeAffinityPolicy", "nodeTaintsPolicy", "matchLabelKeys"});
    SpreadConstraint constraint{.topology_key = as_name(value.require("topologyKey")),
                                .max_skew = as_integer(value.require("maxSkew"), 1),
                                .hard = as_choice(value.require("whenUnsatisfiable"), kIsHard)};
    constraint.pods = selector_of(value, constraint.hard);
    read_if_given(value, "minDomains", constraint.min_domains, integer_in(1));
    read_if_given(value, "nodeAffinityPolicy", constraint.honours_affinity, honours);
    read_if_given(value, "nodeTaintsPolicy", constraint.honours_taints, honours);
    return constraint;
  }

  PodAffinityTerm read_term(const Value& value, bool is_hard) {
    value.allow_only({"labelSelector", "namespaces", "namespaceSelector", "topologyKey",
                      "matchLabelKeys", "mismatchLabelKeys"});
    return {selector_of(value, is_hard), as_list_of(value["namespaces"], as_text),
            as_label_selector(value["namespaceSelector"]), as_name(value.require("topologyKey"))};
  }

  LabelSelector selector_of(const Value& term, bool is_hard) {
    LabelSelector selector = as_label_selector(term["labelSelector"]);
    narrow(selector, term["matchLabelKeys"], Requirement::Operator::kIn, is_hard);
    narrow(selector, term["mismatchLabelKeys"], Requirement::Operator::kNotIn, is_hard);
    return selector;
  }

  // Kubernetes skips a key that the pod lacks, but a controller may yet add it to a template.
  void narrow(LabelSelector& selector, const Value& keys, Requirement::Operator op, bool is_hard) {
    for (const std::string& key : as_names(keys)) {
      // A manifest has one revision, which all of its pods share.
      const bool is_revision = op == Requirement::Operator::kIn &&
                               (key == "pod-template-hash" || key == "controller-revision-hash");
      if (const auto own = pod_->labels.find(key); own != pod_->labels.end()) {
        const Requirement added{key, op, {own->second}};
        if (std::ranges::count(selector.requirements, added) == 0)
          selector.requirements.insert(selector.requirements.begin(), added);
      } else if (!has_all_labels_ && !is_revision) {
        const std::string what = keys.key + " with a label that the template lacks";
        notes_->warn(keys.origin, what + " is not modelled");
        if (is_hard) pod_->unmodelled.push_back(what);
      }
    }
  }

  PodTemplate* pod_;
  bool has_all_labels_;
  Notes* notes_;
};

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

void read_inter_pod_constraints(const Value& spec, bool has_all_labels, PodTemplate& pod,
                                Notes& notes) {
  TermReader reader(pod, has_all_labels, notes);
  reader.read_affinity(spec["affinity"]);
  reader.read_spread(spec["topologySpreadConstraints"]);
}

PodAffinity read_pod_affinity(const Value& affinity, Notes& notes) {
  PodTemplate pod;
  TermReader(pod, false, notes).read_affinity(affinity);
  return pod.pod_affinity;
}

std::vector<SpreadConstraint> read_spread(const Value& list, Notes& notes) {
  PodTemplate pod;
  TermReader(pod, false, notes).read_spread(list);
  return pod.spread;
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
