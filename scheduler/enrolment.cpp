#include "scheduler/enrolment.hpp"

#include <algorithm>

#include "models/text.hpp"

namespace muster {

std::vector<const Role*> Applicant::members() const {
  std::vector<const Role*> roles;
  for (std::size_t index = 0; index < form->roles.size(); ++index) {
    if (parts[index].joins) roles.push_back(parts[index].role);
  }
  return roles;
}

const StandingGroup* Applicant::standing_group() const {
  return workload->standing && workload->standing->group ? &*workload->standing->group : nullptr;
}

std::optional<PodGroup> Applicant::own_group() const {
  if (const StandingGroup* standing = standing_group()) return standing->spec;
  const std::vector<const Role*> roles = members();
  if (!has_own_group(*form, roles.size())) return std::nullopt;
  PodGroup group = pod_group_for(*form, roles);
  if (group.min_resources->empty() || form->group.sums_for_volcano) group.min_resources.reset();
  return group;
}

void Enrolment::bar(GroupSpec& spec, Refusal why, const Applicant& applicant, std::string fault,
                    std::string remedy) {
  if (spec.bar) return;
  spec.bar = why;
  const bool lacks_queue = why.reason == Reason::kQueueMissing;
  note(applicant, lacks_queue ? kMissingQueueRule : kUnreachableRule, std::move(fault),
       std::move(remedy));
  barred_by = slips.back().text();
}

Enrolment enrol_by_name(const Applicant& applicant, std::optional<PodGroup> group,
                        std::string (*name_in)(const PodTemplate&), Catalog& catalog,
                        SchedulerId id) {
  Enrolment enrolment;
  std::string named;
  for (std::size_t index = 0; index < applicant.parts.size(); ++index) {
    const std::string name = name_in(applicant.parts[index].role->pod);
    if (name.empty()) enrolment.outsiders.push_back(index);
    if (named.empty()) named = name;
  }
  if (named.empty() || (group && !applicant.form->group.is_object)) enrolment.outsiders.clear();
  if (!group && named.empty()) return enrolment;

  GroupSpec spec{.scheduler = id, .queue = kNo<QueueId>};
  if (group) {
    spec.min_member = group->min_member;
    spec.timeout = group->timeout.value_or(0);
    if (group->min_resources) spec.min_resources = catalog.resources().dense(*group->min_resources);
  } else {
    enrolment.bar(spec, {Reason::kGroupMissing}, applicant,
                  "its pods name the PodGroup " + in_quotes(named) +
                      ", which is not among the inputs, so they never start",
                  "add the PodGroup");
  }
  enrolment.group = catalog.add(std::move(spec));
  return enrolment;
}

}  // namespace muster
