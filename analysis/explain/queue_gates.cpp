#include "analysis/explain/queue_gates.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "models/kube/names.hpp"
#include "scheduler/core/registry.hpp"
#include "scheduler/coscheduling/coscheduling_scheduler.hpp"
#include "scheduler/kueue/admission/assignment.hpp"
#include "scheduler/yunikorn/allocation/placeholders.hpp"
#include "scheduler/yunikorn/allocation/queue_cache.hpp"

namespace muster {
namespace {

using Sentences = std::vector<std::string>;

std::string units_text(const Cluster& cluster, ResourceId resource, Int128 amount) {
  return amount_text(cluster.catalog().resources(), resource, static_cast<double>(amount));
}

// For each flavor of the short resource: what all the pod sets that may use it ask for.
Sentences quota_sums(const GroupSpec& spec, int surplus, ResourceId resource,
                     const kueue::QuotaTree& tree, const Cluster& cluster) {
  std::map<int, Int128> asked;
  for (const PodSet& set : spec.pod_sets) {
    const int count = set.count - std::exchange(surplus, 0);
    for (const PodSet::Claim& claim : set.claims) {
      const auto need = std::ranges::find(claim.needs, resource, &Need::resource);
      if (need == claim.needs.end()) continue;
      for (const int flavor : claim.flavors) asked[flavor] += Int128{need->amount} * count;
    }
  }
  const KueueConfig& config = cluster.catalog().settings().kueue;
  const std::size_t queue = index_of(spec.queue);
  const auto text = [&](Int128 amount) { return units_text(cluster, resource, amount); };
  Sentences sentences;
  for (const auto& [flavor, amount] : asked) {
    const kueue::Cell cell{flavor, resource};
    sentences.push_back(fmt::format(
        "{}{}: it asks for {}, and the ClusterQueue {} has {} left{} ({} in use, nominalQuota {})",
        cluster.catalog().resources().name(resource),
        config.queues.empty() ? "" : " of the flavor " + config.flavors[flavor].name, text(amount),
        tree.rules(queue).member.name, text(tree.available(queue, cell)),
        tree.parent(queue) == kueue::QuotaTree::kNobody ? "" : " with its cohort",
        text(tree.used(queue, cell)), text(tree.quota(queue, cell))));
  }
  return sentences;
}

Sentences kueue_objections(const ExplainContext& context, const GroupSpec& spec) {
  const Cluster& cluster = context.world().cluster;
  const Group* own = context.job().group == kNo<GroupId> ? nullptr : &cluster[context.job().group];
  if (own != nullptr && own->phase != GroupPhase::kPending) return {};
  Sentences sentences;
  if (own != nullptr && own->admission.timeouts > 0 &&
      own->admission.resumes_at > context.world().now) {
    sentences.push_back(fmt::format("its pods were not ready in time, so it backs off until {}",
                                    format_duration(own->admission.resumes_at)));
  }
  kueue::QuotaCache cache(cluster, spec.scheduler);
  int unready = 0;
  for (const GroupId id : cluster.groups().ids()) {
    cache.update(id);
    unready += kueue::awaits_pods(cluster[id], cluster) ? 1 : 0;
  }
  if (unready > 0 && cache.config().pods_ready && cache.config().pods_ready->blocks_admission)
    sentences.push_back("blockAdmission waits for the pods of " + counted(unready, "admitted job"));
  const Millis since = own != nullptr ? kueue::queued_at(*own) : context.world().now;
  const int surplus = own != nullptr ? own->admission.surplus : 0;
  const kueue::Assignment assignment =
      kueue::assign(cache, {index_of(spec.queue), spec.priority, since, surplus}, spec);
  if (assignment.mode == kueue::Assignment::Mode::kFit) return sentences;
  for (std::string& each :
       quota_sums(spec, surplus, assignment.why.resource, cache.tree(), cluster))
    sentences.push_back(std::move(each));
  if (!assignment.victims.empty())
    sentences.push_back("Kueue would preempt " + counted(std::ssize(assignment.victims), "job") +
                        " for it");
  return sentences;
}

Sentences yunikorn_objections(const ExplainContext& context, const GroupSpec& spec) {
  const Cluster& cluster = context.world().cluster;
  const GroupId own = context.job().group;
  const std::size_t leaf = index_of(spec.queue);
  if (own != kNo<GroupId> && cluster[own].admission.admitted_at != kNever &&
      yunikorn::has_lost_placeholders(cluster[own], cluster.catalog())) {
    return {
        "it has lost a placeholder, which is not created again, so it waits for its timeout at " +
        format_duration(cluster[own].admission.admitted_at + spec.timeout)};
  }
  yunikorn::QueueCache cache(cluster, spec.scheduler);
  for (const GroupId id : cluster.groups().ids()) cache.update(id);
  if (const auto full = cache.full_of_applications(leaf);
      full && (own == kNo<GroupId> || !yunikorn::has_begun(cluster[own]))) {
    return {fmt::format("the queue {} has its maxapplications of {}", cache[*full].config->path,
                        cache[*full].config->limits.max_applications)};
  }
  for (const ClassCount& class_count :
       own == kNo<GroupId> ? ClassCounts() : cluster[own].class_counts) {
    const PodClass& cls = cluster.catalog()[class_count.cls];
    if (cls.is_placeholder) cache.charge(leaf, cls, -class_count.held);
  }
  int left = context.shortfall();
  for (const auto& [role, wanted] : context.wants()) {
    const PodClass& cls = cluster.catalog()[role->cls];
    const int pods = std::min(left, wanted);
    left -= pods;
    if (const auto excess = cache.excess(leaf, cls, pods); excess && pods > 0) {
      const auto& [queue, resource] = *excess;
      return {fmt::format("{}: its {} asks for {} + {} in use, above the max of {} of the queue {}",
                          cluster.catalog().resources().name(resource), role->role->name,
                          units_text(cluster, resource, Int128{cls.request[resource]} * pods),
                          units_text(cluster, resource, cache[queue].used[resource]),
                          units_text(cluster, resource, cache[queue].max[resource]),
                          cache[queue].config->path)};
    }
    cache.charge(leaf, cls, pods);
  }
  return {};
}

Sentences coscheduling_objections(const ExplainContext& context, const GroupSpec& spec) {
  if (!spec.min_resources) return {};
  const Cluster& cluster = context.world().cluster;
  const Amounts room = coscheduling::room_for(context.job().group, cluster);
  Sentences sentences;
  for (ResourceId resource = 0; resource < room.size(); ++resource) {
    if ((*spec.min_resources)[resource] <= std::max<std::int64_t>(0, room[resource])) continue;
    sentences.push_back(
        fmt::format("{}: minResources asks for {}, and all nodes together have {} free",
                    cluster.catalog().resources().name(resource),
                    units_text(cluster, resource, (*spec.min_resources)[resource]),
                    units_text(cluster, resource, room[resource])));
  }
  return sentences;
}

}  // namespace

std::vector<std::string> queue_objections(const ExplainContext& context) {
  const JobPlan& plan = *context.job().plan;
  if (plan.group == kNo<GroupSpecId>) return {};
  const GroupSpec& spec = context.compiled().catalog()[plan.group];
  if (spec.inadmissible) return {plan.why_inadmissible};
  const std::string_view name = scheduler_kind(spec.scheduler).name;
  if (name == kKueue) return kueue_objections(context, spec);
  if (name == kYuniKorn) return yunikorn_objections(context, spec);
  return name == kCoscheduling ? coscheduling_objections(context, spec) : Sentences();
}

}  // namespace muster
