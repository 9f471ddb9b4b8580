#include "base/text.hpp"
#include "document/scalars.hpp"
#include "import/devices/device_doubts.hpp"
#include "import/objects/job_scopes.hpp"
#include "import/objects/object.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "import/workloads/network_topology.hpp"
#include "models/job/trace.hpp"
#include "scheduler/volcano/config_reader.hpp"
#include "scheduler/volcano/details.hpp"
#include "scheduler/volcano/plugin.hpp"
#include "scheduler/volcano/queue_tree.hpp"
#include "scheduler/volcano/topology/hypernode_reader.hpp"
#include "scheduler/volcano/topology/links.hpp"

namespace muster::volcano {
namespace {

constexpr auto kGroupPhases = std::to_array<std::pair<std::string_view, GroupPhase>>({
    {"", GroupPhase::kPending},
    {"Pending", GroupPhase::kPending},
    {"Inqueue", GroupPhase::kInqueue},
    {"Running", GroupPhase::kRunning},
    {"Unknown", GroupPhase::kUnknown},
    {"Completed", GroupPhase::kCompleted},
});

void read_pod_group(const Value& object, ObjectReading& reading) {
  const Value& metadata = object["metadata"];
  const Value& spec = object["spec"];
  ExistingGroup group{.name = required_name(object),
                      .scheduler = std::string(kName),
                      .spec = {.min_member = 0},
                      .priority_class_name = as_text(spec["priorityClassName"]),
                      .phase = as_choice(object["status"]["phase"], kGroupPhases),
                      .reports_phase = true};
  spec.warn_of_typos({"minMember", "minResources", "minTaskMember", "queue", "priorityClassName",
                      "networkTopology", "subGroupPolicy"},
                     reading.notes());
  read_if_given(spec, "minMember", group.spec.min_member, integer_in(0));
  read_if_given(spec, "minResources", group.spec.min_resources, as_resources);
  if (!as_text(spec["queue"]).empty()) group.spec.queue = spec["queue"].text;
  for (const Value& task : spec["minTaskMember"].map())
    group.spec.min_task_member[task.key] = as_integer(task, 0);
  GroupDetails details;
  for (const char* key : {"volcano.sh/sla-waiting-time", "sla-waiting-time"}) {
    read_if_given(metadata["annotations"], key, details.sla_waiting_time, as_positive_duration);
  }
  group.details = details;
  group.spec.layout = group_layout_in(spec);
  add_to_dump(object, std::move(group), reading);
}

SchedulerInputs volcano_inputs() {
  constexpr std::string_view kQueueKey = "scheduling.volcano.sh/queue-name";
  return {.kinds = {{"scheduling.volcano.sh", "PodGroup", read_pod_group},
                    {"scheduling.volcano.sh", "Queue", read_queue, Borrowing::kIfNoneOfItsKind},
                    {kTopologyGroup, "HyperNode", read_hypernode, Borrowing::kIfNoneOfItsKind}},
          .file = {.key = kConfigKey},
          .controller_file = {.key = kControllerKey,
                              .marker = kDiscoveryKey,
                              .is_cluster_wide = true,
                              .scope = &scope_of_controller_file()},
          .setting_keys = {kQueueKey, kTopologyModeKey, kHighestTierKey,
                           "volcano.sh/numa-topology-policy", "sla-waiting-time",
                           "volcano.sh/preemptable", "volcano.sh/queue-name",
                           "volcano.sh/sla-waiting-time"},
          .job_keys = {kGroupKey, "scheduling.volcano.sh/group-name", kTaskKey},
          .key_prefix = "volcano.sh/",
          .queue_annotation = kQueueKey,
          .history_queue_keys = {kQueueKey, "volcano.sh/queue-name"},
          .group_key = kGroupKey,
          .role_key = kTaskKey,
          .read_fields =
              "actions capability deserved guarantee minTaskMember subGroupPolicy tier tierName",
          .parent_fields = "tiers",
          .list_fields = "configurations members",
          .read_arguments =
              "ancestorReclaimLevel binpack.cpu binpack.memory binpack.resources "
              "hypernode.binpack.cpu hypernode.binpack.memory hypernode.binpack.normal-pod.enable "
              "hypernode.binpack.normal-pod.fading hypernode.binpack.resources overcommit-factor "
              "sla-waiting-time weight"};
}

bool names_volcano(const Workload& workload) {
  return std::ranges::any_of(workload.templates, [](const JobTemplate& job) {
    return std::ranges::any_of(job.roles,
                               [](const Role& role) { return role.pod.scheduler_name == kName; });
  });
}

class Reader final : public SchedulerReader {
 public:
  Reader() : SchedulerReader(volcano_inputs()) {}

  void read_config_map(const Value& config_map, ObjectReading& reading) const override {
    if (config_map["data"].find(kConfigKey) != nullptr) read_configuration(config_map, reading);
    if (const Value& file = config_map["data"][kControllerKey]; file.is_map())
      read_discovery(file, reading);
  }

  [[nodiscard]] bool takes_hinted_jobs(const SchedulerSettings& settings) const override {
    const std::vector<Queue>& queues = queues_in(settings);
    return config_in(settings).given || queues.size() > 1 || !queues.front().capability.empty();
  }

  void link(Scenario& scenario) const override {
    link_hypernodes(scenario);
    check_queue_tree(scenario);
    for (const Queue& queue : queues_in(scenario.settings)) {
      const auto is_of_devices = [](const auto& each) {
        return glob_matches("*deviceclass/*", each.first);
      };
      if (std::ranges::any_of(queue.capability, is_of_devices))
        add_device_doubt("a Volcano queue's limit on a DeviceClass", jobs_placed_by(kName),
                         scenario);
    }
    // A history can name a queue that has since been deleted.
    const bool takes_all = scenario.scheduler_override.value_or(scenario.scheduler).name == kName;
    for (const Workload& workload : scenario.workloads) {
      if (!replays_a_trace(workload) || !(takes_all || names_volcano(workload)) ||
          find_queue(scenario.settings, workload.queue_setting()) != nullptr)
        continue;
      edit_queue(scenario.settings, workload.queue_setting());
      scenario.notes.warn(workload.origin,
                          "the queue " + in_quotes(workload.queue_setting()) +
                              " is not among the inputs; it gets a weight of 1 and no limit");
    }
  }

  [[nodiscard]] bool has_queue(const std::string& name, const Workload& /*workload*/,
                               const SchedulerSettings& settings) const override {
    return find_queue(settings, name) != nullptr;
  }
};

}  // namespace

const SchedulerReader& reader() {
  static const Reader instance;
  return instance;
}

}  // namespace muster::volcano
