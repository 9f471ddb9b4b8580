#include "frameworks/flyte/stages/pod_templates.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/maps.hpp"
#include "base/text.hpp"
#include "frameworks/flyte/platform/projects.hpp"
#include "frameworks/flyte/platform/sources.hpp"
#include "frameworks/flyte/traps.hpp"

namespace muster {
namespace {

using TemplatesByNamespace = std::map<std::string, FlytePod>;

const TemplatesByNamespace& templates_called(const std::string& name,
                                             const FlytePlatform& platform) {
  static const TemplatesByNamespace none;
  const auto found = platform.pod_templates.find(name);
  return found == platform.pod_templates.end() ? none : found->second;
}

// Flyte looks in the task's namespace and then in its own. An object that states no namespace could
// be applied to either.
const FlytePod* visible_template(const std::string& name, const FlyteTask& task,
                                 const FlytePlatform& platform, Notes& notes) {
  const TemplatesByNamespace& all = templates_called(name, platform);
  if (all.contains(task.name_space)) return &all.at(task.name_space);
  if (task.project_templates.contains(name)) return &task.project_templates.at(name);
  for (const std::string& place : {std::string(), platform.propeller_namespace.value_or("flyte")}) {
    if (all.contains(place)) return &all.at(place);
  }
  if (platform.propeller_namespace) return nullptr;
  for (const auto& [place, each] : all) {
    if (place.find(kFlyteConfigMapWord) == std::string::npos ||
        is_flyte_project_namespace(platform.projects, place))
      continue;
    notes.assume_of_pods("FlytePropeller runs in the namespace " + in_quotes(place) + ".");
    return &each;
  }
  return nullptr;
}

// Requires: a template of that name exists.
Misconfiguration misplaced_template(const std::string& name, const FlyteTask& task,
                                    const FlytePlatform& platform) {
  const auto& [place, other] = *templates_called(name, platform).begin();
  const std::string own = platform.propeller_namespace.value_or("flyte");
  return {std::string(flyte_traps::kTemplateIgnored), other.origin,
          fmt::format("Flyte does not find the PodTemplate {} in {}, as it looks only in the "
                      "task's namespace, {}, and in its own, {}",
                      in_quotes(name), place, task.name_space, own),
          fmt::format("copy it to {} or to {}", task.name_space, own)};
}

void fill_missing_resources(Container& container, const Container* model) {
  if (model == nullptr) return;
  container.requests.insert(model->requests.begin(), model->requests.end());
  container.limits.insert(model->limits.begin(), model->limits.end());
  container.sidecar |= model->sidecar;
}

void put_on_models(std::vector<Container>& containers, const std::vector<Container>& models,
                   const std::string& suffix, const Container* primary) {
  for (Container& each : containers) {
    fill_missing_resources(
        each, find_container(models, &each == primary ? "primary" + suffix : each.name));
    fill_missing_resources(each, find_container(models, "default" + suffix));
  }
}

// Lists are appended in a merge, and the required terms of a node affinity are alternatives.
void report_bypassed_affinity(const PodTemplate& built, const FlytePod& other,
                              FlyteLaunch& launch) {
  const std::vector<NodeSelectorTerm>& terms = built.constraints.affinity.required;
  const auto& alternatives = other.traced.pod.constraints.affinity.required;
  if (terms.empty()) return;
  for (const Requirement& needed : terms.front().expressions) {
    const auto has_it = [&](const NodeSelectorTerm& term) {
      return std::ranges::count(term.expressions, needed) > 0;
    };
    if (!std::ranges::all_of(terms, has_it) || std::ranges::all_of(alternatives, has_it)) continue;
    launch.report(flyte_traps::kAffinityBypassed, other.origin,
                  fmt::format("Flyte makes this pod's required node affinity an alternative to "
                              "\"{}\", so a node need meet only one of them",
                              NodeSelectorTerm{.expressions = {needed}}.text()),
                  "write it as a nodeSelector, or move it to the task's own pod_template");
    return;
  }
}

}  // namespace

const Container* find_container(const std::vector<Container>& containers, std::string_view name) {
  const auto found = std::ranges::find(containers, name, &Container::name);
  return found == containers.end() || name.empty() ? nullptr : &*found;
}

const FlytePod& named_pod_template(const std::string& name, const Origin& origin,
                                   const FlyteTask& task, const FlytePlatform& platform,
                                   Notes& notes) {
  if (const FlytePod* found = visible_template(name, task, platform, notes)) return *found;
  const TemplatesByNamespace& all = templates_called(name, platform);
  if (all.empty())
    throw InputError(origin, "there is no PodTemplate " + in_quotes(name), "add it to the inputs");
  // No project has the namespace `default`, so this workload has not said where it runs.
  if (task.name_space == "default") {
    notes.assume_of_pods(
        fmt::format("A Flyte task with no namespace can use the PodTemplate {} of {}.",
                    in_quotes(name), all.begin()->first));
    return all.begin()->second;
  }
  const Misconfiguration misplaced = misplaced_template(name, task, platform);
  throw InputError(origin, misplaced.fault, misplaced.remedy);
}

const FlytePod* base_template_of(FlyteLaunch& launch) {
  const FlyteTask& task = launch.task;
  const FlytePlatform& platform = launch.platform;
  if (!task.pod_template_name.empty())
    return &named_pod_template(task.pod_template_name, task.origin, task, platform, launch.notes);
  const std::string& name = platform.default_pod_template_name;
  const FlytePod* found = visible_template(name, task, platform, launch.notes);
  if (found != nullptr || name.empty()) return found;
  if (templates_called(name, platform).empty()) {
    launch.notes.warn(platform.source_of("default-pod-template-name").origin,
                      "there is no PodTemplate " + in_quotes(name) + " among the inputs");
  } else {
    const Misconfiguration misplaced = misplaced_template(name, task, platform);
    launch.report(misplaced.rule, misplaced.origin, misplaced.fault, misplaced.remedy);
  }
  return nullptr;
}

void fill_from_template(Container& container, const FlytePod& base, bool is_init, bool is_sidecar,
                        FlyteLaunch& launch) {
  const std::vector<Container>& models =
      is_init ? base.traced.pod.init_containers : base.traced.pod.containers;
  const std::string suffix = is_init ? "-init" : "";
  const Container* model = nullptr;
  for (const std::string& name : {container.name, "primary" + suffix, "default" + suffix}) {
    if (model == nullptr) model = find_container(models, name);
  }
  if (model == nullptr) return;
  const Container own = container;
  fill_missing_resources(container, model);
  container.sidecar = own.sidecar;
  if (!is_sidecar || container == own || model->name != "primary" || own.name == "primary") return;
  launch.report(flyte_traps::kResourcesCopied, base.origin,
                fmt::format("Flyte gives the sidecar {} the resources of this template's container "
                            "\"primary\"",
                            in_quotes(own.name)),
                "add a container of the sidecar's name to the PodTemplate");
}

void put_on_template(TracedPod& traced, const FlytePod& base, const std::string& primary_init,
                     FlyteLaunch& launch) {
  report_bypassed_affinity(traced.pod, base, launch);
  TracedPod merged = base.traced;
  PodTemplate& pod = merged.pod;
  pod.containers = traced.pod.containers;
  pod.init_containers = traced.pod.init_containers;
  put_on_models(pod.containers, base.traced.pod.containers, "", &pod.containers.front());
  put_on_models(pod.init_containers, base.traced.pod.init_containers, "-init",
                find_container(pod.init_containers, primary_init));
  merged.provenance.credit(pod, traced.provenance, {"PodTemplate", base.origin});
  merge_pod(merged, traced, {"PodTemplate", base.origin});
  traced = std::move(merged);
}

void overlay_flyte_pod(TracedPod& traced, const FlytePod& upper, FlyteLaunch& launch) {
  report_bypassed_affinity(traced.pod, upper, launch);
  for (const auto list : {&PodTemplate::containers, &PodTemplate::init_containers}) {
    for (Container& each : traced.pod.*list) {
      const Container* over = find_container(upper.traced.pod.*list, each.name);
      if (over == nullptr) continue;
      merge_into(each.requests, over->requests);
      merge_into(each.limits, over->limits);
      each.sidecar |= over->sidecar;
    }
  }
  merge_pod(traced, upper.traced, {"the role's pod", upper.origin});
}

}  // namespace muster
