#include "import/workloads/workflow_objects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "base/maps.hpp"
#include "base/text.hpp"
#include "import/objects/left_out.hpp"
#include "import/workloads/framework_lookup.hpp"
#include "import/workloads/job_objects.hpp"

namespace muster {
namespace {

// A task's name is the workflow's and its own, and so can be that of another workflow's task.
void keep_task_names_apart(Workloads& tasks, std::set<std::string>& taken) {
  for (Workload& task : tasks) {
    const std::string stem = task.name;
    for (int copy = 2; !taken.insert(task.name).second; ++copy)
      task.name = fmt::format("{}-{}", stem, copy);
  }
}

// Manifests with a generateName can share it.
std::string free_workflow_name(const Value& object, std::set<std::string>& taken) {
  // The name can be left to the command that submits it.
  const bool has_name = !object["metadata"].only({"name", "generateName"}).items.empty();
  std::string own = has_name ? job_name_of(object) : "workflow";
  if (taken.insert(own).second) return own;
  const std::string stem = name_of_object(object).name_space + "/" + own;
  std::string name = stem;
  for (int copy = 2; !taken.insert(name).second; ++copy) name = fmt::format("{}-{}", stem, copy);
  return name;
}

}  // namespace

Workloads read_workflow_object(const Value& object, Workload base, WorkloadContext& context) {
  const ObjectName name = name_of_object(object);
  if (base.name_space == "default") base.name_space = name.name_space;
  const Notes::Subject subject(context.notes(), base.name_space + "/" + base.name);
  return find_workflow_kind(name)->read(object, base, context);
}

void add_workflow_objects(std::span<const Value* const> workflows, std::span<const Value> objects,
                          const Dump& dump, Millis epoch, const ReadObserver& on_read,
                          Scenario& scenario) {
  if (workflows.empty()) return;
  Value settings{.kind = Value::Kind::kMap};
  if (scenario.horizon) settings.items.push_back(Value::scalar({}, "horizon", ""));
  WorkloadContext context(settings, objects, epoch, on_read, scenario);
  std::set<std::tuple<std::string, std::string, std::string>> owners;
  for (const Dump::Pod& pod : dump.pods)
    owners.emplace(pod.owner_kind, pod.spec.name_space, pod.owner_name);
  std::set<std::string> names;
  for (const Workload& each : scenario.workloads) {
    names.insert(each.name);
    if (each.task) names.insert(each.task->workflow);
  }
  for (const Value* object : workflows) {
    const ObjectName id = name_of_object(*object);
    const WorkflowKind& kind = *find_workflow_kind(id);
    Workload base{
        .name = id.name.empty() ? id.kind : id.name, .origin = object->origin, .unlisted = true};
    scenario.notes.forget_misspelt_keys();
    Workloads tasks;
    try {
      const bool is_reviewed = is_under_review(*object, scenario.read_for);
      if ((is_reviewed || !owners.contains({id.kind, id.name_space, id.name})) &&
          (kind.has_ended == nullptr || !kind.has_ended((*object)["status"]))) {
        base.name = free_workflow_name(*object, names);
        if (is_reviewed) require_api_group(*object);
        tasks = read_workflow_object(*object, base, context);
      }
    } catch (const InputError& error) {
      if (!kind.is_template || scenario.read_for == ReadFor::kCheck) {
        leave_out_object(base.name, *object, error, scenario);
      } else {
        scenario.notes.warn({}, in_quotes(base.name) + " is left out: " + error.what());
      }
    }
    if (tasks.empty()) ++scenario.skipped[id.kind];
    keep_task_names_apart(tasks, names);
    for (Workload& task : tasks)
      hand_down_to_pods(scenario.workloads.emplace_back(std::move(task)));
  }
}

}  // namespace muster
