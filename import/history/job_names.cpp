#include "import/history/job_names.hpp"

#include <algorithm>
#include <cctype>

#include "document/yaml_node_value.hpp"
#include "import/workloads/framework_lookup.hpp"
#include "import/workloads/job_objects.hpp"

namespace muster {
namespace {

// A name that begins with a generated part this long begins with an execution's ID.
constexpr std::size_t kShortestExecutionId = 16;

// A counter, a date, a hash, or one of the API server's suffixes, which have no vowels.
bool is_generated(std::string_view part) {
  const auto is_of = [&](std::string_view letters) {
    return part.find_first_not_of(letters) == std::string_view::npos;
  };
  const auto digits = std::ranges::count_if(part, [](unsigned char c) { return std::isdigit(c); });
  return is_of("0123456789") || (part.size() >= 5 && is_of("bcdfghjklmnpqrstvwxz2456789")) ||
         (part.size() >= 4 && digits > 0 && is_of("0123456789abcdef")) ||
         (part.size() >= 8 && digits >= 4);
}

std::string framework_label_of(const PodRecord& record,
                               std::string_view PodRecognitionRules::* label) {
  for (const Framework* framework : frameworks()) {
    const std::string_view key = framework->pods.*label;
    if (std::string value = key.empty() ? "" : tag_of(record, {key}); !value.empty()) return value;
  }
  return "";
}

// Workflow engines label their pods with the workflow, and Airflow with the task too.
std::string workflow_task_of(const PodRecord& pod) {
  const std::string workflow = tag_of(pod, {"workflows.argoproj.io/workflow-template", "dag_id"});
  const std::string task = tag_of(pod, {"task_id"});
  return workflow.empty() || task.empty() ? workflow : workflow + "-" + task;
}

}  // namespace

std::string job_object_of(const PodRecord& pod) {
  std::string name = framework_label_of(pod, &PodRecognitionRules::job_object_label);
  if (!name.empty() || pod.owner_kind.empty()) return name;
  YamlNode owner = YamlNode::map("kind", YamlNode::text(pod.owner_kind));
  owner.add("name", YamlNode::text(pod.owner_name));
  for (const Framework* framework : frameworks()) {
    if (name.empty() && framework->pods.job_behind_owner != nullptr)
      name = framework->pods.job_behind_owner(value_of(owner, pod.origin));
  }
  return name.empty() && is_job_object({.kind = pod.owner_kind}) ? pod.owner_name : name;
}

std::string application_id_of(const PodRecord& pod) {
  return framework_label_of(pod, &PodRecognitionRules::application_id_label);
}

std::string stated_recurring_name(const PodRecord& record) {
  if (find_schedule_kind({.kind = record.owner_kind}) != nullptr) return record.owner_name;
  return framework_label_of(record, &PodRecognitionRules::recurring_name_label);
}

std::string recurring_name_of(const PodRecord& record) {
  std::string name = stated_recurring_name(record);
  const std::string object = job_object_of(record);
  // The job objects of one workflow have names that tell more than its labels do.
  if (name.empty() && object.empty() && !record.is_job_object) name = workflow_task_of(record);
  if (name.empty()) name = without_generated_parts(object.empty() ? record.name : object);
  return name.empty() ? record.name_space : name;
}

std::string without_generated_parts(std::string name) {
  const std::size_t suffix = name.rfind('-');
  if (suffix != std::string::npos && is_driver_role(name.substr(suffix + 1))) name.erase(suffix);
  while (!name.empty()) {
    const std::size_t dash = name.rfind('-');
    if (!is_generated(std::string_view(name).substr(dash + 1))) break;
    name.erase(dash == std::string::npos ? 0 : dash);
  }
  const std::size_t prefix = name.find('-');
  if (prefix != std::string::npos && prefix >= kShortestExecutionId &&
      is_generated(std::string_view(name).substr(0, prefix)))
    name.erase(0, prefix + 1);
  return name;
}

}  // namespace muster
