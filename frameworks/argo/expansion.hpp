#pragma once

#include <set>
#include <string>
#include <vector>

#include "frameworks/argo/catalog.hpp"
#include "frameworks/argo/step_graph.hpp"

namespace muster::argo {

// A step whose pods cannot be worked out.
struct UnreadStep {
  std::string name;
  Origin origin;
  // As a clause.
  std::string why;
};

// The pods to which a template leads.
struct Expansion {
  StepGraph graph;
  std::vector<UnreadStep> unread;
  // The workflow's own templates that were called.
  std::set<std::string> called;
  // Sentences about what bears only on timing.
  std::set<std::string> assumptions;
};

// A workflow that is ready to be expanded.
struct WorkflowSource {
  const Catalog& catalog;
  const Value& object;
  // With its workflowTemplateRef and the controller's workflowDefaults merged in.
  Value spec;
  Variables globals;
  // Set if the inputs lack the template that its workflowTemplateRef names: a clause that says so.
  std::string fault;
  // The templates that have been called so far, against limits::kWorkflowSteps.
  int calls = 0;

  // `own` is the object's spec, or a CronWorkflow's workflowSpec.
  [[nodiscard]] static WorkflowSource of(const Value& object, const Value& own,
                                         const Catalog& catalog, const std::string& name,
                                         const std::string& name_space);
};

// From the entrypoint to the exit handlers. Both throw InputError.
[[nodiscard]] Expansion expand_workflow(WorkflowSource& source);
// One template by itself, whose name begins those of its steps.
[[nodiscard]] Expansion expand_template(WorkflowSource& source, const Value& name);

}  // namespace muster::argo
