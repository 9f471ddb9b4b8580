#include "frameworks/argo/expansion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <ranges>

#include "base/limits.hpp"
#include "document/scalars.hpp"
#include "frameworks/argo/created_object.hpp"
#include "frameworks/argo/loops.hpp"
#include "frameworks/argo/merge.hpp"
#include "import/dumps/excerpt.hpp"
#include "models/job/task_graph.hpp"

namespace muster::argo {
namespace {

const std::vector<std::string>& template_types() {
  static const std::vector<std::string> types = {"container", "containerSet", "dag",      "data",
                                                 "http",      "plugin",       "resource", "script",
                                                 "steps",     "suspend"};
  return types;
}

// The steps or DAG template whose children are being expanded, or the workflow itself.
struct Scope {
  // The spec in which a template's name is looked up.
  const Value* spec = nullptr;
  // As it was written, without templateDefaults.
  const Value* boundary = nullptr;
  const Variables* inputs = nullptr;
  Value retry_strategy;
  const Scope* outer = nullptr;
  std::string name;
  std::vector<StepRange> children;
};

// A template, and the spec that holds it.
struct Callee {
  const Value* spec = nullptr;
  const Value* written = nullptr;
  std::string type;
  // With templateDefaults merged in, and without its steps or its DAG.
  Value settings;

  [[nodiscard]] bool has_children() const { return type == "steps" || type == "dag"; }
};

// One use of a template.
struct Call {
  // A step, a DAG's task or a hook.
  const Value& caller;
  const Variables& variables;
  std::string name;
  const StepSet& after;
};

std::string joined_name(const std::string& prefix, const std::string& name) {
  return prefix.empty() ? name : prefix + "-" + name;
}

const Value* template_named(const Value& spec, const std::string& name) {
  const auto all = spec["templates"].list();
  const auto found =
      std::ranges::find(all, name, [](const Value& each) { return each["name"].text; });
  return found == all.end() ? nullptr : &*found;
}

// The tasks in `dependencies`, or in an expression such as "a && (b.Failed || c)".
std::vector<std::string> dependencies_of(const Value& task) {
  std::vector<std::string> names;
  boost::split(names, task["depends"].text, boost::is_any_of("&|!() \t\r\n"));
  std::erase(names, "");
  for (std::string& name : names) name = name.substr(0, name.find('.'));
  append_to(names, as_names(task["dependencies"]));
  return names;
}

Value caller_of(const Value& name, const Value& arguments) {
  Value caller = empty_map(name.origin);
  put(caller, "template", name);
  put(caller, "arguments", arguments);
  return caller;
}

// Whether a recursive call repeats one that is under way. From the third call on, an input that
// keeps changing becomes unknown, so that every recursion comes to repeat itself.
bool repeats_itself(const Callee& callee, Variables& inputs, const Scope& scope) {
  std::vector<const Variables*> earlier;
  for (const Scope* each = &scope; each != nullptr; each = each->outer) {
    if (each->boundary == callee.written) earlier.push_back(each->inputs);
  }
  if (earlier.size() >= 2) {
    for (auto& [name, value] : inputs.own) {
      if (earlier.front()->own.at(name) != value) value = kUnknown;
    }
  }
  return std::ranges::any_of(earlier, [&](const auto* each) { return each->own == inputs.own; });
}

// Each function that takes the steps that something waits for returns those that its followers
// must wait for.
class Expander {
 public:
  Expander(WorkflowSource& source, Expansion& result) : source_(&source), result_(&result) {}

  // `name` begins the names of the steps. Exit handlers follow only the workflow's own entrypoint.
  StepSet expand(const Value& entrypoint, const std::string& name, const StepSet& after) {
    const Value& spec = source_->spec;
    const Variables& globals = source_->globals;
    Scope top{.spec = &spec, .inputs = &globals, .retry_strategy = spec["retryStrategy"]};
    const std::size_t begin = graph().size();
    StepSet last = call({caller_of(entrypoint, spec["arguments"]), globals, name, after}, top);
    if (&entrypoint == &spec["entrypoint"]) last = run_hooks({spec, globals, name, last}, top);
    assume_no_effect_of(spec.only({"synchronization"}));
    std::vector<StepRange> pods;
    for (std::size_t index = begin; index < graph().size(); ++index) {
      if (!graph().steps()[index].is_submitted) pods.push_back({index, index + 1, true});
    }
    limit(pods, globals.integer(spec["parallelism"], 0));
    return last;
  }

 private:
  StepGraph& graph() { return result_->graph; }
  void assume(std::string sentence) { result_->assumptions.insert(std::move(sentence)); }

  void assume_no_effect_of(const Value& settings) {
    for (const Value& each : settings.items)
      assume(fmt::format("Argo's {} has no effect on when steps start or end.", each.key));
  }

