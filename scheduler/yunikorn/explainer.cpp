#include <fmt/format.h>
#include "analysis/explain/scheduler_explainer.hpp"
#include "analysis/explain/verdict.hpp"
#include "base/text.hpp"
#include "scheduler/yunikorn/allocation/applications.hpp"
#include "scheduler/yunikorn/allocation/placeholders.hpp"
#include "scheduler/yunikorn/allocation/queue_cache.hpp"
#include "scheduler/yunikorn/obstacles.hpp"
#include "scheduler/yunikorn/plugin.hpp"

namespace muster::yunikorn {
namespace {

std::string lost_placeholder_text(const ApplicationState& state) {
  const std::string text = "it has lost a placeholder, which is not created again, so it waits ";
  if (state.times_out_at != kNever)
    return text + "for its timeout at " + format_duration(state.times_out_at);
  return text + "for a timeout that runs only while one of its placeholders has a node";
}

// What the maxima and maxapplications of the subject's queues have against it. `own` may be kNo.
std::vector<std::string> objections_of_queues(const ExplainContext& context, const GroupSpec& spec,
                                              GroupId own) {
  const Cluster& cluster = context.world().cluster;
  const std::size_t leaf = index_of(spec.queue);
  QueueCache cache = QueueCache::of(cluster, spec.scheduler);
  if (const auto full = cache.full_of_applications(leaf);
      full && (own == kNo<GroupId> || !saved_state_of(cluster, own).has_begun)) {
    return {fmt::format("the queue {} has its maxapplications of {}", cache[*full].config->path,
                        cache[*full].config->limits.max_applications)};
  }
  for (const ClassCount& class_count :
       own == kNo<GroupId> ? ClassCounts() : cluster[own].class_counts) {
    const PodClass& cls = cluster.catalog()[class_count.cls];
    if (cls.is_placeholder) cache.charge(leaf, cls, -class_count.held);
  }
  int left = context.shortfall();
  for (const auto& [role, wanted] : context.unplaced_pods()) {
    const PodClass& cls = cluster.catalog()[role->cls];
    const int pods = std::min(left, wanted);
    left -= pods;
    if (const auto excess = cache.excess(leaf, cls, pods); excess && pods > 0) {
      const auto& [queue, resource] = *excess;
      return {fmt::format(
          "{}: its {} asks for {} + {} in use, above the max of {} of the queue {}",
          cluster.catalog().resources().name(resource), role->role->name,
          amount_text(cluster.catalog().resources(), resource,
                      Int128{cls.request[resource]} * pods),
          amount_text(cluster.catalog().resources(), resource, cache[queue].used[resource]),
          amount_text(cluster.catalog().resources(), resource, cache[queue].max[resource]),
          cache[queue].config->path)};
    }
    cache.charge(leaf, cls, pods);
  }
  return {};
}

class Explainer final : public SchedulerExplainer {
 public:
  [[nodiscard]] bool times_out(const JobPlan& plan, const Catalog& /*catalog*/) const override {
    return plan.has_task_groups;
  }

  [[nodiscard]] std::vector<std::string> objections(const ExplainContext& context,
                                                    GroupSpecId id) const override {
    const Cluster& cluster = context.world().cluster;
    const GroupId own = context.group_for(id);
    if (own != kNo<GroupId> && has_lost_placeholders(cluster[own], cluster.catalog()))
      return {lost_placeholder_text(saved_state_of(cluster, own))};
    std::vector<std::string> found = objections_of_queues(context, cluster.catalog()[id], own);
    if (own == kNo<GroupId>) return found;
    // What stands in the way now can be gone by the time that the pod's delays have run out.
    const std::vector<std::string> obstacles = obstacles_to(context, own);
    if (!obstacles.empty() && present_verdict(context).kind == Verdict::Kind::kNeverFits)
      found.insert(found.end(), obstacles.begin(), obstacles.end());
    return found;
  }

  // One for the subject's queue, and one for each above it.
  [[nodiscard]] std::vector<ProposedFix> queue_fixes(const ExplainContext& context,
                                                     GroupSpecId spec) const override {
    const Catalog& catalog = context.compiled().catalog();
    const auto& queues = config_in(catalog.settings()).queues;
    const std::size_t written = config_in(context.compiled().scenario().settings).queues.size();
    std::vector<ProposedFix> fixes;
    for (std::size_t queue = index_of(catalog[spec].queue); queue != 0 && queue < queues.size();
         queue = queues[queue].parent) {
      // A queue that a placement rule creates has its limits from the template above it.
      const auto lift = [is_created = queue >= written, path = queues[queue].path](Scenario& each) {
        for (YuniKornConfig::Queue& other : each.settings.plugins.edit<YuniKornConfig>().queues) {
          if (is_created) other.child_limits = {};
          if (other.path == path) other.limits = {.guaranteed = other.limits.guaranteed};
        }
      };
      fixes.push_back(
          {"lift the max and maxapplications of the queue " + queues[queue].path, lift});
    }
    return fixes;
  }
};

}  // namespace

const SchedulerExplainer& explainer() {
  static const Explainer instance;
  return instance;
}

}  // namespace muster::yunikorn
