#include <fmt/format.h>
#include "analysis/explain/scheduler_explainer.hpp"
#include "analysis/explain/verdict.hpp"
#include "base/text.hpp"
#include "scheduler/volcano/config.hpp"
#include "scheduler/volcano/plugin.hpp"
#include "scheduler/volcano/session/queues.hpp"
#include "scheduler/volcano/session/rules.hpp"
#include "scheduler/volcano/session/volcano_policy.hpp"

namespace muster::volcano {
namespace {

// Volcano's queue sums as its next cycle would work them out, with the subject's pods counted as
// demand.
class QueueAudit {
 public:
  QueueAudit(const ExplainContext& context, GroupSpecId spec)
      : context_(&context),
        cluster_(context.world().cluster),
        spec_(&cluster_.catalog()[spec]),
        group_(context.group_for(spec)) {
    const Job& job = context.job();
    std::vector<PodOwner> pods = context.uncreated();
    if (group_ == kNo<GroupId>) {
      group_ = cluster_.create_group(spec, context.job_id(), job.age_at(context.world().now));
      // Pods that an admitter still holds back will join it too.
      for (const PodId pod : job.attempt.pods) pods.push_back(cluster_[pod].owner);
    }
    for (const PodOwner& owner : pods) {
      const ClassId cls = job.plan->roles[owner.role].cls;
      if (cluster_.catalog()[cls].scheduler == spec_->scheduler)
        cluster_.create_pod(cls, group_, owner);
    }
    QueueCache cache(cluster_, spec_->scheduler);
    for (const GroupId each : cluster_.groups().ids()) cache.update(each);
    queues_.open(cache);
  }

  void check_admission(std::vector<std::string>& objections) const {
    if (cluster_[group_].phase != GroupPhase::kPending || !spec_->min_resources) return;
    if (!config_in(cluster_.catalog().settings()).runs(VolcanoConfig::Action::kEnqueue)) return;
    const bool overdue = context_->world().now >= PluginTiers(cluster_).overdue_from(group_);
    for (const Reason test : queues_.gates(overdue)) {
      check(objections, test, spec_->min_resources->cast<double>(), "minResources asks for",
            test == Reason::kQueueGate ? "the queue's limit" : "what overcommit leaves");
    }
  }

  void check_share(std::vector<std::string>& objections) const {
    Eigen::ArrayXd demand = Eigen::ArrayXd::Zero(cluster_.catalog().resources().size());
    for (const auto& [role, pods] : context_->first_unplaced_pods(context_->shortfall())) {
      const PodClass& cls = cluster_.catalog()[role->cls];
      if (cls.scheduler == spec_->scheduler) demand += cls.request.cast<double>() * pods;
    }
    check(objections, Reason::kQueueShare, demand, "its pods ask for", "the queue's share");
  }

 private:
  void check(std::vector<std::string>& objections, Reason test, const Eigen::ArrayXd& asked,
             std::string_view who, std::string_view limit) const {
    const ResourceTable& resources = cluster_.catalog().resources();
    for (ResourceId resource = 0; resource < resources.size(); ++resource) {
      const auto sum = queues_.excess(test, spec_->queue, resource, asked[resource]);
      if (!sum) continue;
      const auto text = [&](double amount) { return amount_text(resources, resource, amount); };
      objections.push_back(
          fmt::format("{}: {} {} + {} {} = {}, above {} of {}", resources.name(resource), who,
                      text(asked[resource]), text(sum->taken),
                      test == Reason::kQueueShare ? "allocated" : "admitted",
                      text(asked[resource] + sum->taken), limit, text(sum->limit)));
    }
  }

  const ExplainContext* context_;
  Cluster cluster_;
  const GroupSpec* spec_;
  GroupId group_;
  Queues queues_{cluster_};
};

class Explainer final : public SchedulerExplainer {
 public:
  [[nodiscard]] std::vector<std::string> objections(const ExplainContext& context,
                                                    GroupSpecId spec) const override {
    const std::string name = context.job().plan->workload->queue_setting();
    const Queue* queue = find_queue(context.compiled().catalog().settings(), name);
    if (queue == nullptr) return {"there is no queue " + in_quotes(name)};
    std::vector<std::string> objections;
    if (!queue->open) objections.push_back("the queue " + in_quotes(name) + " is closed");
    const QueueAudit audit(context, spec);
    audit.check_admission(objections);
    audit.check_share(objections);
    return objections;
  }

  [[nodiscard]] std::vector<ProposedFix> queue_fixes(const ExplainContext& context,
                                                     GroupSpecId /*spec*/) const override {
    const std::string name = context.job().plan->workload->queue_setting();
    return {{"create or open the queue " + name,
             [=](Scenario& each) { edit_queue(each.settings, name).open = true; }},
            {"lift the capability of the queue " + name,
             [=](Scenario& each) { edit_queue(each.settings, name).capability.clear(); }}};
  }

  [[nodiscard]] std::vector<ProposedFix> configuration_fixes(
      const ExplainContext& context) const override {
    using enum VolcanoConfig::Action;
    std::vector<VolcanoConfig::Action> actions =
        config_in(context.compiled().scenario().settings).actions;
    const auto allocate = std::ranges::find(actions, kAllocate);
    if (allocate == actions.end()) return {};
    const auto moved = std::ranges::stable_partition(actions.begin(), allocate + 1, [](auto each) {
      return each != kReclaim && each != kPreempt;
    });
    if (moved.empty() || present_refusal(context).reason != Reason::kActionOrder) return {};
    return {{"put allocate before reclaim and preempt in Volcano's actions", [=](Scenario& each) {
               each.settings.plugins.edit<VolcanoConfig>().actions = actions;
             }}};
  }

  [[nodiscard]] std::unique_ptr<NodePolicy> node_policy(const Cluster& cluster) const override {
    return std::make_unique<VolcanoPolicy>(cluster, SchedulerId{});
  }
};

}  // namespace

const SchedulerExplainer& explainer() {
  static const Explainer instance;
  return instance;
}

}  // namespace muster::volcano
