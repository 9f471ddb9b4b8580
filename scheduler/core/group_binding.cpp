#include "scheduler/core/group_binding.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "scheduler/core/registry.hpp"

namespace muster {

std::vector<const Role*> JobRequest::members() const {
  std::vector<const Role*> roles;
  for (std::size_t index = 0; index < job_template->roles.size(); ++index) {
    if (parts[index].joins) roles.push_back(parts[index].role);
  }
  return roles;
}

std::optional<PodGroup> JobRequest::own_group() const {
  if (existing_group != nullptr) return existing_group->spec;
  const std::vector<const Role*> roles = members();
  if (!has_own_group(*job_template, roles.size())) return std::nullopt;
  PodGroup group = pod_group_for(*job_template, roles);
  if (group.min_resources->empty() || job_template->group.summed_by_scheduler)
    group.min_resources.reset();
  return group;
}

void GroupBinding::refuse(GroupSpec& spec, Refusal why, const JobRequest& request,
                          std::string fault, std::string remedy) {
  if (spec.inadmissible) return;
  spec.inadmissible = why;
  const bool lacks_queue = why.reason == Reason::kQueueMissing;
  note(request, lacks_queue ? kMissingQueueRule : kUnreachableRule, std::move(fault),
       std::move(remedy));
  why_inadmissible = misconfigurations.back().text();
}

GroupBinding bind_named_group(const JobRequest& request, const std::optional<PodGroup>& group,
                              Catalog& catalog, SchedulerId id) {
  GroupBinding binding;
  std::string named;
  for (std::size_t index = 0; index < request.parts.size(); ++index) {
    const std::string name = scheduler_plugin(id).group_named_by(request.parts[index].role->pod);
    if (name.empty()) binding.ungrouped_parts.push_back(index);
    if (named.empty()) named = name;
  }
  if (named.empty() || (group && !request.job_template->group.is_object))
    binding.ungrouped_parts.clear();
  if (!group && named.empty()) return binding;

  GroupSpec spec{.scheduler = id, .queue = kNo<QueueId>};
  if (group) {
    spec.min_member = group->min_member;
    spec.details = *group;
    if (group->min_resources) spec.min_resources = catalog.resources().dense(*group->min_resources);
  } else {
    binding.refuse(spec, {Reason::kGroupMissing}, request,
                   "its pods name the PodGroup " + in_quotes(named) +
                       ", which is not among the inputs, so they never start",
                   "add the PodGroup");
  }
  binding.group = catalog.add(std::move(spec));
  return binding;
}

}  // namespace muster
