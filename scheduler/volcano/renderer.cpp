#include <nlohmann/json.hpp>
#include "analysis/check/scheduler_renderer.hpp"
#include "scheduler/volcano/config.hpp"
#include "scheduler/volcano/plugin.hpp"
#include "scheduler/volcano/queue_tree.hpp"

namespace muster::volcano {
namespace {

using Json = SchedulerRenderer::Json;

Json json_of(const NetworkTopology& topology) {
  Json json = {{"mode", topology.is_hard ? "hard" : "soft"}};
  if (topology.highest_tier) json["highestTierAllowed"] = *topology.highest_tier;
  if (!topology.highest_tier_name.empty()) json["highestTierName"] = topology.highest_tier_name;
  return json;
}

void add_layout_to(Json& spec, const GroupLayout& layout) {
  if (layout.topology) spec["networkTopology"] = json_of(*layout.topology);
  for (const SubGroupPolicy& policy : layout.subgroups) {
    Json entry = {{"name", policy.name},
                  {"subGroupSize", policy.size},
                  {"minSubGroups", policy.min_subgroups},
                  {"matchLabelKeys", policy.label_keys}};
    for (const Requirement& each : policy.selector.requirements) {
      entry["labelSelector"]["matchExpressions"].push_back(
          {{"key", each.key}, {"operator", name_of(each.op)}, {"values", each.values}});
    }
    if (policy.topology) entry["networkTopology"] = json_of(*policy.topology);
    spec["subGroupPolicy"].push_back(std::move(entry));
  }
}

// The largest part of any limit that the requests take.
double largest_part(const ResourceList& requests, const ResourceList& limits) {
  double largest = 0;
  for (const auto& [resource, limit] : limits) {
    const auto asked = static_cast<double>(amount_of(requests, resource).in_thousandths());
    largest = std::max(largest, asked / std::max(1.0, static_cast<double>(limit.in_thousandths())));
  }
  return largest;
}

class Renderer final : public SchedulerRenderer {
 public:
  [[nodiscard]] bool has_given_queues(const SchedulerSettings& settings) const override {
    return settings.plugins.get<QueueList>().given;
  }

  [[nodiscard]] std::optional<QueueLimit> queue_limit(
      const Workload& workload, const SchedulerSettings& settings) const override {
    const Queue* queue = find_queue(settings, workload.queue_setting());
    if (queue == nullptr) return std::nullopt;
    const std::vector<const Queue*> path = path_of(*queue, settings);
    const ResourceList requests = requests_of(workload.templates.front());
    const Queue* tightest = std::ranges::max(
        path, {}, [&](const Queue* each) { return largest_part(requests, each->capability); });
    return QueueLimit{tightest->name, tightest->capability};
  }

  // A queue's limit is at most the cluster's total, and the overcommit plugin allows somewhat more.
  [[nodiscard]] std::optional<ClusterGate> cluster_gate(
      const SchedulerSettings& settings) const override {
    const VolcanoConfig& config = config_in(settings);
    const auto votes = [&](Plugin plugin) { return config.votes(plugin, Vote::kJobEnqueued); };
    const bool by_queue = votes(Plugin::kProportion) || votes(Plugin::kCapacity);
    if (!config.runs(Action::kEnqueue) || !(by_queue || votes(Plugin::kOvercommit)))
      return std::nullopt;
    // A hierarchy's root has no limit on the resources that some node has.
    const bool by_total = by_queue && !config.has_hierarchy;
    return ClusterGate{by_total ? 1 : config.overcommit_factor, true,
                       "remove enqueue from the actions in volcano-scheduler.conf",
                       !by_total && !votes(Plugin::kOvercommit)};
  }

  void complete_pod_group(const RenderedJob& job, Json& spec) const override {
    if (!job.group->min_task_member.empty()) spec["minTaskMember"] = job.group->min_task_member;
    spec["queue"] = job.group->queue;
    if (const std::string name = job.workload->group_priority_class(); !name.empty())
      spec["priorityClassName"] = name;
    add_layout_to(spec, job.group->layout);
  }

  void join_pod_group(const RenderedJob& /*job*/, const std::string& name,
                      Json& pod) const override {
    pod["metadata"]["annotations"][std::string(kGroupKey)] = name;
  }
};

}  // namespace

const SchedulerRenderer& renderer() {
  static const Renderer instance;
  return instance;
}

}  // namespace muster::volcano
