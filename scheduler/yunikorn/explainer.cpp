#include <fmt/format.h>
#include "analysis/explain/scheduler_explainer.hpp"
#include "base/text.hpp"
#include "scheduler/yunikorn/allocation/placeholders.hpp"
#include "scheduler/yunikorn/allocation/queue_cache.hpp"
#include "scheduler/yunikorn/plugin.hpp"

namespace muster::yunikorn {
namespace {

class Explainer final : public SchedulerExplainer {
 public:
  [[nodiscard]] std::vector<std::string> objections(const ExplainContext& context,
                                                    GroupSpecId id) const override {
    const GroupSpec& spec = context.compiled().catalog()[id];
    const Cluster& cluster = context.world().cluster;
    const GroupId own = context.group_for(id);
    const std::size_t leaf = index_of(spec.queue);
    if (own != kNo<GroupId> && first_allocation_of(cluster[own]) != kNever &&
        has_lost_placeholders(cluster[own], cluster.catalog())) {
      return {
          "it has lost a placeholder, which is not created again, so it waits for its timeout at " +
          format_duration(first_allocation_of(cluster[own]) +
                          application_of(spec).policy.placeholder_timeout)};
    }
    QueueCache cache(cluster, spec.scheduler);
    for (const GroupId each : cluster.groups().ids()) cache.update(each);
    if (const auto full = cache.full_of_applications(leaf);
        full && (own == kNo<GroupId> || !has_begun(cluster[own]))) {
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
