#include <fmt/format.h>
#include "analysis/explain/scheduler_explainer.hpp"
#include "base/text.hpp"
#include "scheduler/coscheduling/coscheduling_scheduler.hpp"
#include "scheduler/coscheduling/plugin.hpp"

namespace muster::coscheduling {
namespace {

class Explainer final : public SchedulerExplainer {
 public:
  // The members that wait at Permit hold their nodes.
  [[nodiscard]] bool times_out(const JobPlan& plan, const Catalog& catalog) const override {
    return catalog[plan.gang].min_member > 1;
  }

  [[nodiscard]] std::vector<std::string> objections(const ExplainContext& context,
                                                    GroupSpecId id) const override {
    const GroupSpec& spec = context.compiled().catalog()[id];
    if (!spec.min_resources) return {};
    const Cluster& cluster = context.world().cluster;
    const Amounts room = room_for(context.group_for(id), cluster);
    std::vector<std::string> sentences;
    for (ResourceId resource = 0; resource < room.size(); ++resource) {
      if ((*spec.min_resources)[resource] <= std::max<std::int64_t>(0, room[resource])) continue;
      sentences.push_back(fmt::format(
          "{}: minResources asks for {}, and all nodes together have {} free",
          cluster.catalog().resources().name(resource),
          amount_text(cluster.catalog().resources(), resource, (*spec.min_resources)[resource]),
          amount_text(cluster.catalog().resources(), resource, room[resource])));
    }
    return sentences;
  }
};

}  // namespace

const SchedulerExplainer& explainer() {
  static const Explainer instance;
  return instance;
}

}  // namespace muster::coscheduling