  void limit(std::span<const StepRange> ranges, std::optional<int> parallelism) {
    if (parallelism && *parallelism > 0 && graph().limit_parallelism(ranges, *parallelism))
      assume(
          "Under Argo's parallelism, steps take their turns in the order that they are written.");
  }

  void leave_unread(const Call& use, std::string why) {
    if (std::ranges::count(result_->unread, why, &UnreadStep::why) > 0) return;
    result_->unread.push_back(
        {use.name.empty() ? "entrypoint" : use.name, use.caller.origin, std::move(why)});
  }

  // Sets `written` and `spec`, or else records why the template cannot be found.
  void find_template(const Call& use, Callee& callee) {
    const Value reference = use.variables.substituted(use.caller["templateRef"]);
    const Value name = reference.is_map()
                           ? reference.require("template")
                           : use.variables.substituted(use.caller.require("template"));
    if (holds_unknown(reference) || is_unknown(name.text))
      return leave_unread(use, "the name of its template is not known");
    if (reference.is_map()) {
      const Value* library = source_->catalog.find(reference, source_->object);
      if (library == nullptr) return leave_unread(use, absence_of(reference));
      callee.spec = &(*library)["spec"];
    }
    callee.written = template_named(*callee.spec, name.text);
    if (callee.written == nullptr) {
      name.refuse("which is no template's name",
                  suggestion(name.text, as_list_of((*callee.spec)["templates"],
                                                   [](auto& each) { return each["name"].text; })));
    }
    if (!is_created_ && (callee.spec == &source_->spec || callee.spec == &source_->object["spec"]))
      result_->called.insert(name.text);
  }

  std::optional<Callee> resolve(const Call& use, const Scope& scope) {
    if (++source_->calls > limits::kWorkflowSteps) {
      throw InputError(use.caller.origin,
                       fmt::format("the workflow would have over {} steps", limits::kWorkflowSteps),
                       "make its loops shorter");
    }
    Callee callee{.spec = scope.spec, .written = use.caller.find("inline")};
    if (callee.written == nullptr) find_template(use, callee);
    if (callee.written == nullptr) return std::nullopt;
    callee.type = callee.written->one_of(template_types()).key;
    const auto settings_in = [&](const Value& each) {
      std::vector<std::string> keys;
      for (const Value& entry : each.map()) {
        const bool is_own_body = entry.key == callee.type && !callee.has_children();
        if (is_own_body || std::ranges::count(template_types(), entry.key) == 0)
          keys.push_back(entry.key);
      }
      return each.only(keys);
    };
    callee.settings = merged(settings_in(source_->spec["templateDefaults"]),
                             settings_in(*callee.written), MergeSchema::kWorkflowSpec);
    return callee;
  }

  Variables inputs_of(const Callee& callee, const Call& use) const {
    return input_variables(callee.settings, use.caller["arguments"], use.variables,
                           source_->globals);
  }

  static Value retry_strategy_of(const Callee& callee, const Variables& inputs,
                                 const Scope& scope) {
    const Value* own = callee.settings.find("retryStrategy");
    return inputs.substituted(own != nullptr ? *own : scope.retry_strategy);
  }

  StepSet call(const Call& use, Scope& scope) {
    const std::optional<Callee> callee = resolve(use, scope);
    if (!callee) return use.after;
    assume_no_effect_of(callee->settings.only(
        {"activeDeadlineSeconds", "memoize", "pendingTimeout", "synchronization", "timeout"}));
    if (callee->has_children()) return call_children(*callee, use, scope);
    if (callee->type == "suspend") {
      assume("A suspended step of an Argo workflow is resumed at once.");
      return use.after;
    }
    return add_pods(step_of(*callee, use, scope), *callee, use, scope);
  }

  Step step_of(const Callee& callee, const Call& use, const Scope& scope) const {
    const Variables inputs = inputs_of(callee, use);
    const Value none;
    const std::string& own_name = callee.settings["name"].text;
    return {.name = use.name.empty() ? own_name : use.name,
            .origin = callee.written->origin,
            .template_name = own_name.empty() ? use.name : own_name,
            .manifest = build_pod({source_->catalog.controller(), source_->spec,
                                   scope.boundary != nullptr ? *scope.boundary : none,
                                   callee.settings, callee.type, inputs}),
            .retry_strategy = retry_strategy_of(callee, inputs, scope),
            .after = use.after};
  }

