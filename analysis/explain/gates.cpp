#include "analysis/explain/gates.hpp"

#include <fmt/format.h>

#include "analysis/explain/contention.hpp"
#include "analysis/explain/queue_gates.hpp"
#include "base/text.hpp"
#include "models/kube/names.hpp"
#include "scheduler/core/placement/node_chooser.hpp"
#include "scheduler/core/registry.hpp"
#include "scheduler/core/state/transaction.hpp"
#include "scheduler/kube/placement/kube_policy.hpp"
#include "scheduler/volcano/session/queues.hpp"
#include "scheduler/volcano/session/volcano_policy.hpp"

namespace muster {
namespace {

void block(Gate& gate, std::string detail) {
  gate.blocks = true;
  gate.details.push_back(std::move(detail));
}

bool is_volcanos(const JobPlan& plan, const Catalog& catalog) {
  return plan.group != kNo<GroupSpecId> &&
         scheduler_kind(catalog[plan.group].scheduler).name == kVolcano;
}

// The first `count` of the pods that the subject wants.
std::vector<ExplainContext::Want> first_wants(const ExplainContext& context, int count) {
  std::vector<ExplainContext::Want> wants = context.wants();
  for (ExplainContext::Want& want : wants) count -= want.pods = std::min(want.pods, count);
  std::erase_if(wants, [](const auto& want) { return want.pods == 0; });
  return wants;
}

// Volcano's books as its next cycle would open them, with the subject's pods counted as demand.
class QueueAudit {
 public:
  explicit QueueAudit(const ExplainContext& context)
      : context_(&context),
        cluster_(context.world().cluster),
        spec_(&cluster_.catalog()[context.job().plan->group]) {
    const Job& job = context.job();
    group_ = job.group != kNo<GroupId> ? job.group
                                       : cluster_.create_group(job.plan->group, context.job_id(),
                                                               job.age_at(context.world().now));
    for (const PodOwner& owner : context.uncreated()) {
      if (job.plan->roles[owner.role].in_group)
        cluster_.create_pod(job.plan->roles[owner.role].cls, group_, owner);
    }
    volcano::QueueCache cache(cluster_, spec_->scheduler);
    for (const GroupId each : cluster_.groups().ids()) cache.update(each);
    queues_.open(cache);
  }

  void check_admission(Gate& gate) const {
    if (cluster_[group_].phase != GroupPhase::kPending || !spec_->min_resources) return;
    if (!cluster_.catalog().settings().volcano.runs(VolcanoConfig::Action::kEnqueue)) return;
    const bool overdue = context_->world().now >= volcano::Rules(cluster_).overdue_from(group_);
    for (const Reason test : queues_.gates(overdue)) {
      check(gate, test, spec_->min_resources->cast<double>(), "minResources asks for",
            test == Reason::kQueueGate ? "the queue's limit" : "what overcommit leaves");
    }
  }

  void check_share(Gate& gate) const {
    Eigen::ArrayXd demand = Eigen::ArrayXd::Zero(cluster_.catalog().resources().size());
    for (const auto& [role, pods] : first_wants(*context_, context_->shortfall())) {
      if (role->in_group) demand += cluster_.catalog()[role->cls].request.cast<double>() * pods;
    }
    check(gate, Reason::kQueueShare, demand, "its pods ask for", "the queue's share");
  }

 private:
  void check(Gate& gate, Reason test, const Eigen::ArrayXd& asked, std::string_view who,
             std::string_view limit) const {
    const ResourceTable& resources = cluster_.catalog().resources();
    for (ResourceId resource = 0; resource < resources.size(); ++resource) {
      const auto sum = queues_.excess(test, spec_->queue, resource, asked[resource]);
      if (!sum) continue;
      const auto text = [&](double amount) { return amount_text(resources, resource, amount); };
      block(gate, fmt::format("{}: {} {} + {} {} = {}, above {} of {}", resources.name(resource),
                              who, text(asked[resource]), text(sum->taken),
                              test == Reason::kQueueShare ? "allocated" : "admitted",
                              text(asked[resource] + sum->taken), limit, text(sum->limit)));
    }
  }

