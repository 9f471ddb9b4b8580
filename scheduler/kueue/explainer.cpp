#include <fmt/format.h>
#include "analysis/explain/scheduler_explainer.hpp"
#include "base/limits.hpp"
#include "base/maps.hpp"
#include "base/text.hpp"
#include "scheduler/kueue/admission/assignment.hpp"
#include "scheduler/kueue/plugin.hpp"

namespace muster::kueue {
namespace {

// For each flavor of the short resource: what all the pod sets that may use it ask for.
std::vector<std::string> quota_sums(const GroupSpec& spec, int reclaimable, ResourceId resource,
                                    const QuotaTree& tree, const Cluster& cluster) {
  std::map<int, Int128> asked;
  for (const PodSet& set : pod_sets_of(spec)) {
    const int count = std::max(0, set.count - reclaimable);
    reclaimable -= set.count - count;
    for (const PodSet::Request& request : set.requests) {
      const auto need = std::ranges::find(request.needs, resource, &ResourceNeed::resource);
      if (need == request.needs.end()) continue;
      for (const int flavor : request.flavors) asked[flavor] += Int128{need->amount} * count;
    }
  }
  const KueueConfig& config = config_in(cluster.catalog().settings());
  const std::size_t queue = index_of(spec.queue);
  const auto text = [&](Int128 amount) {
    return amount_text(cluster.catalog().resources(), resource, amount);
  };
  std::vector<std::string> sentences;
  for (const auto& [flavor, amount] : asked) {
    const FlavorResource flavor_resource{flavor, resource};
    sentences.push_back(fmt::format(
        "{}{}: it asks for {}, and the ClusterQueue {} has {} left{} ({} in use, nominalQuota {})",
        cluster.catalog().resources().name(resource),
        config.queues.empty() ? "" : " of the flavor " + config.flavors[flavor].name, text(amount),
        tree.rules(queue).member.name, text(tree.available(queue, flavor_resource)),
        tree.parent(queue) == QuotaTree::kNobody ? "" : " with its cohort",
        text(tree.used(queue, flavor_resource)), text(tree.quota(queue, flavor_resource))));
  }
  return sentences;
}

class Explainer final : public SchedulerExplainer {
 public:
  [[nodiscard]] bool times_out(const JobPlan& /*plan*/, const Catalog& catalog) const override {
    return config_in(catalog.settings()).pods_ready.has_value();
  }

  [[nodiscard]] std::vector<std::string> objections(const ExplainContext& context,
                                                    GroupSpecId id) const override {
    const GroupSpec& spec = context.compiled().catalog()[id];
    const Cluster& cluster = context.world().cluster;
    const Group* own =
        context.group_for(id) == kNo<GroupId> ? nullptr : &cluster[context.group_for(id)];
    if (own != nullptr && own->phase != GroupPhase::kPending) return {};
    std::vector<std::string> sentences;
    const RequeueState state = own != nullptr ? requeue_state_of(*own) : RequeueState();
    if (state.timeouts > 0 && state.resumes_at > context.world().now) {
      sentences.push_back(fmt::format("its pods were not ready in time, so it backs off until {}",
                                      format_duration(state.resumes_at)));
    }
    QuotaCache cache(cluster, spec.scheduler);
    int unready = 0;
    for (const GroupId each : cluster.groups().ids()) {
      cache.update(each);
      unready += awaits_pods(cluster[each], cluster) ? 1 : 0;
    }
    if (unready > 0 && cache.config().pods_ready && cache.config().pods_ready->blocks_admission)
      sentences.push_back("blockAdmission waits for the pods of " +
                          counted(unready, "admitted job"));
    const Millis since = own != nullptr ? queued_at(*own) : context.world().now;
    const int reclaimable = own != nullptr ? own->admission.reclaimable_pods : 0;
    cache.topology().begin_cycle();
    const Assignment assignment =
        assign(cache, {index_of(spec.queue), spec.priority, since, reclaimable}, spec);
    if (assignment.mode == Assignment::Mode::kFit) return sentences;
    if (assignment.why.reason == Reason::kQueueQuota)
      append_to(sentences,
                quota_sums(spec, reclaimable, assignment.why.resource, cache.tree(), cluster));
    if (!assignment.victims.empty())
      sentences.push_back("Kueue would preempt " + counted(std::ssize(assignment.victims), "job") +
                          " for it");
    return sentences;
  }

  [[nodiscard]] std::vector<ProposedFix> queue_fixes(const ExplainContext& context,
                                                     GroupSpecId spec) const override {
    const Catalog& catalog = context.compiled().catalog();
    const std::size_t queue = index_of(catalog[spec].queue);
    const KueueConfig& config = config_in(catalog.settings());
    if (queue >= config.queues.size()) return {};
    const auto raise = [queue](Scenario& each) {
      for (auto& group : each.settings.plugins.edit<KueueConfig>().queues[queue].member.groups) {
        for (auto& flavor : group.flavors) {
          for (auto& [resource, quota] : flavor.resources)
            quota.nominal = Quantity::whole(limits::kClusterAmount);
        }
      }
    };
    return {
        {"raise the nominalQuota of the ClusterQueue " + config.queues[queue].member.name, raise}};
  }
};

}  // namespace

const SchedulerExplainer& explainer() {
  static const Explainer instance;
  return instance;
}

}  // namespace muster::kueue
