#include "frameworks/flyte/pod.hpp"

#include <algorithm>
#include <set>

#include "base/maps.hpp"
#include "base/text.hpp"
#include "frameworks/flyte/resources.hpp"

namespace muster {
namespace {

// Node selector terms are alternatives, so the requirement goes into each term.
void require(PodTemplate& pod, const Requirement& requirement) {
  std::vector<NodeSelectorTerm>& terms = pod.constraints.affinity.required;
  if (terms.empty()) terms.emplace_back();
  for (NodeSelectorTerm& term : terms) term.expressions.push_back(requirement);
}

void require_and_tolerate(PodTemplate& pod, const std::string& key, const std::string& value) {
  require(pod, {key, Requirement::Operator::kIn, {value}});
  pod.constraints.tolerations.push_back({key, value, TaintEffect::kNoSchedule});
}

const Container* container_named(const std::vector<Container>& containers, std::string_view name) {
  const auto found = std::ranges::find(containers, name, &Container::name);
  return found == containers.end() ? nullptr : &*found;
}

void cut_to_own_limits(Container& container) {
  for (const std::string_view resource : {kCpuName, kMemoryName}) {
    const Quantity limit = amount_of(container.limits, resource);
    if (!limit.is_zero() && amount_of(container.requests, resource) > limit)
      container.requests[std::string(resource)] = limit;
  }
}

}  // namespace

FlytePodBuilder::FlytePodBuilder(const FlyteTask& task, const FlytePlatform& platform, Notes& notes)
    : task_(&task), platform_(&platform) {
  const bool named = !task.pod_template_name.empty();
  const std::string& name = named ? task.pod_template_name : platform.default_pod_template_name;
  template_ = platform.pod_template(name, task.name_space);
  if (template_ != nullptr || name.empty()) return;
  const std::string fault = "there is no PodTemplate " + in_quotes(name);
  if (named) throw InputError(task.origin, fault, "add it to the inputs");
  notes.warn(platform.source_of("default-pod-template-name").origin, fault + " among the inputs");
}

TracedPod FlytePodBuilder::build(bool interruptible, const FlyteResources& replica) const {
  TracedPod traced = raw_pod();
  size(traced, replica);
  add_tolerations(traced, interruptible);
  select_nodes(traced, interruptible);
  put_on_template(traced);
  choose_accelerator(traced);
  tolerate_extended_resources(traced);
  traced.pod.labels.insert(platform_->default_labels.begin(), platform_->default_labels.end());
  traced.pod.annotations.insert(platform_->default_annotations.begin(),
                                platform_->default_annotations.end());
  traced.pod.labels["interruptible"] = interruptible ? "true" : "false";
  return traced;
}

TracedPod FlytePodBuilder::raw_pod() const {
  TracedPod traced = task_->pod ? task_->pod->traced : TracedPod();
  const std::string name = task_->pod ? task_->pod->primary_container : "task";
  std::vector<Container>& containers = traced.pod.containers;
  auto primary = std::ranges::find(containers, name, &Container::name);
  if (primary == containers.end()) primary = containers.insert(primary, {.name = name});
  std::rotate(containers.begin(), primary, primary + 1);
  // flytekit puts the task's resources in place of the primary container's, and not over them.
  if (!task_->resources.empty()) containers.front() = {.name = name};
  override_resources(containers.front(), task_->resources, *platform_);
  traced.credit(task_->resources.source);
  return traced;
}

void FlytePodBuilder::size(TracedPod& traced, const FlyteResources& replica) const {
  PodTemplate& pod = traced.pod;
  const SettingSource defaults = platform_->source_of(
      platform_->task_defaults.empty() ? "default-cpus and default-memory" : "task_resources");
  // FlyteAdmin completes a plain container at launch, so no PodTemplate gives it CPU or memory.
  if (!task_->pod) complete_resources(pod.main_container(), *platform_);
  traced.credit(defaults);
  // A replica's resources are completed alone, so they hide the task's CPU and memory.
  const FlyteResources& given = replica.empty() ? task_->overrides : replica;
  Container replacement;
  override_resources(replacement, given, *platform_);
  if (!replica.empty()) complete_resources(replacement, *platform_);
  std::vector<Container*> completed = {&pod.main_container()};
  for (Container& each : pod.init_containers) completed.push_back(&each);
  for (Container* each : completed)
    override_resources(*each, {replacement.requests, replacement.limits}, *platform_);
  traced.credit(given.source);

  for (Container& each : pod.containers)
    take_from_template(each, &each == completed.front() ? "primary" : "");
  for (Container& each : pod.init_containers) take_from_template(each, "init");
  traced.provenance.credit(pod, template_ != nullptr ? template_->provenance : Provenance(),
                           {"PodTemplate"});
  cut_to_own_limits(pod.main_container());
  traced.credit({"the task's limits, which cut its request", task_->origin});
  for (Container* each : completed) complete_resources(*each, *platform_);
  for (Container& each : pod.containers) clamp_resources(each, *platform_);
  traced.credit(defaults);
}

// Fills in missing resources from the template's container of the same name, or else from the one
// called `primary` or `default`.
void FlytePodBuilder::take_from_template(Container& container, std::string_view kind) const {
  if (template_ == nullptr) return;
  const bool init = kind == "init";
  const std::vector<Container>& models =
      init ? template_->pod.init_containers : template_->pod.containers;
  const Container* model = container_named(models, container.name);
  if (model == nullptr && kind == "primary") model = container_named(models, "primary");
  if (model == nullptr) model = container_named(models, init ? "default-init" : "default");
  if (model == nullptr) return;
  container.requests.insert(model->requests.begin(), model->requests.end());
  container.limits.insert(model->limits.begin(), model->limits.end());
}

void FlytePodBuilder::add_tolerations(TracedPod& traced, bool interruptible) const {
  std::vector<Toleration>& tolerations = traced.pod.constraints.tolerations;
  const auto own = std::ssize(tolerations);
  const auto add = [&](const std::vector<Toleration>& more, std::string_view setting) {
    tolerations.insert(tolerations.end() - own, more.begin(), more.end());
    traced.credit(platform_->source_of(setting));
  };
  const ResourceList named = container_requests(traced.pod);
  for (const auto& [resource, more] : platform_->resource_tolerations) {
    if (named.contains(resource)) add(more, "resource-tolerations");
  }
  if (interruptible) add(platform_->interruptible_tolerations, "interruptible-tolerations");
  add(platform_->default_tolerations, "default-tolerations");
}

void FlytePodBuilder::select_nodes(TracedPod& traced, bool interruptible) const {
  PodTemplate& pod = traced.pod;
  Labels& selector = pod.constraints.node_selector;
  const auto credit = [&](std::string_view setting) {
    traced.credit(platform_->source_of(setting));
  };
  selector.insert(platform_->default_node_selector.begin(), platform_->default_node_selector.end());
  credit("default-node-selector");
  if (interruptible) merge_into(selector, platform_->interruptible_node_selector);
  credit("interruptible-node-selector");
  if (pod.scheduler_name.empty()) pod.scheduler_name = platform_->scheduler_name;
  credit("scheduler-name");
  if (pod.constraints.affinity == NodeAffinity() && pod.pod_affinity.empty()) {
    pod.constraints.affinity = platform_->default_affinity;
    pod.pod_affinity = platform_->default_pod_affinity;
    credit("default-affinity");
  }
  const auto& requirement = interruptible ? platform_->interruptible_requirement
                                          : platform_->non_interruptible_requirement;
  if (requirement) require(pod, *requirement);
  credit(interruptible ? "interruptible-node-selector-requirement"
                       : "non-interruptible-node-selector-requirement");
}

// The template's required terms become alternatives to those that Flyte has added.
void FlytePodBuilder::put_on_template(TracedPod& traced) const {
  if (template_ == nullptr) return;
  TracedPod merged = *template_;
  merged.pod.containers = traced.pod.containers;
  merged.pod.init_containers = traced.pod.init_containers;
  merged.provenance.credit(merged.pod, traced.provenance, {});
  merge_pod(merged, traced, {"PodTemplate"});
  traced = std::move(merged);
}

void FlytePodBuilder::choose_accelerator(TracedPod& traced) const {
  PodTemplate& pod = traced.pod;
  const bool has_gpu = std::ranges::any_of(pod.containers, [&](const Container& each) {
    return each.limits.contains(platform_->gpu_resource);
  });
  if (!task_->accelerator || !has_gpu) return;
  const FlyteTask::Accelerator& accelerator = *task_->accelerator;
  if (!accelerator.device.empty())
    require_and_tolerate(pod, platform_->gpu_device_label, accelerator.device);
  if (!accelerator.partition_size.empty()) {
    require_and_tolerate(pod, platform_->gpu_partition_label, accelerator.partition_size);
  } else if (accelerator.unpartitioned) {
    require(pod, platform_->unpartitioned_requirement.value_or(Requirement{
                     platform_->gpu_partition_label, Requirement::Operator::kDoesNotExist}));
    if (const auto& toleration = platform_->unpartitioned_toleration)
      pod.constraints.tolerations.push_back(*toleration);
  }
  traced.credit({"accelerator", accelerator.origin});
}

void FlytePodBuilder::tolerate_extended_resources(TracedPod& traced) const {
  std::vector<Toleration>& tolerations = traced.pod.constraints.tolerations;
  const ResourceList requests = requests_of(traced.pod);
  for (const std::string& resource : platform_->tolerated_extended_resources) {
    const Toleration toleration{.key = resource, .effect = TaintEffect::kNoSchedule};
    if (requests.contains(resource) && std::ranges::count(tolerations, toleration) == 0)
      tolerations.push_back(toleration);
  }
  traced.credit(platform_->source_of("add-tolerations-for-extended-resources"));
}

// Containers are merged by name, and those that only the overlay has are dropped.
void FlytePodBuilder::overlay(TracedPod& traced, const FlytePod& upper) const {
  std::vector<Container>& containers = traced.pod.containers;
  if (!upper.primary_container.empty() &&
      container_named(containers, upper.primary_container) == nullptr) {
    throw InputError(upper.origin,
                     "the task's own pod has no container " + in_quotes(upper.primary_container) +
                         ", so Flyte fails the task",
                     "give the task a pod_template with that primary_container_name");
  }
  for (Container& each : containers) {
    if (const Container* over = container_named(upper.traced.pod.containers, each.name))
      override_resources(each, {over->requests, over->limits}, *platform_);
  }
  merge_pod(traced, upper.traced, {"the role's pod", upper.origin});
}

void FlytePodBuilder::resize(TracedPod& traced, const FlyteResources& resources) const {
  if (resources.empty()) return;
  Container& main = traced.pod.main_container();
  main = {.name = main.name};
  override_resources(main, resources, *platform_);
  complete_resources(main, *platform_);
  traced.credit(resources.source);
}

}  // namespace muster
