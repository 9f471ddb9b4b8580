#include "frameworks/flyte/stages/pod_builder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/maps.hpp"
#include "base/text.hpp"
#include "frameworks/flyte/stages/pod_templates.hpp"
#include "frameworks/flyte/stages/resources.hpp"
#include "frameworks/flyte/traps.hpp"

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

bool is_cut_by_own_limit(const Container& container) {
  return std::ranges::any_of(container.limits, [&](const auto& limit) {
    return !limit.second.is_zero() && amount_of(container.requests, limit.first) > limit.second;
  });
}

}  // namespace

FlytePodBuilder::FlytePodBuilder(FlyteLaunch& launch)
    : launch_(&launch),
      task_(&launch.task),
      platform_(&launch.platform),
      template_(base_template_of(launch)) {}

TracedPod FlytePodBuilder::build(bool interruptible, const FlyteResources& overrides) const {
  TracedPod traced = raw_pod();
  PodTemplate& pod = traced.pod;
  for (Container& each : pod.init_containers) size(traced, each, Part::kInit, overrides);
  for (Container& each : pod.containers)
    size(traced, each, &each == &pod.containers.front() ? Part::kPrimary : Part::kSidecar,
         overrides);
  const std::string downloader = add_co_pilot(traced);
  add_tolerations(traced, interruptible);
  select_nodes(traced, interruptible);
  if (template_ != nullptr) put_on_template(traced, *template_, downloader, *launch_);
  choose_accelerator(traced);
  add_metadata(pod, interruptible);
  if (pod.main_container().name.empty()) pod.main_container().name = "task";
  return traced;
}

// The container of a task without a pod has no name yet, as Flyte generates one that no template
// can match.
TracedPod FlytePodBuilder::raw_pod() const {
  const std::optional<FlytePod>& own = task_->pod_override ? task_->pod_override : task_->pod;
  if (!own) {
    TracedPod traced{.pod = {.containers = {Container()}}};
    for (const FlyteResources* step : {&task_->resources, &task_->launched}) {
      put_resources(traced.pod.main_container(), with_kubernetes_names(*step));
      traced.credit(step->source);
    }
    return traced;
  }
  TracedPod traced = own->traced;
  if (task_->pod) {
    const PodTemplate& replaced = task_->pod->traced.pod;
    traced.pod.labels.insert(replaced.labels.begin(), replaced.labels.end());
    traced.pod.annotations.insert(replaced.annotations.begin(), replaced.annotations.end());
  }
  std::vector<Container>& containers = traced.pod.containers;
  const auto primary = std::ranges::find(containers, own->primary_container, &Container::name);
  if (primary == containers.end()) {
    throw InputError(
        own->origin,
        "Flyte fails this task, as its pod has no container " + in_quotes(own->primary_container),
        "name one of its containers in primary_container_name");
  }
  std::rotate(containers.begin(), primary, primary + 1);
  const SettingSource gpu_source =
      traced.provenance.source_of({PlacementField::Kind::kRequest, std::string(kFlyteGpu)});
  for (auto* list : {&containers, &traced.pod.init_containers}) {
    for (Container& each : *list) rename_gpu(each, platform_->gpu_resource);
  }
  traced.credit(gpu_source);
  return traced;
}

// Sidecars are only kept within bounds. Init containers are treated like the primary container.
void FlytePodBuilder::size(TracedPod& traced, Container& container, Part part,
                           const FlyteResources& overrides) const {
  const bool is_sidecar = part == Part::kSidecar;
  const Container own = container;
  if (!is_sidecar) put_resources(container, overrides);
  traced.credit(overrides.source);
  if (container != own && container.sidecar) {
    launch_->report(flyte_traps::kResourcesCopied, overrides.source.origin,
                    fmt::format("Flyte gives {} to the init container {} too, which keeps running",
                                overrides.source.setting, in_quotes(container.name)),
                    "set the resources on the task itself, or make it an ordinary container");
  }
  if (template_ != nullptr) {
    fill_from_template(container, *template_, part == Part::kInit, is_sidecar, *launch_);
    traced.provenance.credit(traced.pod, template_->traced.provenance,
                             {"PodTemplate", template_->origin});
  }
  const SettingSource source =
      is_cut_by_own_limit(container)
          ? SettingSource{"the task's limits, which cut its request", task_->origin}
          : platform_->source_of("task_resources");
  adjust_resources(container, /*assigns_defaults=*/!is_sidecar, *launch_);
  traced.credit(source);
}

// Returns the name of the downloader, if there is one.
std::string FlytePodBuilder::add_co_pilot(TracedPod& traced) const {
  std::vector<Container>& init = traced.pod.init_containers;
  std::string downloader;
  if (task_->co_pilot.downloads) {
    downloader = init.emplace_back(platform_->co_pilot).name += "downloader";
  }
  if (task_->co_pilot.uploads) {
    Container& uploader = *init.insert(init.begin(), platform_->co_pilot);
    uploader.name += "uploader";
    uploader.sidecar = true;
    traced.pod.grace_period = platform_->co_pilot_timeout;
  }
  traced.pod.has_local_storage |= task_->co_pilot.downloads || task_->co_pilot.uploads;
  traced.credit(platform_->source_of("co-pilot"));
  return downloader;
}

void FlytePodBuilder::add_metadata(PodTemplate& pod, bool interruptible) const {
  pod.labels.insert(platform_->default_labels.begin(), platform_->default_labels.end());
  pod.annotations.insert(platform_->default_annotations.begin(),
                         platform_->default_annotations.end());
  merge_into(pod.labels, task_->labels);
  merge_into(pod.annotations, task_->annotations);
  pod.labels["interruptible"] = interruptible ? "true" : "false";
  launch_->report_traps_of("default-labels");
  launch_->report_traps_of("default-annotations");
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
  launch_->report_traps_of("default-node-selector");
  if (interruptible) {
    merge_into(selector, platform_->interruptible_node_selector);
    launch_->report_traps_of("interruptible-node-selector");
  }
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

// Only requests count, as the API server has not yet copied limits to them.
void FlytePodBuilder::tolerate_extended_resources(TracedPod& traced) const {
  std::vector<Toleration>& tolerations = traced.pod.constraints.tolerations;
  for (const std::string& resource : platform_->tolerated_extended_resources) {
    const auto asks = [&](const Container& each) { return each.requests.contains(resource); };
    const Toleration toleration{.key = resource, .effect = TaintEffect::kNoSchedule};
    if ((std::ranges::any_of(traced.pod.containers, asks) ||
         std::ranges::any_of(traced.pod.init_containers, asks)) &&
        std::ranges::count(tolerations, toleration) == 0)
      tolerations.push_back(toleration);
  }
  traced.credit(platform_->source_of("add-tolerations-for-extended-resources"));
}

}  // namespace muster
