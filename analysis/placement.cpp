#include "analysis/placement.hpp"

#include <algorithm>

#include "sim/rehearsal.hpp"
#include "sim/simulation.hpp"

namespace muster {
namespace {

std::string full_name(const Pod& pod, const World& world) {
  return world.jobs[pod.owner.job].qualified_name_of(pod);
}

// Leaves out placeholders.
int count_of(int Tally::* state, const Group& group, const Catalog& catalog) {
  int count = 0;
  for (const Tally& tally : group.tallies)
    count += catalog[tally.cls].is_placeholder ? 0 : tally.*state;
  return group.exists() ? count : 0;
}

Placement::Group summarise(const Job& job, Rehearsal& rehearsal) {
  const Group& group = rehearsal.cluster()[job.group];
  const Catalog& catalog = rehearsal.cluster().catalog();
  return {
      .phase = group.phase,
      .min_member = catalog[job.plan->group].min_member,
      .bound = count_of(&Tally::held, group, catalog) + group.succeeded + group.failed,
      .pending = count_of(&Tally::pending, group, catalog),
      .evicted = static_cast<int>(std::ranges::count(
          rehearsal.preemptions(), job.group, [](const auto& each) { return each.victim.group; }))};
}

}  // namespace

Placement place(const Blueprint& blueprint, std::uint64_t seed) {
  Scene scene(blueprint, {.seed = seed}, std::nullopt);
  const World& world = scene.world();
  Rehearsal rehearsal(world.cluster, blueprint.schedulers(), 0);
  rehearsal.settle();

  Placement result;
  for (const PodId id : world.cluster.pods().ids()) {
    const Pod& pod = rehearsal.cluster()[id];
    if (!world.cluster.is({id, pod.sequence}, PodPhase::kPending)) continue;
    if (pod.held()) result.placements[full_name(pod, world)] = world.machines[pod.node].name();
    if (pod.phase != PodPhase::kPending) continue;
    result.pending[full_name(pod, world)] =
        describe(rehearsal.refusal_of(pod.owner.job), blueprint.resources());
  }
  for (const auto& [victim, preemptor] : rehearsal.preemptions()) {
    result.evictions[full_name(victim, world)] = full_name(preemptor, world);
  }
  for (const Job& job : world.jobs) {
    for (const PodOwner& owner : job.missing)
      result.pending[full_name({.owner = owner}, world)] =
          describe({Reason::kQuota}, blueprint.resources());
    const Workload& workload = *job.plan->workload;
    if (workload.standing->group && job.group != kNo<GroupId>) {
      result.groups[workload.name_space + "/" + workload.standing->group->name] =
          summarise(job, rehearsal);
    }
  }
  return result;
}

}  // namespace muster
