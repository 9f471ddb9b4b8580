#include "import/workloads/workload_reader.hpp"

#include <algorithm>

#include "document/scalars.hpp"
#include "import/objects/kinds.hpp"
#include "import/scenario/edit_reader.hpp"
#include "import/scenario/timing_reader.hpp"
#include "import/traces/trace_reader.hpp"
#include "import/workloads/framework_lookup.hpp"
#include "import/workloads/kinds.hpp"
#include "models/job/workflow.hpp"

namespace muster {
namespace {

Workloads read_replay(const Value& trace, const Workload& base, WorkloadContext& context) {
  if (const LogFormat* format = find_log_format(trace["format"].text))
    return format->read(trace, base, context);
  return read_trace(trace, context.on_read(), context.notes()).workloads(base);
}

Workloads read_workflow(const Value& workflow, const Workload& base, WorkloadContext& context);

// Sorted by key, as messages list them.
std::vector<WorkloadKind> workload_kinds() {
  std::vector<WorkloadKind> kinds = {{"batch", read_batch},
                                     {"gang", read_gang},
                                     {"manifest", read_manifest},
                                     {"trace", read_replay},
                                     {"workflow", read_workflow}};
  for (const Framework* framework : frameworks())
    append_to(kinds, framework->inputs.workload_kinds);
  std::ranges::sort(kinds, {}, &WorkloadKind::key);
  return kinds;
}

// Reads what entries of `workloads` and tasks of a workflow have in common, over `base`.
Workloads read_entry(const Value& value, std::vector<std::string> keys, Workload base,
                     WorkloadContext& context) {
  static const std::vector<WorkloadKind> kinds = workload_kinds();
  std::vector<std::string> kind_keys;
  kind_keys.reserve(kinds.size());
  for (const WorkloadKind& each : kinds) kind_keys.emplace_back(each.key);
  append_to(keys, kind_keys);
  append_to(keys, {"name", "namespace", "labels", "annotations", "priorityClassName"});
  value.allow_only(with_policy_keys(keys));
  base.name = as_name(value.require("name"));
  base.origin = value.origin;
  merge_into(base.labels, as_labels(value["labels"]));
  merge_into(base.annotations, as_labels(value["annotations"]));
  base.policy.override_with(read_policy(value));
  read_if_given(value, "namespace", base.name_space, as_name);
  const Value& kind = value.one_of(kind_keys);
  return std::ranges::find(kinds, kind.key, &WorkloadKind::key)->read(kind, base, context);
}

Workloads read_workflow(const Value& workflow, const Workload& base, WorkloadContext& context) {
  workflow.allow_only({"tasks"});
  Workloads tasks;
  std::vector<GraphTask> links;
  for (const Value& task : workflow.require("tasks").list()) {
    for (const char* kind : {"trace", "workflow"}) {
      if (const Value* nested = task.find(kind))
        nested->refuse("but a task is one job", "use another kind");
    }
    Workload defaults = task_defaults(base);
    // The workflow says when a task runs.
    defaults.arrivals.is_given = true;
    Workloads read = read_entry(task, {"after"}, std::move(defaults), context);
    if (read.empty())
      throw InputError(task.origin, "this task has no pods", "give it a job that has some");
    if (read.size() != 1)
      throw InputError(task.origin, "this task gives several jobs", "name a file that holds one");
    links.push_back({as_name(task["name"]), task.origin, as_names(task["after"])});
    tasks.push_back(std::move(read.front()));
  }
  if (tasks.empty()) workflow["tasks"].refuse("with no tasks", "add one");
  return link_workflow(base, std::move(tasks), links);
}

Workloads read_workload(const Value& value, WorkloadContext& context) {
  if (const Value* arrivals = value.find("arrivals");
      arrivals != nullptr && value.find("trace") != nullptr)
    arrivals->refuse("but a trace has its own", "remove it");
  Workloads workloads = read_entry(value, {"arrivals", "start", "count"},
                                   {.arrivals = read_arrivals(value, context.epoch())}, context);
  for (Workload& workload : workloads) hand_down_to_pods(workload);
  if (workloads.empty()) return workloads;
  const auto* listed = std::get_if<Submissions>(&workloads.front().arrivals.pattern);
  if (listed != nullptr && workloads.front().arrivals.count > std::ssize(*listed)) {
    context.notes().warn(value["count"].origin,
                         "count only caps the arrivals, and there are fewer");
  }
  return workloads;
}

}  // namespace

std::set<const Value*> read_workloads(const Value& document, std::span<const Value> objects,
                                      Millis epoch, const ReadObserver& on_read,
                                      Scenario& scenario) {
  WorkloadContext context(document, objects, epoch, on_read, scenario.notes);
  for (const Value& entry : document["workloads"].list()) {
    for (Workload& workload : read_workload(entry, context))
      scenario.workloads.push_back(std::move(workload));
  }
  ObjectReading reading{&scenario};
  for (const Value& object : context.created()) read_by_kind(object, reading);
  return context.close();
}

}  // namespace muster
