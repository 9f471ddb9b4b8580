// The fields of Kubernetes' own types. misspelt_keys.cpp sets manifests against them.

#include "import/objects/known_fields.hpp"

namespace muster {
namespace {

KnownFields closed_map(std::string_view keys, std::string_view fields,
                       std::vector<KnownFields> parts = {}) {
  return {.keys = keys, .scheduling = fields, .parts = std::move(parts), .is_closed = true};
}

KnownFields metadata_fields() {
  return {"metadata", "labels annotations namespace", "name generateName generation"};
}

KnownFields label_selector_fields(std::string_view keys) {
  return closed_map(keys, "matchLabels", {closed_map("matchExpressions", "key operator values")});
}

KnownFields affinity_terms() {
  constexpr std::string_view kRequired = "requiredDuringSchedulingIgnoredDuringExecution";
  constexpr std::string_view kPreferred = "preferredDuringSchedulingIgnoredDuringExecution";
  const auto node_term = [](std::string_view keys) {
    return closed_map(keys, "",
                      {closed_map("matchExpressions matchFields", "key operator values")});
  };
  const auto pod_term = [](std::string_view keys) {
    return closed_map(keys, "namespaces topologyKey matchLabelKeys mismatchLabelKeys",
                      {label_selector_fields("labelSelector namespaceSelector")});
  };
  return closed_map("affinity", "",
                    {closed_map("nodeAffinity", "",
                                {closed_map(kRequired, "", {node_term("nodeSelectorTerms")}),
                                 closed_map(kPreferred, "weight", {node_term("preference")})}),
                     closed_map("podAffinity podAntiAffinity", "",
                                {pod_term(kRequired), closed_map(kPreferred, "weight",
                                                                 {pod_term("podAffinityTerm")})})});
}

KnownFields container_fields() {
  return {"containers initContainers",
          "restartPolicy",
          "name args image command env restartPolicyRules resizePolicy volumeMounts volumeDevices",
          {resources_fields(), {"ports", "hostPort hostIP containerPort protocol", "name"}}};
}

KnownFields whole_pod_spec() {
  return {"spec",
          "activeDeadlineSeconds hostNetwork nodeName nodeSelector overhead preemptionPolicy "
          "priority priorityClassName resourceClaims restartPolicy runtimeClassName schedulerName "
          "schedulingGates schedulingGroup terminationGracePeriodSeconds workloadRef",
          "ephemeralContainers hostAliases hostIPC hostPID hostUsers hostname os readinessGates "
          "resources",
          {container_fields(),
           affinity_terms(),
           closed_map("tolerations", "key operator value effect tolerationSeconds"),
           closed_map("topologySpreadConstraints",
                      "maxSkew topologyKey whenUnsatisfiable minDomains matchLabelKeys "
                      "nodeAffinityPolicy nodeTaintsPolicy",
                      {label_selector_fields("labelSelector")}),
           {"volumes", "persistentVolumeClaim ephemeral", "name"}},
          {{"taint taints", "did you mean \"tolerations\"?"},
           {"selector nodeLabels", "did you mean \"nodeSelector\"?"},
           {"resource", "rename it to resources, and move it to a container"}}};
}

}  // namespace

KnownFields left_to_read_pod(KnownFields fields) {
  fields.is_read_as_pod = [](const Value&) { return true; };
  return fields;
}

KnownFields object_fields(KnownFields spec) {
  spec.keys = "spec";
  return {.others = "apiVersion kind status", .parts = {std::move(spec), metadata_fields()}};
}

KnownFields pod_template_fields(std::string_view keys) {
  KnownFields fields = object_fields(whole_pod_spec());
  fields.keys = keys;
  // read_pod takes a template with neither part for a bare spec, which Kubernetes does not.
  fields.is_read_as_pod = [](const Value& value) {
    return !value.is_map() || value.find("spec") != nullptr || value.find("metadata") != nullptr;
  };
  return fields;
}

KnownFields pod_spec_fields() { return left_to_read_pod(whole_pod_spec()); }

KnownFields affinity_fields() { return left_to_read_pod(affinity_terms()); }

KnownFields resources_fields() {
  return closed_map("resources", "claims",
                    {{.keys = "requests limits",
                      .scheduling = "cpu memory ephemeral-storage",
                      .foreign = {{"gpu gpus", "name the device in full, as in nvidia.com/gpu"},
                                  {"mem", "did you mean \"memory\"?"}}}});
}

}  // namespace muster
