#include "analysis/check/min_resources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/maps.hpp"
#include "base/text.hpp"
#include "scheduler/core/registry.hpp"

namespace muster {
namespace {

// The group of a job whose driver asks for its own pods has one member, but reserves room for all.
ResourceList needed_by_group(const RenderedJob& job) {
  if (job.job_template.allocation) return requests_of(job.job_template);
  JobTemplate exact = job.job_template;
  exact.group.stated.clear();
  exact.group.sum = GroupRule::Sum::kFirstPods;
  std::vector<const Role*> members;
  members.reserve(exact.roles.size());
  for (Role& role : exact.roles) {
    if (role.counted) role.counted = container_requests(role.pod);
    members.push_back(&role);
  }
  return pod_group_for(exact, members).min_resources.value_or(ResourceList());
}

bool can_state_minimum(const RenderedJob& job) {
  const GroupRule& rule = job.job_template.group;
  return !rule.min_resources_setting.empty() && !rule.summed_by_scheduler;
}

Remedies stating(const ResourceList& minimum, const RenderedJob& job) {
  if (!can_state_minimum(job)) return {};
  const std::string_view setting = job.job_template.group.min_resources_setting;
  // An operator works out a minResources that is left empty.
  const bool is_zero = std::ranges::all_of(minimum | std::views::values, &Quantity::is_zero);
  return {editing_job(fmt::format("set {} to {}", setting, is_zero ? "cpu 0" : describe(minimum)),
                      [minimum](JobTemplate& job_template) {
                        job_template.group.stated = minimum;
                        job_template.group.sum = GroupRule::Sum::kNothing;
                      })};
}

// The roles whose pods exist before the group is admitted, and so can make an autoscaler add nodes.
std::vector<const RenderedRole*> roles_before_admission(const RenderedJob& job,
                                                        const ClusterGate& gate) {
  std::vector<const RenderedRole*> roles;
  if (gate.holds_back_pods && job.job_template.group.holds_back_pods) return roles;
  for (const RenderedRole& role : job.roles) {
    if (role.start_order == 0) roles.push_back(&role);
  }
  return roles;
}

std::optional<ClusterGate> cluster_gate_of(const RenderedJob& job, const Rendering& rendering) {
  if (job.gang_scheduler == nullptr) return std::nullopt;
  return job.gang_scheduler->answers.renderer.cluster_gate(rendering.scenario().settings);
}

const ResourceList& allocatable_of(const EmptyNodeSet& nodes, const Rendering& rendering) {
  return rendering.scenario().pools[nodes.source].allocatable;
}

// The allocatable of the nodes that exist, and of the smallest that an autoscaler would add for the
// job's first pods.
ResourceList seen_at_gate(const RenderedJob& job, const ClusterGate& gate,
                          const Rendering& rendering) {
  ResourceList seen;
  for (const EmptyNodeSet& nodes : rendering.nodes()) {
    if (nodes.existing > 0) add_to(seen, allocatable_of(nodes, rendering), nodes.existing);
  }
  ResourceList first_pods;
  for (const RenderedRole* role : roles_before_admission(job, gate)) {
    add_to(first_pods, requests_of(role->pod), role->replicas);
    std::int64_t homeless = role->replicas;
    const PoolAccess* smallest = nullptr;
    const auto size = [](const PoolAccess* each) { return amount_of(each->nodes->room, kCpuName); };
    for (const PoolAccess& each : role->access) {
      homeless -= each.pods * each.nodes->existing;
      if (each.pods > 0 && each.nodes->can_grow() &&
          (smallest == nullptr || size(&each) < size(smallest)))
        smallest = &each;
    }
    // Roles may share the new nodes, so only the first role's are counted.
    if (homeless > 0 && smallest != nullptr && role == &job.roles.front())
      add_to(seen, allocatable_of(*smallest->nodes, rendering),
             (homeless - 1) / smallest->pods + 1);
  }
  raise_to(seen, first_pods);
  for (auto& [resource, amount] : seen) {
    amount = Quantity::thousandths(
        static_cast<Int128>(static_cast<double>(amount.in_thousandths()) * gate.overcommit));
  }
  return seen;
}

// How far `minimum` is above what the job's scheduler sees before an autoscaler acts, or "".
std::string excess_at_gate(const ResourceList& minimum, const RenderedJob& job,
                           const Rendering& rendering) {
  const auto gate = cluster_gate_of(job, rendering);
  const auto has_pool = [](const RenderedRole& role) { return !role.pools().empty(); };
  if (!gate || std::ranges::none_of(rendering.nodes(), &EmptyNodeSet::can_grow) ||
      !std::ranges::all_of(job.roles, has_pool))
    return "";
  ResourceList seen = seen_at_gate(job, *gate, rendering);
  for (const auto& [resource, amount] : minimum) {
    const bool is_absent =
        resource != kCpuName && resource != kMemoryName && amount_of(seen, resource).is_zero();
    if (gate->only_absent_resources && !is_absent) seen[resource] = amount;
  }
  return differences(minimum, seen, true);
}

// The fewest nodes of one pool that would have to exist, for each pool that the workers can use.
Remedies keeping_nodes(const RenderedJob& job, const Rendering& rendering) {
  ResourceList existing;
  for (const EmptyNodeSet& nodes : rendering.nodes())
    add_to(existing, allocatable_of(nodes, rendering), nodes.existing);
  Remedies remedies;
  for (const PoolAccess& each : job.roles.back().access) {
    const EmptyNodeSet& nodes = *each.nodes;
    if (each.pods == 0 || !nodes.can_grow() || nodes.one_of_many) continue;
    Int128 more = 0;
    for (const auto& [resource, amount] : job.group->min_resources.value_or(ResourceList())) {
      const Int128 lacking =
          amount.in_thousandths() - amount_of(existing, resource).in_thousandths();
      const Int128 of_one = amount_of(allocatable_of(nodes, rendering), resource).in_thousandths();
      if (lacking > 0 && of_one > 0) more = std::max(more, (lacking - 1) / of_one + 1);
    }
    if (more > nodes.count - nodes.existing) continue;
    const int least = nodes.existing + static_cast<int>(more);
    remedies.push_back(
        {.text =
             fmt::format("raise the min of the pool {} to {}", nodes.pool, counted(least, "node")),
         .edit_nodes = [least, index = &nodes - rendering.nodes().data()](
                           std::vector<EmptyNodeSet>& sets) { sets[index].existing = least; }});
  }
  return remedies;
}

// A minimum that asks only for the pods which exist before admission needs no node to be kept.
Remedies stating_first_pods(const RenderedJob& job, const Rendering& rendering) {
  const auto gate = cluster_gate_of(job, rendering);
  if (!gate) return {};
  ResourceList first_pods = {{std::string(kCpuName), {}}};
  for (const RenderedRole* role : roles_before_admission(job, *gate))
    add_to(first_pods, requests_of(role->pod), role->replicas);
  return stating(first_pods, job);
}

Remedies ways_past_gate(const RenderedJob& job, const RenderedRole& /*role*/,
                        const Rendering& rendering) {
  Remedies remedies = stating_what_is_needed(job);
  append_to(remedies, stating_first_pods(job, rendering));
  append_to(remedies, keeping_nodes(job, rendering));
  return remedies;
}

Remedies ways_to_match_pods(const RenderedJob& job, const RenderedRole& /*role*/,
                            const Rendering& rendering) {
  Remedies remedies = stating_what_is_needed(job);
  append_to(remedies, stating_first_pods(job, rendering));
  return remedies;
}

Finding mismatch_of_minimum(std::string message, const RenderedJob& job) {
  return {.message = std::move(message),
          .remedy = can_state_minimum(job)
                        ? "make the job smaller, or give it more room"
                        : "waive this, as the job's operator works out minResources by itself",
          .origin = job.job_template.group.origin,
          .propose = ways_to_match_pods};
}

}  // namespace

// Schedulers admit by CPU, memory and devices.
std::string differences(const ResourceList& amounts, const ResourceList& reference, bool above) {
  std::vector<std::string> parts;
  for (const auto& [resource, unused] : above ? amounts : reference) {
    const Quantity own = amount_of(amounts, resource);
    const Quantity other = amount_of(reference, resource);
    if (resource == kDiskName || resource == kPodsName || (above ? own <= other : own >= other))
      continue;
    parts.push_back(fmt::format("{} {} against {}", resource, own.text(), other.text()));
  }
  return joined(parts, ", ");
}

// Outside kube-scheduler's plugins, having none is the same as having too little.
bool has_min_resources(const RenderedJob& job) {
  const SchedulerPlugin* last = job.gang_scheduler != nullptr ? job.gang_scheduler : job.admitter;
  if (!job.group ||
      (last != nullptr && last->traits.has_queues && last->traits.pod_group_api.empty()))
    return false;
  return !job.group->min_resources->empty() ||
         ((last == nullptr || !last->traits.is_kube_scheduler) &&
          !job.job_template.group.is_object);
}

std::optional<QueueLimit> queue_limit_of(const RenderedJob& job, const Rendering& rendering) {
  const bool is_kubes =
      job.gang_scheduler != nullptr && job.gang_scheduler->traits.is_kube_scheduler;
  return (is_kubes ? *job.gang_scheduler : default_gang_scheduler())
      .answers.renderer.queue_limit(*job.workload, rendering.scenario().settings);
}

std::string shortfall_of_group(const RenderedJob& job) {
  return differences(job.group->min_resources.value_or(ResourceList()), needed_by_group(job),
                     false);
}

std::string refusal_of_group(const RenderedJob& job, const Rendering& rendering) {
  const ResourceList& minimum = *job.group->min_resources;
  if (const auto queue = queue_limit_of(job, rendering)) {
    ResourceList capability = queue->most;
    capability.insert(minimum.begin(), minimum.end());
    if (const std::string excess = differences(minimum, capability, true); !excess.empty())
      return fmt::format("minResources is above the capability of the queue {}: {}", queue->queue,
                         excess);
  }
  ResourceList total;
  for (const EmptyNodeSet& nodes : rendering.nodes()) add_to(total, nodes.room, nodes.count);
  const std::string excess = total.empty() ? "" : differences(minimum, total, true);
  return excess.empty() ? "" : "minResources is above the whole cluster: " + excess;
}

Remedies stating_what_is_needed(const RenderedJob& job) {
  return stating(needed_by_group(job), job);
}

// Under an autoscaler, a low minimum can be the only one that is ever admitted.
Findings find_low_minimum(const RenderedJob& job, const Rendering& rendering) {
  if (!has_min_resources(job)) return {};
  const std::string shortfall = shortfall_of_group(job);
  if (shortfall.empty() || !excess_at_gate(needed_by_group(job), job, rendering).empty()) return {};
  return {mismatch_of_minimum(
      "minResources is below what its pods request, so it is admitted without the room to run: " +
          shortfall,
      job)};
}

Findings find_high_minimum(const RenderedJob& job, const Rendering& rendering) {
  if (!has_min_resources(job) || job.job_template.group.stated.empty()) return {};
  if (const std::string refusal = refusal_of_group(job, rendering); !refusal.empty()) {
    Finding finding = mismatch_of_minimum(refusal + ", so it is never admitted", job);
    finding.remedy = "make the job smaller, or raise that limit";
    finding.severity = Severity::kError;
    return {finding};
  }
  ResourceList most = requests_of(job.job_template);
  add_to(most, requests_of(job.roles.back().pod),
         std::max(0, job.job_template.full_size() - job.job_template.workers()));
  const std::string excess = differences(*job.group->min_resources, most, true);
  if (excess.empty()) return {};
  return {mismatch_of_minimum(
      "minResources is above what all its pods request, so it waits for room that it never "
      "uses: " +
          excess,
      job)};
}

// This is no error, because other jobs' pods can make the cluster grow.
Findings find_blocked_scale_up(const RenderedJob& job, const Rendering& rendering) {
  const auto gate = cluster_gate_of(job, rendering);
  if (!gate || !has_min_resources(job) || !refusal_of_group(job, rendering).empty()) return {};
  const std::string excess = excess_at_gate(*job.group->min_resources, job, rendering);
  if (excess.empty()) return {};
  return {{.message = "it is admitted only if minResources fits the nodes that exist, and the "
                      "autoscaler adds none for pods that wait to be created: " +
                      excess,
           .remedy = std::string(gate->remedy),
           .origin = job.job_template.group.origin,
           .propose = ways_past_gate}};
}

}  // namespace muster
