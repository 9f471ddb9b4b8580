#include <nlohmann/json.hpp>
#include "analysis/check/scheduler_renderer.hpp"
#include "scheduler/volcano/config.hpp"
#include "scheduler/volcano/plugin.hpp"

namespace muster::volcano {
namespace {

class Renderer final : public SchedulerRenderer {
 public:
  [[nodiscard]] bool has_given_queues(const SchedulerSettings& settings) const override {
    return settings.plugins.get<QueueList>().given;
  }

  [[nodiscard]] std::optional<QueueLimit> queue_limit(
      const Workload& workload, const SchedulerSettings& settings) const override {
    const Queue* queue = find_queue(settings, workload.queue_setting());
    if (queue == nullptr) return std::nullopt;
    return QueueLimit{queue->name, queue->capability};
  }

  // A queue's limit is at most the cluster's total, and the overcommit plugin allows somewhat more.
  [[nodiscard]] std::optional<ClusterGate> cluster_gate(
      const SchedulerSettings& settings) const override {
    const VolcanoConfig& config = config_in(settings);
    const auto votes = [&](Plugin plugin) { return config.votes(plugin, Vote::kJobEnqueued); };
    const bool by_queue = votes(Plugin::kProportion) || votes(Plugin::kCapacity);
    if (!config.runs(Action::kEnqueue) || !(by_queue || votes(Plugin::kOvercommit)))
      return std::nullopt;
    return ClusterGate{by_queue ? 1 : config.overcommit_factor, true,
                       "remove enqueue from the actions in volcano-scheduler.conf"};
  }

  void complete_pod_group(const RenderedJob& job, Json& spec) const override {
    if (!job.group->min_task_member.empty()) spec["minTaskMember"] = job.group->min_task_member;
    spec["queue"] = job.group->queue;
    if (const std::string name = job.workload->group_priority_class(); !name.empty())
      spec["priorityClassName"] = name;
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
