#include "scheduler/fifo/plugin.hpp"

#include "analysis/default_answers.hpp"
#include "scheduler/fifo/fifo_scheduler.hpp"

namespace muster::fifo {
namespace {

class Plugin final : public SchedulerPlugin {
 public:
  Plugin()
      : SchedulerPlugin(
            {.name = "fifo", .title = "fifo", .takes_whole_jobs = true},
            {nothing_to_add<SchedulerReader>(), nothing_to_add<SchedulerInitializer>(),
             nothing_to_add<SchedulerExplainer>(), nothing_to_add<SchedulerRenderer>()}) {}

  [[nodiscard]] std::unique_ptr<Scheduler> make(Cluster& cluster, SchedulerId id) const override {
    return std::make_unique<FifoScheduler>(cluster, id);
  }

  [[nodiscard]] GroupBinding bind_group(const JobRequest& request, Catalog& catalog,
                                        SchedulerId id) const override {
    const JobTemplate& job = *request.job_template;
    GroupSpec spec{.scheduler = id, .queue = kNo<QueueId>};
    if (request.is_whole())
      spec.min_member = job.last_start_order() > 0 ? job.pods() : job.minimum().all();
    return {.group = catalog.add(std::move(spec)),
            .takes_all_pods_at_once = request.is_whole(),
            .default_wait_reason = Reason::kBehind};
  }

  [[nodiscard]] std::string_view assumption(const SchedulerSettings& /*settings*/) const override {
    return "";
  }

  [[nodiscard]] bool can_evict(const Catalog& /*catalog*/,
                               std::span<const ClassId> /*own_classes*/) const override {
    return false;
  }
};

}  // namespace

const SchedulerPlugin& plugin() {
  static const Plugin instance;
  return instance;
}

}  // namespace muster::fifo
