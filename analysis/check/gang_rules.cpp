#include "analysis/check/gang_rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "analysis/check/exclusive_domains.hpp"
#include "analysis/check/min_resources.hpp"
#include "analysis/check/placement_remedies.hpp"
#include "analysis/check/required_topology.hpp"
#include "base/maps.hpp"
#include "base/text.hpp"
#include "scheduler/core/registry.hpp"

namespace muster {
namespace {

std::int64_t most_pods(const RenderedRole& role) {
  std::int64_t pods = 0;
  for (const PoolAccess& each : role.access) pods += each.pods * each.nodes->count;
  return pods;
}

// A scheduler that takes whole jobs gets the later pods together with the first.
RoleCounts pods_to_start(const RenderedJob& job) {
  const bool whole = is_taken_whole(job) && job.job_template.last_start_order() > 0;
  return whole ? job.job_template.role_counts() : job.job_template.minimum_to_start();
}

// The smallest sum of `measure` over a set of pods with which the job can start.
template <typename Measure>
Quantity least_to_start(const RenderedJob& job, Measure measure) {
  std::vector<std::pair<Quantity, const Role*>> roles;
  roles.reserve(job.roles.size());
  for (const Role& role : job.roles) roles.emplace_back(measure(role.pod), &role);
  std::ranges::sort(roles, {}, &decltype(roles)::value_type::first);
  RoleCounts wanted = pods_to_start(job);
  Quantity sum;
  for (const auto& [amount, role] : roles) {
    const int taken = std::min(wanted[role->kind], std::max(role->replicas, 1));
    wanted[role->kind] -= taken;
    sum += amount * taken;
  }
  return sum;
}

std::string shortage_of_allowance(const RenderedJob& job, const Rendering& rendering) {
  for (const QuotaLimit& quota : rendering.scenario().admission.quotas) {
    const Quantity needed =
        least_to_start(job, [&](const PodTemplate& pod) { return quota.usage_of(pod); });
    if (needed <= quota.hard) continue;
    return fmt::format("it needs {} {} to start, and the ResourceQuota {} allows {}", quota.measure,
                       needed.text(), quota.name, quota.hard.text());
  }
  const auto queue = queue_limit_of(job, rendering);
  if (!queue || !std::ranges::all_of(job.roles, goes_to_default_gang_scheduler)) return "";
  for (const auto& entry : queue->most) {
    const Quantity needed = least_to_start(
        job, [&](const PodTemplate& pod) { return amount_of(requests_of(pod), entry.first); });
    if (needed <= entry.second) continue;
    return fmt::format("it needs {} {} to start, and the queue {} allows {}", entry.first,
                       needed.text(), queue->queue, entry.second.text());
  }
  return "";
}

// Why the empty cluster cannot hold the job's minimum, or "". It tests each role alone, and then
// the summed requests if the job needs all its pods. Both tests are optimistic, so a job that
// passes may still not fit.
std::string shortage_of_nodes(const RenderedJob& job) {
  RoleCounts possible;
  for (const RenderedRole& role : job.roles)
    possible[role.kind] +=
        static_cast<int>(std::min<std::int64_t>(std::max(role.replicas, 1), most_pods(role)));
  const RoleCounts minimum = pods_to_start(job);
  const int by_group = job.group ? job.group->min_member : 0;
  if (possible.short_of(minimum) > 0 || possible.all() < by_group) {
    const int needed = std::max(minimum.all(), by_group);
    const bool spreads = std::ranges::any_of(job.roles, &RenderedRole::is_one_to_a_node);
    return fmt::format(
        "it needs {} at once, and the empty cluster holds {}{}", counted(needed, "pod"),
        std::min(possible.all(), needed - possible.short_of(minimum)),
        spreads ? ", as a host port or anti-affinity keeps them on different nodes" : "");
  }
  if (std::max(minimum.all(), by_group) < job.job_template.pods()) return "";
  ResourceList room;
  for (std::size_t index = 0; index < job.roles.front().access.size(); ++index) {
    const EmptyNodeSet& nodes = *job.roles.front().access[index].nodes;
    if (std::ranges::any_of(job.roles,
                            [&](const RenderedRole& role) { return role.access[index].pods > 0; }))
      add_to(room, nodes.room, nodes.count);
  }
  const std::string excess = differences(requests_of(job.job_template), room, true);
  return excess.empty()
             ? shortage_of_domains(job)
             : "its pods need more than the nodes that they may use have in all: " + excess;
}

// Takes workers from the largest role, until the job has no more than `most`.
void limit_workers(JobTemplate& job_template, int most) {
  const int excess = job_template.workers() - most;
  Role& role = *std::ranges::max_element(job_template.roles, {}, [](const Role& each) {
    return each.kind == RoleKind::kWorker ? each.replicas : -1;
  });
  role.replicas = std::max(1, role.replicas - std::max(excess, 0));
  job_template.min_workers = std::min(job_template.min_workers, job_template.workers());
  GroupRule& rule = job_template.group;
  if (rule.min_member) rule.min_member = std::min(*rule.min_member, job_template.pods());
  for (auto& [task, minimum] : rule.min_task_member) {
    if (lower_case(task) == role.name) minimum = std::min(minimum, role.replicas);
  }
}

// Why the job can never have the pods that it needs, or "".
std::string shortage_of(const RenderedJob& job, const Rendering& rendering) {
  if (job.job_template.initializers() > 0 && !is_taken_whole(job)) {
    // The initializers have gone by the time the other pods need their room.
    JobTemplate rest = job.job_template;
    std::erase_if(rest.roles, [](const Role& role) { return role.is_initializer; });
    return shortage_of(rendering.render(*job.workload, rest, job.attempt), rendering);
  }
  std::string fault = shortage_of_allowance(job, rendering);
  if (!fault.empty() || lacks_a_pool(job) || doubt_of_minimum(job, rendering)) return fault;
  fault = shortage_of_nodes(job);
  if (fault.empty()) fault = shortage_of_topology(job, rendering);
  if (fault.empty() && has_min_resources(job) && job.job_template.group.stated.empty())
    return refusal_of_group(job, rendering);
  return fault;
}

Remedies raising_quotas(const RenderedJob& job, const Rendering& rendering) {
  std::vector<QuotaLimit> raised = rendering.scenario().admission.quotas;
  std::vector<std::string> phrases;
  for (QuotaLimit& quota : raised) {
    const Quantity needed =
        least_to_start(job, [&](const PodTemplate& pod) { return quota.usage_of(pod); });
    if (needed <= quota.hard) continue;
    quota.hard = needed;
    phrases.push_back(
        fmt::format("{} in the ResourceQuota {} to {}", quota.measure, quota.name, needed.text()));
  }
  if (phrases.empty()) return {};
  return {{.text = "raise " + joined(phrases, " and "),
           .edit_quotas = [raised](std::vector<QuotaLimit>& quotas) { quotas = raised; }}};
}

Remedies ways_to_reach_minimum(const RenderedJob& job, const RenderedRole& /*role*/,
                               const Rendering& rendering) {
  const auto can_start_with = [&](int workers) {
    JobTemplate smaller = job.job_template;
    limit_workers(smaller, workers);
    return shortage_of(rendering.render(*job.workload, smaller, job.attempt), rendering).empty();
  };
  const auto sizes = std::views::iota(1, std::max(1, job.job_template.workers()));
  const auto most =
      static_cast<int>(std::ranges::partition_point(sizes, can_start_with) - sizes.begin());
  Remedies remedies = relaxing_topology(job);
  if (most > 0) {
    add_resizing(remedies,
                 editing_job("lower the job and its minimum to " +
                                 counted(most, job.job_template.terms.worker),
                             [most](JobTemplate& each) { limit_workers(each, most); }),
                 job);
  }
  append_to(remedies, raising_quotas(job, rendering));
  append_to(remedies, adding_nodes(job.roles.back(), job.job_template.workers() - most, rendering));
  return remedies;
}

Remedies ways_to_one_scheduler(const RenderedJob& job, const RenderedRole& role,
                               const Rendering& /*rendering*/) {
  const auto moving = [&](const RenderedRole& moved, const RenderedRole& other) {
    const std::string_view common = job.job_template.terms.scheduler_setting;
    const auto& roles = job.workload->templates.front().roles;
    const auto given = std::ranges::find(roles, moved.name, &Role::name);
    // A role's own setting wins over the one that covers all roles.
    const bool has_own = given != roles.end() && !given->pod.scheduler_name.empty();
    return editing_pod(
        common.empty() || has_own
            ? fmt::format("set the schedulerName of the {} to {}", moved.name, other.scheduler)
            : fmt::format("set {} to {}", common, other.scheduler),
        moved.name, [name = other.scheduler](PodTemplate& pod) { pod.scheduler_name = name; });
  };
  return {moving(role, job.roles.front()), moving(job.roles.front(), role)};
}

}  // namespace

bool goes_to_default_gang_scheduler(const RenderedRole& role) {
  return role.plugin == &default_gang_scheduler();
}

bool is_taken_whole(const RenderedJob& job) {
  const SchedulerPlugin* plugin = job.roles.front().plugin;
  return plugin != nullptr && plugin->traits.takes_whole_jobs;
}

bool lacks_a_pool(const RenderedJob& job) {
  return std::ranges::any_of(job.roles,
                             [](const RenderedRole& role) { return most_pods(role) == 0; });
}

Remedies adding_nodes(const RenderedRole& role, std::int64_t pods, const Rendering& rendering) {
  constexpr std::size_t kMostPools = 3;
  std::set<std::string> pools;
  Remedies remedies;
  for (const PoolAccess& each : role.access) {
    if (each.pods == 0 || each.nodes->one_of_many || pools.size() == kMostPools ||
        !pools.insert(each.nodes->pool).second)
      continue;
    const auto more = static_cast<int>((std::max<std::int64_t>(pods, 1) - 1) / each.pods + 1);
    remedies.push_back({.text = fmt::format("let the pool {} have {}", each.nodes->pool,
                                            counted(more, "more node")),
                        .edit_nodes = [more, index = each.nodes - rendering.nodes().data()](
                                          std::vector<EmptyNodeSet>& sets) {
                          if (!sets[index].can_grow()) sets[index].existing += more;
                          sets[index].count += more;
                        }});
  }
  return remedies;
}

std::optional<Doubt> doubt_of_minimum(const RenderedJob& job, const Rendering& rendering) {
  if (lacks_a_pool(job) || shortage_of_nodes(job).empty()) return std::nullopt;
  for (const RenderedRole& role : job.roles) {
    if (auto doubt = doubt_of_refusal(role.pod, rendering.scenario())) return doubt;
  }
  return std::nullopt;
}

Findings find_unreachable_minimum(const RenderedJob& job, const Rendering& rendering) {
  int first_pods = 0;
  for (const Role& role : job.roles) first_pods += role.start_order == 0 ? role.replicas : 0;
  if (job.group && job.group->min_member > first_pods) {
    const auto propose = [first_pods](const RenderedJob&, const RenderedRole&, const Rendering&) {
      return Remedies{
          editing_job(fmt::format("lower it to {}", first_pods),
                      [first_pods](JobTemplate& each) { each.group.min_member = first_pods; })};
    };
    return {{.message = fmt::format("minMember is {}, but only {} can exist before any runs",
                                    job.group->min_member, counted(first_pods, "pod")),
             .remedy = "lower it, and make the job smaller",
             .origin = job.job_template.group.origin,
             .propose = propose}};
  }
  std::string fault = shortage_of(job, rendering);
  if (fault.empty()) return {};
  return {{.message = std::move(fault),
           .remedy = "make the job's pods smaller, or give it more room",
           .propose = ways_to_reach_minimum}};
}

// A job that needs all those pods to start comes under unreachable-minimum.
Findings find_host_port_limits(const RenderedJob& job, const Rendering& /*rendering*/) {
  Findings findings;
  for (const RenderedRole& role : job.roles) {
    if (role.pod.host_ports.empty() || lacks_a_pool(job)) continue;
    const bool is_elastic = job.job_template.allocation && &role == &job.roles.back();
    const int wanted = is_elastic ? job.job_template.full_size() : role.replicas;
    const std::int64_t nodes = most_pods(role);
    ResourceList of_two;
    add_to(of_two, requests_of(role.pod), 2);
    const auto holds_two = [&](const EmptyNodeSet& each) { return each.has_room_for(of_two); };
    if (nodes >= wanted || usable_pools(role, holds_two).empty() || !shortage_of_nodes(job).empty())
      continue;
    const auto propose = [lacking = wanted - nodes](const RenderedJob&, const RenderedRole& own,
                                                    const Rendering& cluster) {
      return adding_nodes(own, lacking, cluster);
    };
    findings.push_back(
        {.message = fmt::format("each of its {} takes the host port {}, and it can use only {}",
                                counted(wanted, "pod"), role.pod.host_ports.front().port,
                                counted(nodes, "node")),
         .remedy = "give its pods no fixed port on the host",
         .role = role.name,
         .propose = propose});
  }
  return findings;
}

Findings find_split_schedulers(const RenderedJob& job, const Rendering& /*rendering*/) {
  const RenderedRole& first = job.roles.front();
  Findings findings;
  for (const RenderedRole& role : job.roles) {
    if (role.scheduler == first.scheduler) continue;
    findings.push_back({.message = fmt::format("it is left to {}, while the {} goes to {}",
                                               role.scheduler, first.name, first.scheduler),
                        .remedy = "give every role the same schedulerName",
                        .origin = first.origin_of(PlacementField::Kind::kScheduler, ""),
                        .role = role.name,
                        .propose = ways_to_one_scheduler});
  }
  return findings;
}

}  // namespace muster
