#include "analysis/explain/gates.hpp"

#include <fmt/format.h>

#include "analysis/explain/causes/domains.hpp"
#include "analysis/explain/contention.hpp"
#include "analysis/explain/scheduler_explainer.hpp"
#include "base/text.hpp"
#include "scheduler/core/placement/node_chooser.hpp"
#include "scheduler/core/registry.hpp"
#include "scheduler/core/state/transaction.hpp"

namespace muster {
namespace {

void block(Gate& gate, std::string detail) {
  gate.blocks = true;
  gate.details.push_back(std::move(detail));
}

// Whether the job's admitter has admitted it, so that it now waits for its gang scheduler.
bool awaits_only_its_gang(const ExplainContext& context) {
  return context.group_for(context.job().plan->gang) != kNo<GroupId>;
}

}  // namespace

int max_concurrent_of(const Job& job) {
  const std::optional<WorkflowTask>& task = job.plan->workload->task;
  return job.policy().max_concurrent.value_or(task ? task->whole.max_concurrent.value_or(0) : 0);
}

Gate creation_gate(const ExplainContext& context) {
  Gate gate{"podCreation"};
  const Job& job = context.job();
  if (job.state() == JobState::kHeld) {
    block(gate, fmt::format("its workload already has its maxConcurrent of {}",
                            counted(max_concurrent_of(job), "job")));
  }
  if (job.state() == JobState::kRetry)
    block(gate, fmt::format("attempt {} failed, and the next has yet to begin", job.attempts));
  if (context.pod()) return gate;
  if (job.plan->pods_await_admission && job.attempt.start_steps == 0)
    gate.details.push_back(
        job.plan->has_admitter() && !awaits_only_its_gang(context)
            ? fmt::format("its pods are created only once {} admits it",
                          traits_of(context.compiled().catalog()[job.plan->group].scheduler).title)
            : "its pods are created only once its PodGroup is admitted");
  if (job.in_cluster.placeholders() > job.in_cluster.bound_placeholders()) {
    gate.details.push_back(fmt::format("its pods wait for its {} ({} placed)",
                                       counted(job.in_cluster.placeholders(), "placeholder"),
                                       job.in_cluster.bound_placeholders()));
  }
  if (std::max(job.attempt.start_steps, 1) < job.plan->start_steps) {
    const auto [first, last] =
        std::ranges::minmax_element(job.plan->roles, {}, &RolePlan::start_order);
    gate.details.push_back(
        job.plan->job_template->allocation
            ? fmt::format("its other pods are created only once the {} runs", first->role->name)
            : fmt::format("its {} is created only once all its earlier pods run",
                          last->role->name));
  }
  return gate;
}

Gate quota_gate(const ExplainContext& context) {
  Gate gate{"quota"};
  if (context.pod()) return gate;
  const std::vector<QuotaLimit>& quotas = context.compiled().scenario().admission.quotas;
  std::map<std::size_t, Int128> asked;
  const auto pending = std::ssize(context.job().attempt.pods) - context.job().attempt.held.all();
  for (const PodOwner& owner : context.uncreated() | std::views::take(std::max<std::int64_t>(
                                                         0, context.shortfall() - pending))) {
    for (const auto& [quota, amount] : context.job().plan->roles[owner.role].quota_usage)
      asked[quota] += amount;
  }
  for (const auto& [index, amount] : asked) {
    const QuotaLimit& quota = quotas[index];
    const Quantity used = context.world().quotas.used(index);
    const Quantity sum = Quantity::thousandths(used.in_thousandths() + amount);
    if (sum <= quota.hard) continue;
    block(gate, fmt::format("{} of ResourceQuota {}: {} more + {} used = {}, above {}",
                            quota.measure, quota.name, Quantity::thousandths(amount).text(),
                            used.text(), sum.text(), quota.hard.text()));
  }
  return gate;
}

Gate queue_gate(const ExplainContext& context) {
  Gate gate{"queueAdmission"};
  const JobPlan& plan = *context.job().plan;
  for (const GroupSpecId group : plan.groups()) {
    if (const auto why = plan.why_inadmissible.find(group); why != plan.why_inadmissible.end()) {
      block(gate, why->second);
      continue;
    }
    for (std::string& objection : explainer_of(group, context).objections(context, group))
      block(gate, std::move(objection));
  }
  return gate;
}

int placeable_pods(const ExplainContext& context) {
  Cluster cluster = context.world().cluster;
  const JobPlan& plan = *context.job().plan;
  const SchedulerId placer =
      plan.gang != kNo<GroupSpecId> ? cluster.catalog()[plan.gang].scheduler : kKubeScheduler;
  const std::unique_ptr<NodePolicy> policy =
      scheduler_plugin(placer).answers.explainer.node_policy(cluster);
  NodeChooser chooser(cluster, *policy);
  for (const PodId pod : context.job().attempt.pods) {
    if (cluster[pod].nominated != kNo<NodeId>) cluster.nominate(pod, kNo<NodeId>);
  }
  for (const PodId pod : cluster.pods().ids()) {
    const bool is_own =
        cluster[pod].phase != PodPhase::kGone && cluster[pod].owner.job == context.job_id();
    if (is_own && cluster.class_of(pod).is_placeholder) cluster.remove_pod(pod);
  }
  Transaction trial(cluster);
  int placed = 0;
  for (const auto& [role, pods] : context.unplaced_pods()) {
    for (int i = 0; i < pods; ++i, ++placed) {
      const auto node = chooser.best_node(role->cls);
      if (!node) break;
      trial.place(cluster.create_pod(role->cls, kNo<GroupId>, {}), *node);
    }
  }
  return placed;
}

Gate gang_gate(const ExplainContext& context) {
  Gate gate{"gangMinimum"};
  const int needed = context.shortfall();
  int wanted = 0;
  for (const ExplainContext::UnplacedPods& unplaced : context.unplaced_pods())
    wanted += unplaced.pods;
  if (wanted < needed) {
    block(gate, fmt::format("it needs {} more, and only {} of its pods exist to be placed",
                            counted(needed, "pod"), wanted));
    return gate;
  }
  if (const auto domain = lack_of_domain(context, context.world().cluster);
      domain && context.job().attempt.held.all() == 0)
    block(gate, domain->text);
  if (needed < 2) return gate;
  const int placeable = placeable_pods(context);
  if (placeable >= needed) return gate;
  const bool is_all_or_none =
      context.gang_shortfall() >= needed ||
      context.job().attempt.held.short_of(context.job().plan->minimum) >= needed;
  block(gate, fmt::format("it needs {} more pods{}, and {} would be placed", needed,
                          is_all_or_none ? " at once" : "", placeable));
  const std::vector<std::string> shortages =
      find_shortages(context.first_unplaced_pods(needed), context.world());
  gate.details.insert(gate.details.end(), shortages.begin(), shortages.end());
  if (shortages.empty())
    gate.details.emplace_back(
        "fragmentation: the free room adds up, but not in places that its pods can take");
  return gate;
}

}  // namespace muster
