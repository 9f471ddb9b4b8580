#include "analysis/check/rendering.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "analysis/check/alike_nodes.hpp"
#include "analysis/check/exclusive_domains.hpp"
#include "analysis/check/scheduler_renderer.hpp"
#include "base/text.hpp"
#include "models/cloud/launch_barrier.hpp"
#include "models/kube/pool_name.hpp"
#include "scheduler/core/placement/eligibility.hpp"
#include "scheduler/core/routing.hpp"
#include "sim/compile/compiled_scenario.hpp"

namespace muster {
namespace {

std::vector<EmptyNodeSet> empty_nodes_of(const Scenario& scenario) {
  if (scenario.pools.empty()) return {};
  Scenario cluster{.origin = scenario.origin,
                   .admission = scenario.admission,
                   .pools = scenario.pools,
                   .daemon_sets = scenario.daemon_sets};
  cluster.autoscaling = scenario.autoscaling;
  const CompiledScenario bare(std::move(cluster), CompiledScenario::Purpose::kSnapshot);
  std::vector<EmptyNodeSet> all;
  for (const PoolPlan& plan : bare.pools()) {
    const NodePool& pool = *plan.pool;
    if (pool.most_nodes() == 0 && !scenario.autoscaling.is_offering(pool)) continue;
    EmptyNodeSet& nodes = all.emplace_back(
        EmptyNodeSet{listed_name(pool), pool.kind, {}, pool.most_nodes(), pool.is_spot()});
    nodes.kind.cordoned = false;
    nodes.existing = pool.count;
    nodes.one_of_many = scenario.autoscaling.is_offering(pool);
    nodes.source = static_cast<std::size_t>(&plan - bare.pools().data());
    nodes.unexpected_memory = Quantity::whole(plan.room[kMemory] - plan.expected_room[kMemory]);
    const Amounts& room = plan.room;
    for (ResourceId resource = 0; resource < room.size(); ++resource) {
      if (room[resource] > 0)
        nodes.room[bare.resources().name(resource)] =
            ResourceTable::quantity(resource, room[resource]);
    }
  }
  return all;
}

std::string obstacle_among_labels(const NodeConstraints& constraints, const NodeKind& kind) {
  for (const auto& entry : constraints.node_selector) {
    if (!has_labels(kind.labels, {entry})) return entry.first + "=" + entry.second;
  }
  return "the required affinity";
}

PoolAccess access_to(const EmptyNodeSet& nodes, const NodeConstraints& constraints,
                     const ResourceList& requests) {
  PoolAccess access{&nodes, eligibility(constraints, nodes.kind).refusal};
  if (access.refusal == Reason::kTaint) {
    access.obstacle = repelling_taints(nodes.kind.taints, constraints.tolerations).front().text();
  }
  if (access.refusal == Reason::kSelector)
    access.obstacle = obstacle_among_labels(constraints, nodes.kind);
  if (const VolumeTopology* volume =
          constraints.volume_out_of_reach(nodes.kind.name, nodes.kind.labels);
      volume != nullptr && access.refusal == Reason::kVolume)
    access.obstacle = volume->fault.empty() ? "its volume's " + volume->text()
                                            : "its volume, as " + volume->fault;
  if (access.refusal != Reason::kNone) return access;
  Int128 pods = std::numeric_limits<int>::max();
  for (const auto& [resource, amount] : requests) {
    if (amount.is_zero()) continue;
    pods =
        std::min(pods, amount_of(nodes.room, resource).in_thousandths() / amount.in_thousandths());
    if (pods == 0) return {&nodes, Reason::kTooLarge, resource};
  }
  access.pods = static_cast<std::int64_t>(pods);
  return access;
}

// Under the admitter's choice that gets furthest on these nodes.
PoolAccess best_access_to(const EmptyNodeSet& nodes, const RenderedRole& role,
                          const ResourceList& requests) {
  if (role.admitted_constraints.empty()) return access_to(nodes, role.pod.constraints, requests);
  std::vector<PoolAccess> choices;
  choices.reserve(role.admitted_constraints.size());
  for (const NodeConstraints& each : role.admitted_constraints)
    choices.push_back(access_to(nodes, each, requests));
  return std::ranges::max(choices, {}, [](const PoolAccess& each) {
    return std::pair(each.pods, each.refusal == Reason::kTooLarge);
  });
}

const NodePool* best_withheld(const RenderedRole& role, const Scenario& scenario) {
  std::vector<const NodePool*> holders;
  for (const PoolAccess& each : role.withheld) {
    if (each.pods > 0) holders.push_back(&scenario.pools[each.nodes->source]);
  }
  if (holders.empty()) return nullptr;
  return std::ranges::min(holders, {}, [&](const NodePool* pool) {
    return std::pair(!is_crowded_out(*pool, scenario.autoscaling), pool->price_per_hour);
  });
}

std::optional<Doubt> doubt_about(const RenderedRole& role, const ResourceList& requests,
                                 const Scenario& scenario) {
  if (role.withheld_offering != nullptr &&
      is_crowded_out(*role.withheld_offering, scenario.autoscaling))
    return doubt_of_limits(*role.withheld_offering, scenario);
  std::optional<Doubt> doubt;
  for (const PoolAccess& each : role.access) {
    if (each.pods == 0) continue;
    const NodePool& pool = scenario.pools[each.nodes->source];
    Quantity memory = amount_of(requests, kMemoryName);
    memory += each.nodes->unexpected_memory;
    doubt = memory > amount_of(each.nodes->room, kMemoryName)
                ? doubt_of_memory(pool)
                : doubt_of_fit(role.pod, pool, scenario);
    if (!doubt) return std::nullopt;
  }
  return doubt ? doubt : doubt_of_refusal(role.pod, scenario);
}

void settle_scheduler(RenderedRole& role, const Scenario& scenario) {
  std::string& name = role.pod.scheduler_name;
  const auto& forced = scenario.scheduler_override;
  const bool chosen_here = forced || name.empty();
  const SchedulerChoice choice = forced.value_or(scenario.scheduler);
  if (chosen_here) name = choice.name;
  for (const SchedulerPlugin* plugin : scheduler_plugins()) {
    if (name == plugin->traits.name) name = plugin->traits.pod_scheduler_name;
  }
  if (const auto id = scheduler_named(name, scenario.settings))
    role.plugin = &scheduler_plugin(*id);
  role.scheduler = name;
  const char* setting = forced ? "schedulerOverride" : "scheduler";
  role.credit(chosen_here
                  ? SettingSource{choice.origin.source ? setting : "the default", choice.origin}
                  : role.provenance.source_of({PlacementField::Kind::kScheduler}));
}

void add_admitted_constraints(RenderedJob& job, const AdmissionSpec& admission,
                              const Catalog& catalog) {
  for (std::size_t index = 0; index < job.roles.size(); ++index) {
    RenderedRole& role = job.roles[index];
    std::set<NodeConstraints> choices;
    for (const ClassId cls : admission.roles[index].classes)
      choices.insert(catalog[cls].pod->constraints);
    if (choices.size() == 1 && *choices.begin() != role.pod.constraints) {
      role.pod.constraints = *choices.begin();
      role.credit({"admission"});
    } else if (choices.size() > 1) {
      role.admitted_constraints.assign(choices.begin(), choices.end());
    }
  }
}

void leave_out_refused_workloads(Scenario& scenario) {
  std::erase_if(scenario.workloads, [&](const Workload& workload) {
    try {
      for (const JobTemplate& job_template : workload.templates) {
        for (const Role& role : job_template.roles) {
          PodTemplate pod = role.pod;
          scenario.admission.admit(pod, workload.origin, job_template.terms.cpu_limit_setting);
        }
      }
      return false;
    } catch (const InputError& error) {
      scenario.leave_out_or_throw({workload.origin, "workload", workload.name_space, workload.name},
                                  error);
      return true;
    }
  });
}

void put_to_gang_scheduler(RenderedJob& job, const Scenario& scenario) {
  std::set<std::string> resources;
  for (const auto& [name, classes] : scenario.admission.devices.quota_resources)
    resources.insert(name);
  std::vector<const Role*> roles;
  for (const Role& role : job.job_template.roles) {
    roles.push_back(&role);
    for (const auto& [resource, amount] : requests_of(role.pod)) resources.insert(resource);
  }
  const auto is_kubes = [&](const Role* role) {
    return placer_for(role->pod, *job.workload, scenario) == kKubeScheduler &&
           !admitter_for(role->pod, *job.workload, scenario);
  };
  if (std::ranges::all_of(roles, is_kubes)) return;
  Catalog catalog(ResourceTable(resources), scenario.settings);
  try {
    Route found = route(*job.workload, job.job_template, roles, scenario, catalog);
    job.misconfigurations = std::move(found.misconfigurations);
    const auto lacks_queue = [&](const auto& stage) {
      return stage && catalog[stage->binding.group].queue == kNo<QueueId> &&
             scheduler_plugin(stage->scheduler)
                 .answers.renderer.has_given_queues(scenario.settings);
    };
    job.lacks_queue = lacks_queue(found.admitter) || lacks_queue(found.gang);
    if (found.admitter) {
      job.admitter = &scheduler_plugin(found.admitter->scheduler);
      add_admitted_constraints(job, catalog.edit_admission(found.admitter->binding.group), catalog);
    }
    job.placer_has_queues = queue_setting_is_placers(*job.workload, scenario);
    if (!found.gang) return;
    job.gang_scheduler = &scheduler_plugin(found.gang->scheduler);
    job.has_placeholders = !found.gang->binding.placeholders.empty();
    job.implied_task_groups = std::move(found.gang->binding.implied_task_groups);
  } catch (const InputError& error) {
    job.routing_error = error;
  }
}

// An operator makes a PodGroup only for a scheduler that reads it, whereas a job that declares one
// always has it.
std::optional<PodGroup> own_group_of(const RenderedJob& job) {
  const bool is_kubes =
      job.gang_scheduler != nullptr && job.gang_scheduler->traits.is_kube_scheduler;
  std::vector<const Role*> members;
  for (const RenderedRole& role : job.roles) {
    if (role.plugin == &default_gang_scheduler() || is_kubes) members.push_back(&role);
  }
  if (!has_own_group(job.job_template, members.size())) return std::nullopt;
  if (members.empty() && !job.job_template.group.task_groups.empty()) return std::nullopt;
  PodGroup group = pod_group_for(job.job_template, members);
  group.queue = job.workload->queue_setting();
  if (is_kubes && (!job.gang_scheduler->answers.renderer.has_min_resources() ||
                   job.job_template.group.summed_by_scheduler))
    group.min_resources->clear();
  return group;
}

}  // namespace

bool EmptyNodeSet::has_room_for(const ResourceList& requests) const {
  return std::ranges::all_of(
      requests, [&](const auto& each) { return each.second <= amount_of(room, each.first); });
}

bool RenderedRole::is_one_to_a_node() const {
  return !pod.host_ports.empty() ||
         std::ranges::any_of(pod.pod_affinity.forbidden, [&](const PodAffinityTerm& term) {
           return term.topology_key == kHostnameLabel && term.namespaces.empty() &&
                  !term.namespace_selector.given && term.pods.matches(pod.labels);
         });
}

std::set<std::string> RenderedRole::pools() const {
  std::set<std::string> names;
  for (const PoolAccess& each : access) {
    if (each.pods > 0) names.insert(each.nodes->pool);
  }
  return names;
}

const SchedulerPlugin& RenderedJob::group_owner() const {
  if (gang_scheduler != nullptr && gang_scheduler->traits.is_kube_scheduler) return *gang_scheduler;
  const std::string& api = job_template.group.api_version;
  if (api.empty() || roles.front().plugin == &default_gang_scheduler())
    return default_gang_scheduler();
  const auto all = scheduler_plugins();
  const auto found = std::ranges::find(
      all, api, [](const SchedulerPlugin* each) { return each->traits.pod_group_api; });
  return found == all.end() ? default_gang_scheduler() : **found;
}

Rendering::Rendering(Scenario scenario) : scenario_(std::move(scenario)) {
  for (EmptyNodeSet& nodes : empty_nodes_of(scenario_))
    (nodes.count > 0 ? nodes_ : withheld_).push_back(std::move(nodes));
  for (Workload& workload : std::exchange(scenario_.background, {}))
    scenario_.workloads.push_back(std::move(workload));
  for (const Workload& workload : scenario_.workloads) {
    if (!workload.existing) continue;
    pending_pods_ += std::ranges::count_if(workload.existing->pods, [](const ExistingPod& pod) {
      return pod.state == ExistingPod::State::kPending;
    });
  }
  std::erase_if(scenario_.workloads,
                [](const Workload& each) { return each.existing.has_value(); });
  scenario_.notes.forget_assumptions_of_time();
  merge_nodes();
  if (scenario_.read_for != ReadFor::kCheck) return;
  leave_out_refused_workloads(scenario_);
  if (pending_pods_ > 0) {
    notes().warn({}, fmt::format("the cluster has {}, which check does not judge; muster explain "
                                 "says why pods wait",
                                 counted(pending_pods_, "pending pod")));
  }
}

void Rendering::merge_nodes() {
  const auto is_node_object = [](const EmptyNodeSet& each) { return !each.kind.name.empty(); };
  if (std::ranges::count_if(nodes_, is_node_object) < 2) return;
  std::vector<EmptyNodeSet> sets = std::exchange(nodes_, {});
  std::set<NodeConstraints> constraints;
  // Merging would lose the labels that part the nodes into topology domains.
  bool needs_domains = false;
  for (const Workload& workload : scenario_.workloads) {
    try {
      for (const RenderedJob& job : templates_of(workload)) {
        for (const RenderedRole& role : job.roles) {
          constraints.insert(role.pod.constraints);
          needs_domains |= exclusive_term_of(role.pod) != nullptr;
          constraints.insert(role.admitted_constraints.begin(), role.admitted_constraints.end());
        }
      }
    } catch (const InputError&) {
      // The error is reported when the workload itself is asked for.
      continue;
    }
  }
  nodes_ =
      needs_domains ? std::move(sets) : merge_alike_nodes(std::move(sets), constraints, scenario_);
}

void Rendering::require_workloads() const {
  const std::vector<LeftOutJob>& left_out = scenario_.left_out;
  const auto is_job = [](const LeftOutJob& each) {
    return each.kind != "folder" && (!each.error || !each.misspelt_keys.empty());
  };
  const bool has_jobs = !scenario_.workloads.empty() || (scenario_.read_for == ReadFor::kCheck &&
                                                         std::ranges::any_of(left_out, is_job));
  for (const LeftOutJob& each : left_out) {
    // Where there are no nodes, a file that cannot be read may be the one that holds them.
    if (each.error && (!has_jobs || (each.kind == "file" && !has_pools())))
      throw InputError(*each.error);
  }
  if (has_jobs && scenario_.read_for == ReadFor::kCheck && !has_pools() &&
      !scenario_.empty_files.empty()) {
    throw InputError(Origin::of(scenario_.empty_files.front()),
                     "this file is empty, and no other input has nodes",
                     "run the command that wrote it again, or leave it out");
  }
  if (has_jobs) return;
  scenario_.refuse_for_lack("workloads",
                            pending_pods_ > 0
                                ? "add job objects, or ask muster explain about the pending pods"
                                : "add a Scenario with some, or job objects");
}

RenderedJob Rendering::render(const Workload& workload, const JobTemplate& job_template,
                              int attempt) const {
  RenderedJob job{&workload, attempt, job_template};
  for (Role& own : job.job_template.roles) {
    own.credit({"the trace", workload.origin});
    scenario_.admission.admit(own.pod, workload.origin, job_template.terms.cpu_limit_setting);
    own.credit({"admission"});
    settle_scheduler(job.roles.emplace_back(RenderedRole{own}), scenario_);
  }
  put_to_gang_scheduler(job, scenario_);
  for (RenderedRole& role : job.roles) {
    ResourceList requests = requests_of(role.pod);
    requests[std::string(kPodsName)] = Quantity::whole(1);
    for (const EmptyNodeSet& nodes : nodes_)
      role.access.push_back(best_access_to(nodes, role, requests));
    if (role.is_one_to_a_node()) {
      for (PoolAccess& each : role.access) each.pods = std::min<std::int64_t>(each.pods, 1);
    }
    if (role.pools().empty()) {
      for (const EmptyNodeSet& nodes : withheld_)
        role.withheld.push_back(best_access_to(nodes, role, requests));
      role.withheld_offering = best_withheld(role, scenario_);
    }
    role.doubt = doubt_about(role, requests, scenario_);
  }
  job.group = own_group_of(job);
  return job;
}

std::vector<RenderedJob> Rendering::jobs_at(int attempt) {
  std::vector<RenderedJob> jobs;
  for (const Workload& workload : scenario_.workloads) {
    if (attempt - 1 > workload.retries_after_loss()) {
      notes().warn(workload.origin,
                   fmt::format("{} has at most {}, and is left out", in_quotes(workload.name),
                               counted(workload.retries_after_loss() + 1, "attempt")));
      continue;
    }
    const auto* known = std::get_if<Submissions>(&workload.arrivals.pattern);
    const int first = known == nullptr || known->empty() ? 0 : known->front().job_template;
    jobs.push_back(render(
        workload, workload.templates[workload.falls_back_after(attempt - 1) ? 1 : first], attempt));
  }
  return jobs;
}

std::vector<RenderedJob> Rendering::templates_of(const Workload& workload) const {
  const bool falls_back = workload.templates.front().retry.fall_back_after != 0;
  std::vector<RenderedJob> jobs;
  for (const JobTemplate& job_template : workload.templates) {
    int failures = 0;
    if (falls_back && !jobs.empty()) {
      while (failures <= workload.retries_after_loss() && !workload.falls_back_after(failures))
        ++failures;
    }
    if (failures > workload.retries_after_loss()) continue;
    jobs.emplace_back(render(workload, job_template, failures + 1)).template_index =
        static_cast<std::size_t>(&job_template - workload.templates.data());
  }
  return jobs;
}

}  // namespace muster
