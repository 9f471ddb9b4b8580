#include "analysis/place/placement.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "sim/engine/dry_run.hpp"
#include "sim/engine/simulation.hpp"

namespace muster {
namespace {

std::string full_name(const Pod& pod, const RunState& world) {
  return world.jobs[pod.owner.job].qualified_name_of(pod);
}

// Leaves out placeholders.
int count_of(int ClassCount::* state, const Group& group, const Catalog& catalog) {
  int count = 0;
  for (const ClassCount& class_count : group.class_counts)
    count += catalog[class_count.cls].is_placeholder ? 0 : class_count.*state;
  return group.exists() ? count : 0;
}

auto domains_of(const Job& job, const Cluster& cluster, const RunState& world) {
  decltype(Placement::Group::domains) domains;
  const Group& group = cluster[job.attempt.group];
  if (!group.exists() || group.job != job.id) return domains;
  for (const AssignedDomain& each : group.domains) {
    std::vector<std::string> names;
    for (const auto& [level, value] : cluster.pins().labels(each.pin)) names.push_back(value);
    if (names.empty()) names = {world.machines[cluster.pins().nodes(each.pin).front()].name()};
    const std::string& pod_set =
        cluster.spec_of(job.attempt.group).admission->pod_set_names.at(each.pod_set);
    domains[pod_set][joined(names, "/")] = each.count;
  }
  return domains;
}

Placement::Group summarise(const Job& job, DryRun& dry_run, const RunState& world) {
  const Cluster& cluster = dry_run.cluster();
  // An evicted job's group is gone, and another job's group can have taken its id.
  const Group gone;
  const Group& group = cluster[job.attempt.group].job == job.id
                           ? cluster[cluster.placing_group(job.attempt.group)]
                           : gone;
  const Catalog& catalog = cluster.catalog();
  return {
      .phase = group.phase,
      .min_member = catalog[job.plan->groups().back()].min_member,
      .bound = count_of(&ClassCount::held, group, catalog) + group.succeeded + group.failed,
      .pending = count_of(&ClassCount::pending, group, catalog),
      .evicted = static_cast<int>(std::ranges::count_if(dry_run.preemptions(),
                                                        [&](const auto& each) {
                                                          return each.victim.owner.job == job.id &&
                                                                 each.victim.group != kNo<GroupId>;
                                                        })),
      .domains = domains_of(job, cluster, world)};
}

}  // namespace

Placement place(const CompiledScenario& compiled, std::uint64_t seed) {
  RunSnapshot snapshot(compiled, {.seed = seed}, std::nullopt);
  const RunState& world = snapshot.world();
  DryRun dry_run(world.cluster, compiled.schedulers(), 0);
  dry_run.settle();

  Placement result;
  for (const PodId id : world.cluster.pods().ids()) {
    const Pod& pod = dry_run.cluster()[id];
    if (!world.cluster.is({id, pod.sequence}, PodPhase::kPending)) continue;
    if (pod.held()) result.placements[full_name(pod, world)] = world.machines[pod.node].name();
    if (pod.phase != PodPhase::kPending) continue;
    result.pending[full_name(pod, world)] =
        describe(dry_run.refusal_of(pod.owner.job), compiled.resources());
  }
  for (const auto& [victim, preemptor] : dry_run.preemptions()) {
    result.evictions[full_name(victim, world)] =
        preemptor.owner.job == kNo<JobId> ? "" : full_name(preemptor, world);
  }
  for (const Job& job : world.jobs) {
    for (const PodOwner& owner : job.attempt.missing)
      result.pending[full_name({.owner = owner}, world)] =
          describe({Reason::kQuota}, compiled.resources());
    const Workload& workload = *job.plan->workload;
    if (workload.existing->object() != nullptr && job.attempt.group != kNo<GroupId>) {
      result.groups[workload.name_space + "/" + workload.existing->object()->name] =
          summarise(job, dry_run, world);
    }
  }
  return result;
}

}  // namespace muster
