#include "import/cloud/cluster_autoscaler_reader.hpp"

#include <regex.h>

#include <algorithm>

#include "document/scalars.hpp"
#include "document/yaml.hpp"
#include "import/cloud/market_reader.hpp"
#include "import/objects/kinds.hpp"

namespace muster {
namespace {

using Expander = ClusterAutoscalerSettings::Expander;

constexpr auto kExpanders = std::to_array<std::pair<std::string_view, Expander>>({
    {"least-waste", Expander::kLeastWaste},
    {"priority", Expander::kPriority},
    {"price", Expander::kPrice},
    {"most-pods", Expander::kMostPods},
    {"least-nodes", Expander::kLeastNodes},
    {"random", Expander::kRandom},
});

// A list, or a text with commas as a flag has it.
template <typename Read>
auto as_flag_list(const Value& value, Read read) {
  if (value.is_list()) return as_list_of(value, read);
  std::vector<decltype(read(value))> items;
  const std::string text = as_text(value);
  for (const std::string_view name : split(text, ',')) {
    Value each = value;
    each.text = trimmed(name);
    items.push_back(read(each));
  }
  return items;
}

std::vector<Expander> as_expanders(const Value& value) {
  return as_flag_list(value, [](const Value& each) { return as_choice(each, kExpanders); });
}

// Reads keys one by one, and remembers them so that it can refuse the rest.
class KeyReader {
 public:
  explicit KeyReader(const Value& map) : map_(&map) {}

  template <typename Target, typename Read>
  void operator()(const std::string& key, Target& target, Read read) {
    known_.push_back(key);
    read_if_given(*map_, key, target, read);
  }

  void refuse_others() const { map_->allow_only(known_); }

 private:
  const Value* map_;
  std::vector<std::string> known_;
};

void raise_priorities(const Value& pattern, int priority, std::vector<NodePool>& pools) {
  regex_t compiled;
  if (as_text(pattern).size() > 1000 ||
      regcomp(&compiled, pattern.text.c_str(), REG_EXTENDED | REG_NOSUB) != 0)
    pattern.refuse("which is no regular expression", "write it like .*spot.*");
  for (NodePool& pool : pools) {
    if (regexec(&compiled, pool.name.c_str(), 0, nullptr, 0) == 0)
      pool.priority = std::max(pool.priority.value_or(priority), priority);
  }
  regfree(&compiled);
}

}  // namespace

ClusterAutoscalerSettings read_cluster_autoscaler(const Value& value, Notes& notes) {
  ClusterAutoscalerSettings settings;
  KeyReader read(value);
  read("scanInterval", settings.scan_interval, as_positive_duration);
  read("expander", settings.expanders, as_expanders);
  read("newPodScaleUpDelay", settings.new_pod_delay, as_duration);
  read("bypassedSchedulerNames", settings.bypassed_schedulers,
       [](const Value& names) { return as_flag_list(names, as_name); });
  read("frequentLoopsEnabled", settings.frequent_loops, as_flag);
  read("maxNodesTotal", settings.max_nodes_total, integer_in(0));
  read("expendablePodsPriorityCutoff", settings.expendable_pods_priority_cutoff, any_integer);
  read("initialNodeGroupBackoffDuration", settings.initial_backoff, as_positive_duration);
  read("maxNodeGroupBackoffDuration", settings.max_backoff, as_positive_duration);
  read("nodeGroupBackoffResetTimeout", settings.backoff_reset, as_duration);
  read("scaleDownEnabled", settings.scales_down, as_flag);
  read("scaleDownUtilizationThreshold", settings.utilisation_threshold, as_share);
  read("scaleDownGpuUtilizationThreshold", settings.gpu_utilisation_threshold, as_share);
  read("scaleDownUnneededTime", settings.unneeded_time, as_duration);
  read("scaleDownDelayAfterAdd", settings.delay_after_add, as_duration);
  read("scaleDownDelayAfterDelete", settings.delay_after_delete, as_duration);
  read("unremovableNodeRecheckTimeout", settings.unremovable_recheck, as_duration);
  read("nodeDeleteDelayAfterTaint", settings.delay_after_taint, as_duration);
  read("maxBulkSoftTaintCount", settings.max_soft_taints, integer_in(0));
  read("maxScaleDownParallelism", settings.max_removals, integer_in(1));
  read("maxDrainParallelism", settings.max_drains, integer_in(1));
  read("skipNodesWithCustomControllerPods", settings.skip_nodes_with_custom_controller_pods,
       as_flag);
  read("skipNodesWithSystemPods", settings.skip_nodes_with_system_pods, as_flag);
  // The misspelling is the real flag's.
  read("blockingSystemPodDistruptionTimeout", settings.system_pod_timeout, as_duration);
  read("skipNodesWithLocalStorage", settings.skip_nodes_with_local_storage, as_flag);
  read.refuse_others();
  // To the real flag, 0 is no limit.
  if (settings.max_nodes_total == 0) settings.max_nodes_total = kAnyNumber;
  if (value.items.empty())
    notes.assume("Cluster Autoscaler has its default flags (clusterAutoscaler).");
  return settings;
}

void read_expander_priorities(const Value& config_map, ObjectReading& reading) {
  const Value& file = config_map.require("data").require("priorities");
  for (const Value& document : parse_embedded_yaml(file)) {
    for (const Value& level : document.map()) {
      const int priority = as_integer(Value::scalar(level.origin, "a priority", level.key));
      for (const Value& pattern : level.list())
        raise_priorities(pattern, priority, reading.scenario->pools);
    }
  }
}

}  // namespace muster
