#include "frameworks/dask/framework.hpp"

#include "frameworks/dask/reader.hpp"
#include "import/dumps/objects.hpp"
#include "import/redaction/field_scopes.hpp"

namespace muster {
namespace {

constexpr std::string_view kDaskClusterLabel = "dask.org/cluster-name";

// Dask's operator runs its scheduler and workers as Deployments.
bool is_dask_pod(const Value& pod) {
  return has_service_owner(pod) && pod["metadata"]["labels"].find(kDaskClusterLabel) != nullptr;
}

FieldRules dask_field_rules() {
  FieldRules rules;
  rules.redaction.in_fields = {{&scopes::kFields, "cluster job scheduler worker"}};
  rules.copying = {.searched = "cluster job scheduler worker"};
  return rules;
}

FrameworkFormats dask_input_rules() {
  return {.job_kinds = {{.group = "kubernetes.dask.org",
                         .kind = "DaskCluster",
                         .read = read_dask,
                         .is_cluster = true},
                        {"kubernetes.dask.org", "DaskJob", read_dask}},
          .job_title = "DaskJob"};
}

PodRecognitionRules dask_pod_rules() {
  return {.job_object_label = kDaskClusterLabel, .is_job_pod = is_dask_pod};
}

}  // namespace

const Framework& dask_framework() {
  static const Framework framework(dask_input_rules(), dask_field_rules(), dask_pod_rules(),
                                   JobStatusRules{}, InitRules{});
  return framework;
}

}  // namespace muster
