#include "import/workloads/workload_reader.hpp"

#include <algorithm>
#include <array>

#include "document/scalars.hpp"
#include "frameworks/spark/history/replay_reader.hpp"
#include "import/scenario/edit_reader.hpp"
#include "import/scenario/timing_reader.hpp"
#include "import/traces/trace_reader.hpp"
#include "import/workloads/kinds.hpp"
#include "models/job/workflow.hpp"

namespace muster {
namespace {

Workloads read_replay(const Value& trace, const Workload& base, WorkloadContext& context) {
  if (trace["format"].text == kSparkEventsFormat)
    return read_spark_events(trace, base, context.notes());
  return read_trace(trace, context.notes()).workloads(base);
}

Workloads read_workflow(const Value& workflow, const Workload& base, WorkloadContext& context);

constexpr auto kKinds = std::to_array<std::pair<std::string_view, decltype(&read_gang)>>({
    {"batch", read_batch},
    {"flyte", read_flyte},
    {"gang", read_gang},
    {"manifest", read_manifest},
    {"spark", read_spark},
    {"trace", read_replay},
    {"tron", read_tron},
    {"workflow", read_workflow},
});

// Reads what entries of `workloads` and tasks of a workflow have in common, over `base`.
Workloads read_entry(const Value& value, std::vector<std::string> keys, Workload base,
                     WorkloadContext& context) {
  append_to(keys, keys_of(kKinds));
  append_to(keys, {"name", "namespace", "labels", "annotations", "priorityClassName"});
  value.allow_only(with_policy_keys(keys));
  base.name = as_name(value.require("name"));
  base.origin = value.origin;
  merge_into(base.labels, as_labels(value["labels"]));
  merge_into(base.annotations, as_labels(value["annotations"]));
  base.policy.override_with(read_policy(value));
  read_if_given(value, "namespace", base.name_space, as_name);
  const Value& kind = value.one_of(keys_of(kKinds));
  const auto read =
      std::ranges::find(kKinds, kind.key, &decltype(kKinds)::value_type::first)->second;
  return read(kind, base, context);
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
    Workloads read = read_entry(task, {"after"}, task_defaults(base), context);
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
  const auto* listed = std::get_if<Submissions>(&workloads.front().arrivals.pattern);
  if (listed != nullptr && workloads.front().arrivals.count > std::ssize(*listed)) {
    context.notes().warn(value["count"].origin,
                         "count only caps the arrivals, and there are fewer");
  }
  return workloads;
}

}  // namespace

std::set<const Value*> read_workloads(const Value& document, std::span<const Value> objects,
                                      Millis epoch, Scenario& scenario) {
  WorkloadContext context(document, objects, epoch, scenario.notes);
  for (const Value& entry : document["workloads"].list()) {
    for (Workload& workload : read_workload(entry, context))
      scenario.workloads.push_back(std::move(workload));
  }
  return context.close();
}

}  // namespace muster
