#include "analysis/explain/doubt.hpp"

#include <algorithm>

#include "analysis/explain/causes/empty_nodes.hpp"
#include "analysis/explain/scheduler_explainer.hpp"
#include "base/text.hpp"
#include "import/dumps/excerpt.hpp"
#include "models/cloud/launch_barrier.hpp"
#include "models/scenario/unmodelled.hpp"
#include "scheduler/core/placement/eligibility.hpp"

namespace muster {
namespace {

// Whether a pod can have a node, going only by the empty nodes.
struct Prospect {
  bool has_node = false;
  std::optional<Doubt> doubt;
};

bool would_hold(const PoolPlan& plan, const PodClass& cls) {
  return (cls.request <= plan.room).all() &&
         eligibility(cls.pod->constraints, plan.pool->kind).allowed();
}

// An offering that would hold the pod but for the limits that Node objects have used up. Null if
// there is none, or if some other node would hold the pod.
const NodePool* crowded_out_offering(const PodClass& cls, const CompiledScenario& compiled) {
  const NodePool* found = nullptr;
  for (const PoolPlan& plan : compiled.pools()) {
    if (!would_hold(plan, cls)) continue;
    if (plan.pool->most_nodes() > 0) return nullptr;
    if (found == nullptr && is_crowded_out(*plan.pool, compiled.scenario().autoscaling))
      found = plan.pool;
  }
  return found;
}

// With `new_only`, the nodes that exist are left out.
Prospect prospect_of(const PodClass& cls, const CompiledScenario& compiled, bool new_only) {
  Prospect prospect;
  for (const PoolPlan& plan : compiled.pools()) {
    const NodePool& pool = *plan.pool;
    if ((new_only && !pool.max) || !would_hold(plan, cls) ||
        barrier_to(pool, compiled.scenario().autoscaling))
      continue;
    if ((cls.request > plan.expected_room).any()) {
      if (!prospect.doubt) prospect.doubt = doubt_of_memory(pool);
      continue;
    }
    prospect = {true, doubt_of_fit(*cls.pod, pool, compiled.scenario())};
    if (!prospect.doubt) return prospect;
  }
  if (!prospect.doubt) prospect.doubt = doubt_of_refusal(*cls.pod, compiled.scenario());
  return prospect;
}

std::optional<Doubt> doubt_of_new_nodes(const ExplainContext& context, const Verdict& verdict) {
  using enum Verdict::Kind;
  if (verdict.kind < kWhenNodesCome || (verdict.kind == kWhenNodesCome && verdict.launches.empty()))
    return std::nullopt;
  const CompiledScenario& compiled = context.compiled();
  std::optional<Doubt> found;
  for (const auto& [role, pods] : context.unplaced_pods()) {
    const PodClass& cls = compiled.catalog()[role->cls];
    const Prospect of_new = prospect_of(cls, compiled, true);
    // One pod that surely has no node settles the matter.
    if (!of_new.doubt && !of_new.has_node && verdict.kind == kNeverFits &&
        !prospect_of(cls, compiled, false).has_node)
      return std::nullopt;
    if (const NodePool* offering =
            verdict.kind == kNeverFits ? crowded_out_offering(cls, compiled) : nullptr)
      found = doubt_of_limits(*offering, compiled.scenario());
    // A node that is assumed can only have helped, and one that is not known can only be missed.
    if (!found && of_new.has_node == (verdict.kind == kWhenNodesCome)) found = of_new.doubt;
  }
  return found;
}

std::optional<Doubt> doubt_of_gaps(const Scenario& scenario, bool is_misfit) {
  for (const std::string& resource : scenario.status->gaps) {
    const bool is_of_nodes = resource == "nodes" || resource.starts_with("nodepools.");
    const bool is_of_room =
        is_among(resource, "pods resourcequotas *queues.* podgroups.* workloads.*");
    if (is_of_nodes || (is_of_room && !is_misfit))
      return Doubt{"the snapshot lacks " + resource, "take one that lists them in all namespaces"};
  }
  return std::nullopt;
}

// Karpenter removes nodes that stand empty, which gives their share of the limits to other types.
std::optional<Doubt> doubt_of_used_limits(const ExplainContext& context, const RootCause& cause) {
  const auto& specs = context.compiled().scenario().autoscaling.karpenter.pools;
  const auto spec = std::ranges::find(specs, cause.object, &KarpenterPool::name);
  if (cause.kind != Cause::kAutoscalerLimit || spec == specs.end() || spec->stated_limits.empty() ||
      !spec->unreadiness.empty())
    return std::nullopt;
  ResourceList wanted;
  for (const PodId pod : context.job().attempt.pods)
    add_to(wanted, requests_of(*context.world().cluster.class_of(pod).pod));
  for (const PodOwner& owner : context.uncreated())
    add_to(wanted, requests_of(context.roles()[owner.role].role->pod));
  const auto is_too_low = [&](const auto& limit) {
    return amount_of(wanted, limit.first) >= limit.second;
  };
  const auto is_its_own = [&](const Machine& node) {
    return node.plan != nullptr && (node.plan->pool->name == spec->name ||
                                    node.plan->pool->label(kNodePoolLabel) == spec->name);
  };
  if (std::ranges::any_of(spec->stated_limits, is_too_low) ||
      std::ranges::none_of(context.world().machines, is_its_own))
    return std::nullopt;
  return Doubt{
      "the nodes of " + in_quotes(spec->name) +
          " have used up its limits, and muster does not know when Karpenter will remove some",
      "raise those limits, or wait for those nodes to go"};
}

// A cluster without other jobs also lacks the pods that the subject must join.
std::optional<Doubt> doubt_of_pod_affinity(const ExplainContext& context, Cause cause) {
  if (cause == Cause::kQueue || cause == Cause::kQuota) return std::nullopt;
  for (const auto& [role, pods] : context.unplaced_pods()) {
    for (const PodAffinityTerm& term : role->role->pod.pod_affinity.required) {
      const auto is_joined = [&](const Role& other) { return term.pods.matches(other.pod.labels); };
      for (const JobPlan& plan : context.compiled().plans()) {
        if (std::ranges::none_of(plan.job_template->roles, is_joined) ||
            (&plan == context.job().plan && plan.workload->existing))
          continue;
        return Doubt{"its pods must join pods of " + in_quotes(plan.workload->name) +
                         ", and muster does not know where those will run",
                     "make that pod affinity a preferred one"};
      }
    }
  }
  return std::nullopt;
}

// An admitter's choice depends on what other jobs hold at that moment.
std::optional<Doubt> doubt_of_admission(const ExplainContext& context, Cause cause) {
  const JobPlan& plan = *context.job().plan;
  const Catalog& catalog = context.compiled().catalog();
  if (!plan.has_admitter() || cause == Cause::kQueue || cause == Cause::kQuota) return std::nullopt;
  const bool is_admitted =
      context.job().attempt.group != kNo<GroupId> &&
      context.world().cluster[context.job().attempt.group].phase != GroupPhase::kPending;
  if (is_admitted && !can_be_timed_out(plan, catalog)) return std::nullopt;
  bool has_choice = false;
  for (const auto& role : catalog[plan.group].admission->roles) {
    const auto is_held = [&](ClassId cls) { return context.explained().empty_nodes().hold(cls); };
    if (!role.classes.empty() && std::ranges::none_of(role.classes, is_held)) return std::nullopt;
    has_choice |= role.classes.size() > 1;
  }
  if (!has_choice) return std::nullopt;
  return Doubt{std::string(traits_of(catalog[plan.group].scheduler).title) +
                   " would give it a flavor on which it cannot run, unless other jobs fill that "
                   "flavor first",
               "select the nodes of a flavor that can hold it"};
}

// An admitter evicts a job that cannot run in its domains, and a dry run does not queue it again.
std::optional<Doubt> doubt_of_domains(const ExplainContext& context, Verdict::Kind kind) {
  const Cluster& cluster = context.world().cluster;
  const GroupId group = context.job().attempt.group;
  if (group == kNo<GroupId> || kind == Verdict::Kind::kFitsNow) return std::nullopt;
  const auto takes_a_pod = [&](NodeId node) {
    return std::ranges::any_of(context.roles(), [&](const RolePlan& role) {
      return eligibility(cluster.catalog()[role.cls].pod->constraints,
                         cluster.nodes().kinds()[cluster.nodes().kind_of(node)])
          .allowed();
    });
  };
  const auto is_useless = [&](const AssignedDomain& domain) {
    return kind == Verdict::Kind::kNeverFits ||
           std::ranges::none_of(cluster.pins().nodes(domain.pin), takes_a_pod);
  };
  if (std::ranges::none_of(cluster[group].domains, is_useless)) return std::nullopt;
  return Doubt{
      "its pods cannot all run in the topology domains that it was assigned, and it may get others "
      "once it is evicted",
      "requeue it, or restore those nodes"};
}

std::optional<Doubt> doubt_of_claims(const ExplainContext& context) {
  for (const auto& [role, pods] : context.unplaced_pods()) {
    for (const VolumeClaim& claim : role->role->pod.volume_claims) {
      if (claim.name.empty()) continue;
      return Doubt{
          "the inputs do not say where the claim " + in_quotes(claim.name) + " can be mounted",
          "give that PersistentVolumeClaim, its volume and its StorageClass"};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Doubt> doubt_of_verdict(const ExplainContext& context, const Verdict& verdict) {
  const Scenario& scenario = context.compiled().scenario();
  const bool is_never = verdict.kind == Verdict::Kind::kNeverFits;
  const bool is_misfit = is_never && context.explained().empty_nodes().misfit_of(context);
  if (auto doubt = doubt_of_gaps(scenario, is_misfit)) return doubt;
  if (auto doubt = doubt_of_new_nodes(context, verdict)) return doubt;
  const std::vector<Role>& roles = context.job().plan->job_template->roles;
  for (const Unmodelled& each : unmodelled_for(*context.job().plan->workload, scenario)) {
    // A further constraint of a pod cannot give it a node where it has none without.
    const auto has_it = [&](const Role& role) {
      return std::ranges::count(role.pod.unmodelled, each.what) > 0;
    };
    if (is_misfit && std::ranges::any_of(roles, has_it)) continue;
    const auto claims_it = [&](const Role& role) {
      return std::ranges::count(role.pod.devices.demand.doubts, each.what) > 0;
    };
    return Doubt{"muster does not model " + each.what,
                 "that could decide whether its pods get nodes",
                 std::ranges::any_of(roles, claims_it)};
  }
  if (auto doubt = doubt_of_domains(context, verdict.kind)) return doubt;
  if (!is_never) return doubt_of_claims(context);
  if (is_misfit) return doubt_of_admission(context, verdict.cause.kind);
  if (auto doubt = doubt_of_used_limits(context, verdict.cause)) return doubt;
  if (auto doubt = doubt_of_pod_affinity(context, verdict.cause.kind)) return doubt;
  return doubt_of_admission(context, verdict.cause.kind);
}

Cause cause_of_claims(const ExplainContext& context) {
  return doubt_of_claims(context) ? Cause::kVolume : Cause::kNone;
}

}  // namespace muster
