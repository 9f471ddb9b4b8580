#include "scheduler/yunikorn/plugin.hpp"

#include "scheduler/yunikorn/allocation/yunikorn_scheduler.hpp"
#include "scheduler/yunikorn/group_binding.hpp"
#include "scheduler/yunikorn/queue_quotas.hpp"
#include "scheduler/yunikorn/unmarked_pods.hpp"

namespace muster::yunikorn {
namespace {

class Plugin final : public SchedulerPlugin {
 public:
  Plugin()
      : SchedulerPlugin(
            {.name = kName,
             .title = "YuniKorn",
             .has_queues = true,
             .queue_label = kQueueLabel,
             .short_queue_label = "queue",
             .placeholder_key = kPlaceholderKey,
             .takes_dumps = true,
             .counts_bound_pods = true,
             .reasons = {{Reason::kQueueMax, "its queue is at its max of {}"},
                         {Reason::kMaxApplications, "its queue is at its maxapplications"}}},
            {reader(), initializer(), explainer(), renderer()}) {}

  [[nodiscard]] std::unique_ptr<Scheduler> make(Cluster& cluster, SchedulerId id) const override {
    return std::make_unique<YuniKornScheduler>(cluster, id);
  }

  [[nodiscard]] GroupBinding bind_group(const JobRequest& request, Catalog& catalog,
                                        SchedulerId id) const override {
    return yunikorn::bind_group(request, catalog, id);
  }

  [[nodiscard]] QueueQuotas queue_quotas(const Catalog& catalog, const Amounts& allocatable,
                                         const std::set<QueueId>& /*used*/) const override {
    return yunikorn::queue_quotas(catalog, allocatable);
  }

  [[nodiscard]] std::string_view assumption(const SchedulerSettings& settings) const override {
    return config_in(settings).given
               ? ""
               : "YuniKorn has one queue, as large as the cluster, and so never preempts.";
  }

  [[nodiscard]] bool can_evict(const Catalog& catalog,
                               std::span<const ClassId> own_classes) const override {
    return !own_classes.empty() && config_in(catalog.settings()).given;
  }

  [[nodiscard]] std::map<ClassId, int> unmarked_pods(const Cluster& cluster,
                                                     SchedulerId id) const override {
    return yunikorn::unmarked_pods(cluster, id);
  }
};

}  // namespace

const SchedulerPlugin& plugin() {
  static const Plugin instance;
  return instance;
}

std::string application_id(const PodTemplate& pod) {
  for (const std::string_view key : std::initializer_list<std::string_view>{
           "yunikorn.apache.org/app-id", kApplicationIdLabel, "spark-app-selector"}) {
    if (std::string id = pod.annotation_or_label(key); !id.empty()) return id;
  }
  return "";
}

}  // namespace muster::yunikorn
