#include "scheduler/coscheduling/plugin.hpp"

#include "scheduler/coscheduling/coscheduling_scheduler.hpp"

namespace muster::coscheduling {
namespace {

// What the Helm chart of scheduler-plugins calls its scheduler.
constexpr std::string_view kChartName = "scheduler-plugins-scheduler";

class Plugin final : public SchedulerPlugin {
 public:
  Plugin()
      : SchedulerPlugin({.name = "coscheduling",
                         .title = "Coscheduling",
                         // The second is the name that an operator gives it.
                         .aliases = {kChartName, "kube-scheduler"},
                         .pod_scheduler_name = kChartName,
                         .pod_group_api = kPodGroupApi,
                         .identifying_label = kPodGroupLabel,
                         .is_kube_scheduler = true,
                         .takes_dumps = true},
                        {reader(), initializer(), explainer(), renderer()}) {}

  [[nodiscard]] std::unique_ptr<Scheduler> make(Cluster& cluster, SchedulerId id) const override {
    return std::make_unique<CoschedulingScheduler>(cluster, id);
  }

  [[nodiscard]] GroupBinding bind_group(const JobRequest& request, Catalog& catalog,
                                        SchedulerId id) const override {
    return bind_named_group(request, request.own_group(), catalog, id);
  }

  [[nodiscard]] std::string_view assumption(const SchedulerSettings& settings) const override {
    return settings.plugins.get<CoschedulingConfig>().profiles.empty()
               ? "kube-scheduler has the Coscheduling plugin, with its default arguments."
               : "";
  }

  [[nodiscard]] bool can_evict(const Catalog& catalog,
                               std::span<const ClassId> own_classes) const override {
    return outranks_any_pod(catalog, own_classes);
  }

  [[nodiscard]] bool is_in_profile(std::string_view profile,
                                   const SchedulerSettings& settings) const override {
    return settings.plugins.get<CoschedulingConfig>().profiles.contains(profile);
  }

  [[nodiscard]] PluginMatch match(const PodTemplate& /*pod*/, std::string_view profile,
                                  const SchedulerSettings& settings) const override {
    const bool is_enabled = settings.plugins.get<CoschedulingConfig>().is_everywhere ||
                            is_in_profile(profile, settings);
    return is_enabled ? PluginMatch::kProfile : PluginMatch::kNone;
  }

  [[nodiscard]] std::string group_named_by(const PodTemplate& pod) const override {
    return pod.label(kPodGroupLabel);
  }

  [[nodiscard]] std::vector<std::string> job_warnings(const JobView& job) const override {
    if (job.is_its_job || !job.job_template->group.permit_timeout) return {};
    return {"has scheduleTimeoutSeconds, which only Coscheduling reads"};
  }
};

}  // namespace

const SchedulerPlugin& plugin() {
  static const Plugin instance;
  return instance;
}

}  // namespace muster::coscheduling