  StepSet add_pods(Step step, const Callee& callee, const Call& use, Scope& scope) {
    const std::string name = step.name;
    const std::size_t position = graph().add(std::move(step));
    scope.children.push_back({position, position + 1, true});
    if (callee.type == "http" || callee.type == "plugin")
      assume("Each http or plugin step of an Argo workflow has an agent's pod to itself.");
    if (callee.settings["daemon"].text == "true") {
      assume("No step waits for an Argo daemon, which ends after its own run time.");
      return use.after;
    }
    StepSet last = {position};
    if (callee.type != "resource") return last;
    const Value& resource = callee.settings["resource"];
    auto created = object_created_by(resource, inputs_of(callee, use));
    if (!created) return last;
    StepSet jobs = submit(std::move(*created), {resource, use.variables, name, use.after}, callee);
    if (resource.find("successCondition") != nullptr) last.merge(jobs);
    return last;
  }

  StepSet submit(CreatedObject created, const Call& use, const Callee& callee) {
    const std::string kind = created.object["kind"].text;
    const Call own{use.caller, use.variables,
                   joined_name(use.name, kind.empty() ? "object" : lower_case(kind)), use.after};
    if (kind == kWorkflow) return submit_workflow(created.object, own);
    if (kind.empty()) {
      leave_unread(own, created.why_unread);
      return {};
    }
    return {graph().add({.name = own.name,
                         .origin = use.caller.origin,
                         .template_name = callee.settings["name"].text,
                         .manifest = {std::move(created.object)},
                         .is_submitted = true,
                         .after = use.after})};
  }

  StepSet submit_workflow(const Value& object, const Call& use) {
    const std::string name_space = use.variables.substitute("{{workflow.namespace}}");
    WorkflowSource source =
        WorkflowSource::of(object, object.require("spec"), source_->catalog, use.name, name_space);
    const std::string& stated = object["metadata"]["namespace"].text;
    if (is_created_) source.fault = "workflows that create workflows are followed only one deep";
    if (!stated.empty() && stated != name_space)
      source.fault = "a Workflow that a step creates in another namespace is not modelled";
    if (!source.fault.empty()) {
      leave_unread(use, source.fault);
      return {};
    }
    source.calls = source_->calls;
    Expander inner(source, *result_);
    inner.is_created_ = true;
    const std::size_t begin = graph().size();
    StepSet last = inner.expand(source.spec.require("entrypoint"), use.name, use.after);
    graph().mark_submitted_from(begin);
    source_->calls = source.calls;
    return last;
  }

  StepSet call_children(const Callee& callee, const Call& use, Scope& outer) {
    Variables inputs = inputs_of(callee, use);
    if (repeats_itself(callee, inputs, outer)) {
      assume("A template of an Argo workflow calls itself only until its inputs repeat.");
      return use.after;
    }
    if (++depth_ > limits::kWorkflowDepth) {
      throw InputError(use.caller.origin,
                       fmt::format("templates are nested over {} deep", limits::kWorkflowDepth),
                       "nest fewer, as Argo allows no more either");
    }
    Scope scope{callee.spec, callee.written, &inputs, retry_strategy_of(callee, inputs, outer),
                &outer,      use.name};
    const std::size_t begin = graph().size();
    const Value& body = (*callee.written)[callee.type];
    StepSet last =
        callee.type == "dag" ? run_dag(body, use.after, scope) : run_groups(body, use.after, scope);
    limit(scope.children, inputs.integer(callee.settings["parallelism"], 0));
    outer.children.push_back({begin, graph().size()});
    --depth_;
    return last;
  }

  StepSet run_groups(const Value& groups, StepSet after, Scope& scope) {
    for (const Value& group : groups.list()) {
      StepSet last;
      for (const Value* step : one_or_more(group)) last.merge(run_step(*step, after, scope));
      if (!group.items.empty()) after = std::move(last);
    }
    return after;
  }

  StepSet run_dag(const Value& dag, const StepSet& after, Scope& scope) {
    const auto tasks = dag["tasks"].list();
    const std::vector<GraphTask> links = as_list_of(dag["tasks"], [](const Value& task) {
      return GraphTask{as_name(task.require("name")), task.origin, dependencies_of(task)};
    });
    const TaskGraph sorted = sort_tasks(links);
    // With a `target`, only those tasks run and the ones that they wait for.
    const std::string targets = scope.inputs->text_of(dag["target"]);
    std::vector<bool> runs(tasks.size(), trimmed(targets).empty() || is_unknown(targets));
    const auto is_awaited = [&](std::size_t task) {
      return std::ranges::any_of(sorted.followers[task],
                                 [&](std::size_t next) { return runs[next]; });
    };
    for (const std::size_t task : sorted.order | std::views::reverse)
      runs[task] = runs[task] || is_among(links[task].name, targets) || is_awaited(task);
    std::vector<StepSet> awaited(tasks.size());
    StepSet last;
    for (const std::size_t task : sorted.order) {
      if (!runs[task]) continue;
      if (tasks[task]["depends"].text.find_first_of("|!.") != std::string::npos)
        assume("A task of an Argo DAG runs once all those in its depends have succeeded.");
      StepSet own = run_step(tasks[task], links[task].after.empty() ? after : awaited[task], scope);
      for (const std::size_t next : sorted.followers[task])
        awaited[next].insert(own.begin(), own.end());
      if (!is_awaited(task)) last.merge(own);
    }
    return last.empty() ? after : last;
  }

