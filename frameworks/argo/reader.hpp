#pragma once

#include "import/workloads/framework.hpp"

namespace muster::argo {

// A Workflow or a CronWorkflow.
[[nodiscard]] Workloads read_workflow(const Value& object, const Workload& base,
                                      WorkloadContext& context);
// A WorkflowTemplate or a ClusterWorkflowTemplate.
[[nodiscard]] Workloads read_library(const Value& object, const Workload& base,
                                     WorkloadContext& context);

}  // namespace muster::argo
