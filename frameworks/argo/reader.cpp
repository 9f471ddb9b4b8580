#include "frameworks/argo/reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"
#include "document/scalars.hpp"
#include "frameworks/argo/expansion.hpp"
#include "frameworks/argo/known_fields.hpp"
#include "frameworks/argo/merge.hpp"
#include "import/objects/object.hpp"
#include "import/objects/pod_reader.hpp"
#include "import/workloads/fields.hpp"
#include "import/workloads/schedules.hpp"
#include "models/job/batch.hpp"
#include "models/job/workflow.hpp"

namespace muster::argo {
namespace {

Catalog read_catalog(const Value& /*setting*/, WorkloadContext& context) {
  return Catalog(context.objects());
}

WorkflowSource source_of(const Value& object, const Value& own, const Workload& base,
                         WorkloadContext& context) {
  const Catalog& catalog = context.platform(kGroup, read_catalog);
  find_misspelt_keys(object, argo_fields(object["kind"].text == kCronWorkflow), context.notes());
  if (const Value* misplaced = own.find("priorityClassName"))
    misplaced->refuse("but a workflow has no such field", "write podPriorityClassName");
  // A name that muster has qualified is no label value.
  return WorkflowSource::of(object, own, catalog, base.name.substr(base.name.rfind('/') + 1),
                            base.name_space);
}

// A deleted pod is an error to Argo, and the default policy retries only failures.
void read_retry_strategy(const Value& strategy, BuiltJob& build) {
  if (!strategy.is_map()) return;
  const Variables none;
  build.policy.retries =
      std::min(none.integer(strategy["limit"], 0).value_or(limits::kRetries), limits::kRetries);
  const Value& backoff = strategy["backoff"];
  if (const Value& delay = backoff["duration"]; delay.is_scalar() && !is_unknown(delay.text))
    build.policy.retry_delay = parse_number(delay.text) ? as_seconds(delay) : as_duration(delay);
  if (none.integer(backoff["factor"], 0).value_or(1) > 1)
    build.job_template.retry.growth = RetryRule::Growth::kDoubling;
  std::string policy = as_text(strategy["retryPolicy"]);
  if (policy.empty()) policy = strategy.find("expression") != nullptr ? "Always" : "OnFailure";
  const auto retried_under = [&](std::string_view name) {
    return policy == "Always" || policy == name ? LossAction::kFailAttempt : LossAction::kFailJob;
  };
  build.job_template.roles.front().on_loss = {.if_deleted = retried_under("OnError"),
                                              .if_failed = retried_under("OnFailure")};
}

Workload workload_of(const Step& step, Workload base, WorkloadContext& context) {
  const Value& manifest = step.manifest.value;
  base.origin = step.origin;
  base.name += "-" + step.name;
  if (manifest.find("kind") != nullptr) {
    if (const std::string& own = manifest["metadata"]["namespace"].text; !own.empty())
      base.name_space = own;
    if (manifest["kind"].text != "Pod") {
      Workloads jobs = read_manifest(manifest, base, context);
      if (jobs.empty()) throw InputError(step.origin, "the job has no pods", "give it some");
      return std::move(jobs.front());
    }
  }
  Notes& notes = context.notes();
  Role role =
      Role::of("step", 1, read_traced_pod(manifest, "template " + step.template_name, notes));
  BuiltJob build{.job_template =
                     batch_template(std::move(role), {.count = step.count}, step.parallelism)};
  read_retry_strategy(step.retry_strategy, build);
  Workload workload = with_build(std::move(base), std::move(build), notes);
  append_to(workload.unmodelled, step.manifest.unknown);
  for (const auto& [origin, what] : step.manifest.unknown)
    notes.warn_of_finding(origin, what + " is not modelled, so the pod goes without it");
  return workload;
}

void leave_out(const std::string& name, const Value& object, const Origin& origin,
               const std::string& why, WorkloadContext& context) {
  context.notes().warn_of_finding(origin, in_quotes(name) + " is left out: " + why);
  context.leave_out(name, object, why);
}

void leave_out_unread(const Expansion& expansion, const Value& object, const Workload& base,
                      WorkloadContext& context) {
  for (const UnreadStep& step : expansion.unread)
    leave_out(base.name + "-" + step.name, object, step.origin, step.why, context);
}

// A CronWorkflow's schedules, each as a CronJob would state it.
std::vector<Value> cron_jobs_of(const Value& object) {
  const Value& own = object["spec"];
  Value spec = own.only({"concurrencyPolicy", "suspend"});
  put(spec, "timeZone", own["timezone"]);
  // Argo makes up for a missed run only within a stated deadline.
  put(spec, "startingDeadlineSeconds", Value::scalar(own.origin, "", "0"));
  put(spec, "startingDeadlineSeconds", own["startingDeadlineSeconds"]);
  std::vector<Value> schedules;
  for (const Value* each :
       one_or_more(own.find("schedule") != nullptr ? own["schedule"] : own.require("schedules"))) {
    put(spec, "schedule", *each);
    put(schedules.emplace_back(object.only({"metadata"})), "spec", spec);
  }
  if (schedules.empty()) own["schedules"].refuse("with no schedule in it", "add one");
  return schedules;
}

// The workflow once for each of its schedules, or else once.
Workloads runs_of(const Value& object, const Workload& base, WorkloadContext& context) {
  if (object["kind"].text != kCronWorkflow || base.arrivals.is_given) return {base};
  const std::vector<Value> schedules = cron_jobs_of(object);
  Notes& notes = context.notes();
  if (object["spec"].find("when") != nullptr || object["spec"].find("stopStrategy") != nullptr)
    notes.assume("A CronWorkflow starts at every time that is due, whatever its conditions.");
  Workloads runs;
  for (const Value& schedule : schedules) {
    Workload& run = runs.emplace_back(base);
    follow_schedule(schedule, {}, {context.epoch(), context.has_horizon()}, run, notes);
    if (!context.has_horizon() && !base.arrivals.count) break;
    if (runs.size() == 1) continue;
    run.name += fmt::format("-{}", runs.size());
    notes.assume("Each schedule of a CronWorkflow is a workflow with its own concurrencyPolicy.");
  }
  return runs;
}

void state_executor(const Catalog& catalog, Notes& notes) {
  if (catalog.controller().is_map()) return;
  notes.assume_of_pods(
      "Argo's init and wait containers request nothing, and it has no workflowDefaults (the "
      "ConfigMap workflow-controller-configmap).");
}

Workloads tasks_of(const Expansion& expansion, const WorkflowSource& source, Workload base,
                   WorkloadContext& context) {
  leave_out_unread(expansion, source.object, base, context);
  const std::vector<Step>& steps = expansion.graph.steps();
  Notes& notes = context.notes();
  if (steps.empty() && expansion.unread.empty())
    notes.warn(source.object.origin, in_quotes(base.name) + " creates no pods");
  if (steps.empty()) return {};
  state_executor(source.catalog, notes);
  for (const std::string& sentence : expansion.assumptions) notes.assume(sentence);
  if (suspension_in(source.spec)) notes.assume("A suspended Argo workflow is resumed at once.");
  if (const auto seconds = source.globals.integer(source.spec["activeDeadlineSeconds"], 0);
      seconds && !base.policy.timeout)
    base.policy.timeout = std::min(*seconds * kSecond, kLongestDuration);
  Workloads tasks;
  std::vector<GraphTask> links;
  for (const Step& step : steps) {
    tasks.push_back(workload_of(step, task_defaults(base), context));
    GraphTask& link = links.emplace_back(GraphTask{step.name, step.origin});
    for (const std::size_t earlier : step.after) link.after.push_back(steps[earlier].name);
  }
  Workloads linked;
  for (const Workload& run : runs_of(source.object, base, context))
    append_to(linked, link_workflow(run, tasks, links));
  return linked;
}

// Where other inputs call a template, they give its parameters, and are judged with them.
void add_stored(const Expansion& expansion, const WorkflowSource& source, const Value& root,
                const Workload& base, WorkloadContext& context, Workloads& workloads) {
  const bool has_callers = source.catalog.is_used(source.object, root.text);
  if (!has_callers) leave_out_unread(expansion, source.object, base, context);
  for (const Step& step : expansion.graph.steps()) {
    if (!has_callers || step.manifest.unknown.empty())
      workloads.push_back(workload_of(step, base, context));
  }
}

void add_called_names(const Value& part, std::set<std::string>& names) {
  if (part.key == "template" || part.key == "onExit") names.insert(part.text);
  for (const Value& item : part.items) add_called_names(item, names);
}

// The names of a library's templates, with those that the library itself calls last.
std::vector<const Value*> templates_by_callers(const Value& spec) {
  std::set<std::string> called;
  add_called_names(spec, called);
  auto names =
      as_list_of(spec["templates"], [](const Value& each) { return &each.require("name"); });
  std::ranges::stable_partition(names,
                                [&](const Value* name) { return !called.contains(name->text); });
  return names;
}

// The steps of the entrypoint, and then of each template that has not been reached.
Workloads templates_of(WorkflowSource& source, const Workload& base, WorkloadContext& context) {
  state_executor(source.catalog, context.notes());
  Workloads workloads;
  std::set<std::string> called;
  const auto add = [&](Expansion expansion, const Value& root) {
    add_stored(expansion, source, root, base, context, workloads);
    called.merge(expansion.called);
  };
  if (const Value* entrypoint = source.spec.find("entrypoint"))
    add(expand_workflow(source), *entrypoint);
  for (const Value* name : templates_by_callers(source.spec)) {
    if (!called.contains(name->text)) add(expand_template(source, *name), *name);
  }
  return workloads;
}

}  // namespace

Workloads read_workflow(const Value& object, const Workload& base, WorkloadContext& context) {
  const Value& spec = object.require("spec");
  const Value& own = object["kind"].text == kCronWorkflow ? spec.require("workflowSpec") : spec;
  WorkflowSource source = source_of(object, own, base, context);
  if (!source.fault.empty()) {
    leave_out(base.name, object, own["workflowTemplateRef"].origin, source.fault, context);
    return {};
  }
  const Expansion expansion = expand_workflow(source);
  // Its conditions may skip every step until it is submitted with other parameters.
  if (expansion.graph.size() == 0 && expansion.unread.empty() &&
      context.read_for() != ReadFor::kSimulation) {
    if (Workloads each = templates_of(source, base, context); !each.empty()) return each;
  }
  return tasks_of(expansion, source, base, context);
}

Workloads read_library(const Value& object, const Workload& base, WorkloadContext& context) {
  if (!base.unlisted) return read_workflow(object, base, context);
  if (context.read_for() == ReadFor::kSimulation) {
    // One that is given by itself is submitted once, as by `argo submit --from`.
    const bool is_submitted = !is_from_cluster(object) &&
                              object["spec"].find("entrypoint") != nullptr &&
                              !context.platform(kGroup, read_catalog).is_used(object);
    return is_submitted ? read_workflow(object, base, context) : Workloads();
  }
  WorkflowSource source = source_of(object, object.require("spec"), base, context);
  return templates_of(source, base, context);
}

}  // namespace muster::argo