  bool may_run(const Value& step, const Variables& variables) {
    const std::optional<bool> holds = evaluate_condition(variables.text_of(step["when"]));
    if (!holds) assume("A step of an Argo workflow runs if its `when` cannot be worked out.");
    return holds.value_or(true);
  }

  StepSet run_step(const Value& step, const StepSet& after, Scope& scope) {
    const Call use{step, *scope.inputs, joined_name(scope.name, as_name(step.require("name"))),
                   after};
    assume_no_effect_of(step.only({"continueOn"}));
    const std::optional<Loop> loop = Loop::of(step, use.variables);
    if (!loop && !may_run(step, use.variables)) return after;
    const StepSet last = loop ? run_loop(*loop, use, scope) : call(use, scope);
    return run_hooks({step, use.variables, use.name, last}, scope);
  }

  // The step of every item at once, if it has one pod that does not depend on the item.
  std::optional<StepSet> run_equal_items(int count, const Call& use, Scope& scope) {
    if (!evaluate_condition(use.variables.text_of(use.caller["when"])).value_or(false) ||
        holds_unknown(use.variables.substituted(use.caller.only({"template", "templateRef"}))))
      return std::nullopt;
    const std::optional<Callee> callee = resolve(use, scope);
    if (!callee || !is_among(callee->type, "container containerSet script http data"))
      return std::nullopt;
    Step step = step_of(*callee, use, scope);
    if (!step.manifest.unknown.empty()) return std::nullopt;
    step.count = step.parallelism = count;
    return add_pods(std::move(step), *callee, use, scope);
  }

  StepSet run_loop(const Loop& loop, const Call& use, Scope& scope) {
    if (!loop.is_known())
      assume("A loop of an Argo workflow has one item if its items are not known.");
    if (loop.size() == 0) return use.after;
    if (auto last = run_equal_items(loop.size(), use, scope)) return std::move(*last);
    StepSet last;
    for (int index = 0; index < loop.size(); ++index) {
      const Variables variables = loop.variables_at(index);
      if (!may_run(use.caller, variables)) continue;
      const std::string name = loop.size() > 1 ? fmt::format("{}-{}", use.name, index) : use.name;
      last.merge(call({use.caller, variables, name, use.after}, scope));
    }
    return last.empty() ? use.after : last;
  }

  // `use.caller` is a step or the workflow's spec.
  StepSet run_hooks(const Call& use, Scope& scope) {
    std::vector<Value> hooks(use.caller["hooks"].map().begin(), use.caller["hooks"].map().end());
    if (const Value& name = use.caller["onExit"]; !name.text.empty()) {
      const bool is_workflows = scope.boundary == nullptr;
      hooks.push_back(caller_of(name, is_workflows ? use.caller["arguments"] : Value()));
      hooks.back().key = "exit";
    }
    StepSet last;
    for (const Value& hook : hooks) {
      assume(
          "Every hook and exit handler of an Argo workflow runs, once its steps have succeeded.");
      last.merge(call({hook, use.variables, joined_name(use.name, hook.key), use.after}, scope));
    }
    return last.empty() ? use.after : last;
  }

  WorkflowSource* source_;
  Expansion* result_;
  // Whether a step of another workflow creates this one.
  bool is_created_ = false;
  int depth_ = 0;
};

}  // namespace

// Follows JoinWorkflowSpec in Argo's workflow/util/merge.go.
WorkflowSource WorkflowSource::of(const Value& object, const Value& own, const Catalog& catalog,
                                  const std::string& name, const std::string& name_space) {
  WorkflowSource source{catalog, object, catalog.controller()["workflowDefaults"]["spec"]};
  if (const Value* reference = own.find("workflowTemplateRef")) {
    if (const Value* library = catalog.find(*reference, object)) {
      source.spec =
          merged(std::move(source.spec), library->require("spec"), MergeSchema::kWorkflowSpec);
    } else {
      source.fault = absence_of(*reference);
    }
  }
  source.spec = merged(std::move(source.spec), own, MergeSchema::kWorkflowSpec);
  source.globals = global_variables(object, source.spec, name, name_space);
  return source;
}

Expansion expand_workflow(WorkflowSource& source) {
  Expansion result;
  Expander(source, result).expand(source.spec.require("entrypoint"), "", {});
  return result;
}

Expansion expand_template(WorkflowSource& source, const Value& name) {
  Expansion result;
  Expander(source, result).expand(name, name.text, {});
  return result;
}

}  // namespace muster::argo
