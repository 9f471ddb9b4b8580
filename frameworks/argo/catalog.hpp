#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>

#include "document/value.hpp"

namespace muster::argo {

inline constexpr std::string_view kGroup = "argoproj.io";
inline constexpr std::string_view kWorkflow = "Workflow";
inline constexpr std::string_view kCronWorkflow = "CronWorkflow";
inline constexpr std::string_view kTemplate = "WorkflowTemplate";
inline constexpr std::string_view kClusterTemplate = "ClusterWorkflowTemplate";

// The settings in the controller's ConfigMap that shape pods: `executor`, `mainContainer` and
// `workflowDefaults`. A null if `object` is not that ConfigMap.
[[nodiscard]] Value controller_settings_in(const Value& object);

// The clause that says that the inputs lack what a templateRef or a workflowTemplateRef names.
[[nodiscard]] std::string absence_of(const Value& reference);

// What a workflow can draw on among the inputs, which must outlive this.
class Catalog {
 public:
  explicit Catalog(std::span<const Value> objects);

  // See controller_settings_in.
  [[nodiscard]] const Value& controller() const { return controller_; }
  // The WorkflowTemplate or ClusterWorkflowTemplate that a reference in `from` names, or null.
  [[nodiscard]] const Value* find(const Value& reference, const Value& from) const;

  // Whether another input uses `library`, or its template `name`. The Workflows of a dump do not
  // count, as most are not read.
  [[nodiscard]] bool is_used(const Value& library) const { return used_.contains(&library); }
  [[nodiscard]] bool is_used(const Value& library, const std::string& name) const;

 private:
  void add_uses(const Value& part, const Value& object);

  Value controller_;
  // By kind and name.
  std::multimap<std::pair<std::string, std::string>, const Value*> libraries_;
  std::map<const Value*, std::set<std::string>> used_;
};

}  // namespace muster::argo
