#include <fmt/format.h>
#include "analysis/explain/scheduler_explainer.hpp"
#include "analysis/explain/verdict.hpp"
#include "base/text.hpp"
#include "scheduler/volcano/config.hpp"
#include "scheduler/volcano/plugin.hpp"
#include "scheduler/volcano/queue_tree.hpp"
#include "scheduler/volcano/session/queues.hpp"
#include "scheduler/volcano/session/rules.hpp"
#include "scheduler/volcano/session/volcano_policy.hpp"
#include "scheduler/volcano/topology/links.hpp"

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
      check(objections, test, spec_->min_resources->cast<double>(), "minResources asks for");
    }
  }

  void check_tree(std::vector<std::string>& objections) const {
    if (const Queue* parent = queues_.parent_with_jobs()) {
      objections.push_back("the queue " + in_quotes(parent->name) +
                           " has both child queues and a PodGroup, so Volcano starts no job");
    }
  }

  void check_share(std::vector<std::string>& objections) const {
    Eigen::ArrayXd demand = Eigen::ArrayXd::Zero(cluster_.catalog().resources().size());
    for (const auto& [role, pods] : context_->first_unplaced_pods(context_->shortfall())) {
      const PodClass& cls = cluster_.catalog()[role->cls];
      if (cls.scheduler == spec_->scheduler) demand += cls.request.cast<double>() * pods;
    }
    check(objections, Reason::kQueueShare, demand, "its pods ask for");
  }

 private:
  // A queue with no capability is bounded by the cluster. A share that is the whole cluster gets no
  // name, because the nodes say the same.
  [[nodiscard]] std::string name_of_limit(Reason test, ResourceId resource,
                                          const Queues::Sum& sum) const {
    if (test == Reason::kClusterGate) return "what overcommit leaves";
    const ResourceTable& resources = cluster_.catalog().resources();
    const SchedulerSettings& settings = cluster_.catalog().settings();
    const Queue& queue = *sum.queue;
    const bool is_own = &queue == &queues_in(settings)[index_of(spec_->queue)];
    // Volcano's sums are in floating point.
    const auto reaches = [&](std::int64_t amount) {
      return sum.limit + 1 > static_cast<double>(amount);
    };
    if (queue.capability.contains(resources.name(resource)) &&
        reaches(resources.dense(queue.capability)[resource]))
      return is_own ? "the queue's capability"
                    : "the ancestor queue " + queue.name + "'s capability";
    if (config_in(settings).has_hierarchy) {
      if (queue.name != kRootQueue) return "what other queues' guarantees leave " + queue.name;
      if (!queue.capability.empty()) return "the ancestor queue root's capability";
      return test == Reason::kQueueShare ? "" : "the present nodes' total";
    }
    const bool is_all = reaches(cluster_.nodes().total_allocatable()[resource]);
    if (test == Reason::kQueueShare) return is_all ? "" : "the queue's share";
    return is_all ? "the present nodes' total" : "what other queues' guarantees leave";
  }

  void check(std::vector<std::string>& objections, Reason test, const Eigen::ArrayXd& asked,
             std::string_view who) const {
    const ResourceTable& resources = cluster_.catalog().resources();
    for (ResourceId resource = 0; resource < resources.size(); ++resource) {
      const auto sum = queues_.excess(test, spec_->queue, resource, asked[resource]);
      const std::string limit = sum ? name_of_limit(test, resource, *sum) : "";
      if (!sum || limit.empty()) continue;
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

// What stands between the subject and the pods of the jobs that it outranks.
enum class Victims : std::uint8_t {
  kOther,
  kNoAction,
  kInOtherQueues,
  kKeptByMinimum,
  kHasTopology
};

Victims victims_for(const ExplainContext& context) {
  const Cluster& cluster = context.world().cluster;
  if (context.job().plan->gang == kNo<GroupSpecId>) return Victims::kOther;
  const GroupSpec& own = cluster.catalog()[context.job().plan->gang];
  bool outranks = false;
  bool shares_queue = false;
  bool has_spare_pods = false;
  for (const Group& group : cluster.groups()) {
    if (!group.exists() || group.held == 0) continue;
    const GroupSpec& spec = cluster.catalog()[group.spec];
    if (spec.scheduler != own.scheduler || spec.priority >= own.priority) continue;
    outranks = true;
    shares_queue |= spec.queue == own.queue;
    has_spare_pods |=
        spec.queue == own.queue && group.held - spec.min_member >= context.shortfall();
  }
  const VolcanoConfig& config = config_in(cluster.catalog().settings());
  if (!outranks) return Victims::kOther;
  if (!config.runs(Action::kPreempt)) return Victims::kNoAction;
  if (!shares_queue) return Victims::kInOtherQueues;
  if (asks_for_topology(*context.job().plan->workload, context.compiled().scenario()))
    return Victims::kHasTopology;
  return config.votes(Plugin::kGang, Vote::kPreemptable) && !has_spare_pods
             ? Victims::kKeptByMinimum
             : Victims::kOther;
}

void let_gangs_be_preempted(Scenario& scenario) {
  for (auto& tier : scenario.settings.plugins.edit<VolcanoConfig>().tiers) {
    for (VolcanoConfig::PluginOption& option : tier) {
      if (option.plugin == Plugin::kGang)
        option.disabled.set(static_cast<std::size_t>(Vote::kPreemptable));
    }
  }
}

void drop_min_resources(Workload& workload) {
  if (workload.existing && workload.existing->group)
    workload.existing->group->spec.min_resources.reset();
  for (JobTemplate& job_template : workload.templates) {
    job_template.group.stated.clear();
    job_template.group.sum = GroupRule::Sum::kNothing;
  }
}

// One for each queue on the path that has a capability, and one for all of those.
std::vector<ProposedFix> capability_fixes(const Queue& queue, const SchedulerSettings& settings) {
  const auto lifting = [](const std::vector<std::string>& names) -> ProposedFix {
    return {(names.size() == 1 ? "lift the capability of the queue "
                               : "lift the capabilities of the queues ") +
                joined(names, ", "),
            [=](Scenario& each) {
              for (const std::string& name : names)
                edit_queue(each.settings, name).capability.clear();
            },
            "queue"};
  };
  std::vector<ProposedFix> fixes;
  std::vector<std::string> limited;
  for (const Queue* each : path_of(queue, settings)) {
    if (!each->capability.empty()) fixes.push_back(lifting({limited.emplace_back(each->name)}));
  }
  if (limited.size() > 1) fixes.push_back(lifting(limited));
  return fixes;
}

class Explainer final : public SchedulerExplainer {
 public:
  [[nodiscard]] std::vector<std::string> objections(const ExplainContext& context,
                                                    GroupSpecId spec) const override {
    const std::string name = context.job().plan->workload->queue_setting();
    const Queue* queue = find_queue(context.compiled().catalog().settings(), name);
    if (queue == nullptr) return {"there is no queue " + in_quotes(name)};
    std::vector<std::string> objections;
    if (!queue->open) objections.push_back("the queue " + in_quotes(name) + " is closed");
    if (context.compiled().catalog()[spec].inadmissible)
      return {"the queue " + in_quotes(name) + " has child queues, so Volcano refuses its jobs"};
    const QueueAudit audit(context, spec);
    audit.check_tree(objections);
    audit.check_admission(objections);
    audit.check_share(objections);
    return objections;
  }

  [[nodiscard]] std::vector<ProposedFix> queue_fixes(const ExplainContext& context,
                                                     GroupSpecId spec) const override {
    const std::string name = context.job().plan->workload->queue_setting();
    const Queue* queue = find_queue(context.compiled().catalog().settings(), name);
    if (queue == nullptr || !queue->open) {
      return {{(queue == nullptr ? "create the queue " : "open the queue ") + name,
               [=](Scenario& each) { edit_queue(each.settings, name).open = true; }, "queue"}};
    }
    std::vector<ProposedFix> fixes =
        capability_fixes(*queue, context.compiled().catalog().settings());
    if (context.compiled().catalog()[spec].min_resources) {
      fixes.push_back(
          {"set the minResources of its PodGroup to zero, so that the enqueue gate lets it pass",
           [own = context.job().plan->workload->name](Scenario& each) {
             drop_min_resources(workload_named(own, each));
           },
           std::string(kJobEdits)});
    }
    return fixes;
  }

  [[nodiscard]] std::vector<ProposedFix> configuration_fixes(
      const ExplainContext& context) const override {
    using enum VolcanoConfig::Action;
    if (victims_for(context) == Victims::kKeptByMinimum) {
      return {{.description =
                   "set enablePreemptable: false on Volcano's gang plugin, so that it preempts",
               .apply = let_gangs_be_preempted,
               .goal = ProposedFix::Goal::kAllPodsByPreempting}};
    }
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

  [[nodiscard]] std::string why_no_preemption(const ExplainContext& context,
                                              ClassId cls) const override {
    switch (victims_for(context)) {
      case Victims::kNoAction:
        return "Volcano evicts no job of lower priority, as its actions lack preempt";
      case Victims::kInOtherQueues:
        return "Volcano preempts only within a queue, and the jobs of lower priority are in others";
      case Victims::kKeptByMinimum:
        return "it cannot preempt, as Volcano's gang plugin keeps each job of lower priority at "
               "its minMember";
      case Victims::kHasTopology:
        return "Volcano does not preempt for a job that has a networkTopology";
      case Victims::kOther:
        break;
    }
    return SchedulerExplainer::why_no_preemption(context, cls);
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
