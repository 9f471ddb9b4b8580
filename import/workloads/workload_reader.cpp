#include "import/workloads/workload_reader.hpp"

#include <algorithm>

#include "document/scalars.hpp"
#include "import/history/sources.hpp"
#include "import/objects/kinds.hpp"
#include "import/scenario/edit_reader.hpp"
#include "import/scenario/timing_reader.hpp"
#include "import/traces/trace_reader.hpp"
#include "import/workloads/framework_lookup.hpp"
#include "import/workloads/kinds.hpp"
#include "models/job/workflow.hpp"

namespace muster {
namespace {

Workloads read_replay(const Value& trace, const Workload& base, WorkloadContext& context);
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

// Reads an entry that must describe exactly one job. `what` is a message's word for it.
Workload read_one_job(const Value& entry, const std::string& what, std::vector<std::string> keys,
                      Workload base, WorkloadContext& context) {
  for (const char* kind : {"trace", "workflow"}) {
    if (const Value* nested = entry.find(kind))
      nested->refuse("but a " + what + " is one job", "use another kind");
  }
  // Something else says when the job runs, and not a schedule in its manifest.
  base.arrivals.is_given = true;
  Workloads read = read_entry(entry, std::move(keys), std::move(base), context);
  if (read.empty())
    throw InputError(entry.origin, "this " + what + " has no pods", "give it a job that has some");
  if (read.size() != 1) {
    throw InputError(entry.origin, "this " + what + " gives several jobs",
                     "name a file that holds one");
  }
  return std::move(read.front());
}

Workloads read_replay(const Value& trace, const Workload& base, WorkloadContext& context) {
  if (trace.find("sources") != nullptr) {
    Workloads siblings;
    for (const Value& entry : trace["siblings"].list()) {
      Workload& sibling = siblings.emplace_back(read_one_job(entry, "sibling", {}, {}, context));
      hand_down_to_pods(sibling);
    }
    return read_joined_history(trace, siblings, base, context);
  }
  if (const LogFormat* format = find_log_format(trace["format"].text))
    return format->read(trace, base, context);
  return read_trace(trace, context.on_read(), context.notes()).workloads(base);
}

Workloads read_workflow(const Value& workflow, const Workload& base, WorkloadContext& context) {
  workflow.allow_only({"tasks"});
  if (base.arrivals.starting_deadline) {
    throw InputError(base.origin, "a workflow takes no concurrencyPolicy",
                     "use maxConcurrent, which holds runs back");
  }
  Workloads tasks;
  std::vector<GraphTask> links;
  for (const Value& task : workflow.require("tasks").list()) {
    tasks.push_back(read_one_job(task, "task", {"after"}, task_defaults(base), context));
    links.push_back({as_name(task["name"]), task.origin, as_names(task["after"])});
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
  for (Workload& workload : workloads) {
    hand_down_to_pods(workload);
    if (workload.arrivals.starting_deadline && !workload.policy.max_concurrent)
      workload.policy.max_concurrent = 1;
  }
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
  WorkloadContext context(document, objects, epoch, on_read, scenario);
  for (const Value& entry : document["workloads"].list()) {
    context.read_job(as_text(entry["name"]), entry, [&] {
      for (Workload& workload : read_workload(entry, context))
        scenario.workloads.push_back(std::move(workload));
    });
  }
  ObjectReading reading{&scenario};
  for (const Value& object : context.created()) read_by_kind(object, reading);
  return context.close();
}

}  // namespace muster
