#include "scheduler/kube/plugin.hpp"

#include "analysis/default_answers.hpp"
#include "scheduler/kube/kube_scheduler.hpp"

namespace muster::kube {
namespace {

class Plugin final : public SchedulerPlugin {
 public:
  Plugin()
      : SchedulerPlugin({.name = "kube",
                         .title = "kube-scheduler",
                         .pod_scheduler_name = kDefaultSchedulerName,
                         .has_groups = false,
                         .is_kube_scheduler = true},
                        {reader(), initializer(), nothing_to_add<SchedulerExplainer>(),
                         nothing_to_add<SchedulerRenderer>()}) {}

  [[nodiscard]] std::unique_ptr<Scheduler> make(Cluster& cluster, SchedulerId id) const override {
    return std::make_unique<KubeScheduler>(cluster, id);
  }

  [[nodiscard]] GroupBinding bind_group(const JobRequest& /*request*/, Catalog& /*catalog*/,
                                        SchedulerId /*id*/) const override {
    return {};
  }

  [[nodiscard]] std::string_view assumption(const SchedulerSettings& settings) const override {
    return settings.profiles_given ? "" : "kube-scheduler has its default profile.";
  }

  [[nodiscard]] bool can_evict(const Catalog& catalog,
                               std::span<const ClassId> own_classes) const override {
    return outranks_any_pod(catalog, own_classes);
  }
};

}  // namespace

const SchedulerPlugin& plugin() {
  static const Plugin instance;
  return instance;
}

}  // namespace muster::kube
