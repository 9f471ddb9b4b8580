#include "document/scalars.hpp"
#include "import/objects/job_scopes.hpp"
#include "import/objects/object.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "scheduler/yunikorn/admission_controller.hpp"
#include "scheduler/yunikorn/config.hpp"
#include "scheduler/yunikorn/config_reader.hpp"
#include "scheduler/yunikorn/plugin.hpp"
#include "scheduler/yunikorn/task_groups.hpp"

namespace muster::yunikorn {
namespace {

constexpr std::string_view kPreemptionKey = "yunikorn.apache.org/allow-preemption";

SchedulerInputs yunikorn_inputs() {
  return {.file = {.key = kConfigKey,
                   .other_keys = "admissionController.filtering.bypassNamespaces "
                                 "admissionController.filtering.labelNamespaces "
                                 "admissionController.filtering.noLabelNamespaces "
                                 "admissionController.filtering.processNamespaces "
                                 "service.disableGangScheduling service.schedulingInterval",
                   .marker = "partitions",
                   .top_key = "partitions",
                   .config_map = "yunikorn-configs",
                   .defaults_config_map = "yunikorn-defaults",
                   .is_cluster_wide = true},
          .setting_keys = {"queue", kEnableKey, kGenerateIdKey, kPreemptionKey, kQueueLabel,
                           kGangPolicyKey, kTaskGroupNameKey, kTaskGroupsKey},
          .job_keys = {kApplicationIdLabel, "yunikorn.apache.org/app-id", kPlaceholderKey},
          .key_prefix = kKeyPrefix,
          .history_queue_keys = {kQueueLabel},
          .task_groups_key = kTaskGroupsKey,
          .task_group_name_key = kTaskGroupNameKey,
          .read_fields =
              "adminacl application.sort.policy application.sort.priority maxapplications "
              "minResource nodesortpolicy placementrules preemption.delay preemption.policy "
              "priority.offset priority.policy service.schedulingInterval submitacl",
          .parent_fields = "childtemplate properties",
          .list_fields = "partitions queues"};
}

class Reader final : public SchedulerReader {
 public:
  Reader() : SchedulerReader(yunikorn_inputs()) {}

  void read_config_map(const Value& config_map, ObjectReading& reading) const override {
    const Value& data = config_map["data"];
    if (data[kConfigKey].is_map()) read_configuration(config_map, reading);
    read_admission_settings(config_map, reading.scenario->settings);
    if (const Value* step = data.find("service.schedulingInterval")) {
      reading.scenario->settings.plugins.edit<YuniKornConfig>().step = as_positive_duration(*step);
    }
    if (const Value* off = data.find("service.disableGangScheduling");
        off != nullptr && as_flag(*off)) {
      const auto is_gang = [](const Workload& workload, const Scenario&) {
        return !workload.templates.front().group.task_groups.empty();
      };
      reading.add_unmodelled(*off, "YuniKorn", both(is_gang, jobs_placed_by(kName)));
    }
  }

  void read_annotations(const Value& object, ObjectReading& reading) const override {
    const Value& annotations = object["metadata"]["annotations"];
    if (object["kind"].text == "PriorityClass") {
      if (annotations[kPreemptionKey].text == "false")
        warn_not_modelled(annotations[kPreemptionKey], reading.notes());
      return;
    }
    read_admission_annotations(object, reading.scenario->settings);
    const std::string prefix(kKeyPrefix);
    warn_not_modelled(annotations[prefix + "namespace.guaranteed"], reading.notes());
    for (const char* key : {"namespace.quota", "namespace.maxApps", "parentqueue"}) {
      reading.add_unmodelled(annotations[prefix + key], "the Namespace",
                             both(jobs_in_namespace(required_name(object)), jobs_placed_by(kName)));
    }
  }

  [[nodiscard]] bool is_admission_controller(const std::string& name) const override {
    return name.ends_with("yunikorn-admission-controller");
  }

  void add_admission_controller(SchedulerSettings& settings) const override {
    settings.plugins.edit<AdmissionController>().is_installed = true;
  }

  // Where the admission controller is known, it alone says which jobs come here.
  [[nodiscard]] bool takes_hinted_jobs(const SchedulerSettings& settings) const override {
    return config_in(settings).given && !settings.plugins.get<AdmissionController>().is_installed;
  }

  void redirect_pods(Scenario& scenario) const override { apply_admission_controller(scenario); }

  [[nodiscard]] std::string job_id_of(const PodTemplate& pod) const override {
    const bool is_its_pod =
        pod.scheduler_name == kName || !pod.annotation_or_label(kTaskGroupNameKey).empty();
    return is_its_pod ? application_id(pod) : "";
  }

  void link(Scenario& scenario) const override {
    for (Workload* workload : scenario.all_workloads()) read_task_groups(*workload, scenario.notes);
  }

  // Its placement rules decide what becomes of a name that is no queue.
  [[nodiscard]] bool has_queue(const std::string& /*name*/, const Workload& /*workload*/,
                               const SchedulerSettings& /*settings*/) const override {
    return true;
  }
};

}  // namespace

const SchedulerReader& reader() {
  static const Reader instance;
  return instance;
}

}  // namespace muster::yunikorn