  const ExplainContext* context_;
  Cluster cluster_;
  const GroupSpec* spec_;
  GroupId group_{};
  volcano::Queues queues_{cluster_};
};

}  // namespace

Gate creation_gate(const ExplainContext& context) {
  Gate gate{"podCreation"};
  const Job& job = context.job();
  if (job.stage == Stage::kHeld) {
    block(gate, fmt::format("its workload already has its maxConcurrent of {}",
                            counted(job.policy().max_concurrent.value_or(0), "job")));
  }
  if (job.stage == Stage::kRetry)
    block(gate, fmt::format("attempt {} failed, and the next has yet to begin", job.attempts));
  if (context.pod()) return gate;
  if (job.plan->pods_await_admission && job.start_steps == 0)
    gate.details.emplace_back(job.plan->reports_readiness
                                  ? "its pods are created only once Kueue admits it"
                                  : "its pods are created only once its PodGroup is admitted");
  if (job.placeholders > job.placeholders_held) {
    gate.details.push_back(fmt::format("its pods wait for its {} ({} placed)",
                                       counted(job.placeholders, "placeholder"),
                                       job.placeholders_held));
  }
  if (std::max(job.start_steps, 1) < job.plan->start_steps) {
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
  const std::vector<Quota>& quotas = context.compiled().scenario().admission.quotas;
  std::map<std::size_t, Int128> asked;
  const auto pending = std::ssize(context.job().pods) - context.job().held.all();
  for (const PodOwner& owner : context.uncreated() | std::views::take(std::max<std::int64_t>(
                                                         0, context.shortfall() - pending))) {
    for (const auto& [quota, amount] : context.job().plan->roles[owner.role].quota_usage)
      asked[quota] += amount;
  }
  for (const auto& [index, amount] : asked) {
    const Quota& quota = quotas[index];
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
  const Job& job = context.job();
  const Catalog& catalog = context.compiled().catalog();
  for (std::string& objection : queue_objections(context)) block(gate, std::move(objection));
  if (!is_volcanos(*job.plan, catalog)) return gate;
  const QueueId queue = catalog[job.plan->group].queue;
  const std::string name = in_quotes(job.plan->workload->queue());
  if (queue == kNo<QueueId>) {
    block(gate, "there is no queue " + name);
    return gate;
  }
  if (!catalog.settings().queues[index_of(queue)].open)
    block(gate, "the queue " + name + " is closed");
  const QueueAudit audit(context);
  audit.check_admission(gate);
  audit.check_share(gate);
  return gate;
}

int placeable_pods(const ExplainContext& context) {
  Cluster cluster = context.world().cluster;
  const JobPlan& plan = *context.job().plan;
  const kube::KubePolicy as_kube(cluster);
  const volcano::VolcanoPolicy as_volcano(cluster, {});
  NodeChooser chooser(cluster, is_volcanos(plan, cluster.catalog())
                                   ? static_cast<const NodePolicy&>(as_volcano)
                                   : as_kube);
  for (const PodId pod : context.job().pods) {
    if (cluster[pod].nominated != kNo<NodeId>) cluster.nominate(pod, kNo<NodeId>);
  }
  for (const PodId pod : cluster.pods().ids()) {
    const bool is_own =
        cluster[pod].phase != PodPhase::kGone && cluster[pod].owner.job == context.job_id();
    if (is_own && cluster.class_of(pod).is_placeholder) cluster.remove_pod(pod);
  }
  Transaction trial(cluster);
  int placed = 0;
  for (const auto& [role, pods] : context.wants()) {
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
  for (const ExplainContext::Want& want : context.wants()) wanted += want.pods;
  if (wanted < needed) {
    block(gate, fmt::format("it needs {} more, and only {} of its pods exist to be placed",
                            counted(needed, "pod"), wanted));
    return gate;
  }
  if (needed < 2) return gate;
  const int placeable = placeable_pods(context);
  if (placeable >= needed) return gate;
  block(gate,
        fmt::format("it needs {} more pods at once, and {} would be placed", needed, placeable));
  const std::vector<std::string> shortages =
      find_shortages(first_wants(context, needed), context.world());
  gate.details.insert(gate.details.end(), shortages.begin(), shortages.end());
  if (shortages.empty())
    gate.details.emplace_back(
        "fragmentation: the free room adds up, but not in places that its pods can take");
  return gate;
}

}  // namespace muster
