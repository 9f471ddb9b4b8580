#include "import/init/settings.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "import/cloud/cluster_autoscaler_reader.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/objects/object.hpp"
#include "import/redaction/redaction.hpp"

namespace muster::init {
namespace {

constexpr std::string_view kKindsWithASpec =
    "/LimitRange /ResourceQuota karpenter.sh/NodePool scheduling.volcano.sh/Queue "
    "kueue.x-k8s.io/*Queue kueue.x-k8s.io/Cohort kueue.x-k8s.io/ResourceFlavor "
    "kueue.x-k8s.io/Topology";

// Those of kube-scheduler and Volcano whose arguments are only weights, names of resources and the
// like. Others, such as Trimaran's and Volcano's extender, take addresses and tokens.
constexpr std::string_view kPlainPlugins =
    "Coscheduling DefaultPreemption InterPodAffinity NodeAffinity NodeResources* PodTopologySpread "
    "allocate backfill binpack capacity drf enqueue gang nodeorder overcommit predicates preempt "
    "priority proportion reclaim sla";

void drop_foreign_arguments(YamlNode& draft) {
  if (!is_among(draft["name"].scalar, kPlainPlugins)) {
    std::erase_if(draft.items, [](const YamlNode& each) {
      return each.key == "args" || each.key == "arguments";
    });
  }
  for (YamlNode& item : draft.items) drop_foreign_arguments(item);
}

YamlNode head_of(const Value& object) {
  YamlNode head = YamlNode::object(object["apiVersion"].text, object["kind"].text, "");
  head.at("metadata").items.clear();
  for (const Value& entry : object["metadata"].only({"name", "namespace"}).items) {
    if (entry.is_scalar()) head.at("metadata").add(entry.key, YamlNode::text(entry.text));
  }
  if (head["metadata"].items.empty()) head.items.pop_back();
  return head;
}

YamlNode with_fields(const Value& object, const std::vector<std::string>& fields) {
  YamlNode copy = head_of(object);
  for (const Value& field : object.only(fields).items)
    copy.add_unless_empty(field.key, copy_of(field));
  drop_foreign_arguments(copy);
  return copy;
}

std::optional<YamlNode> excerpt_of_config_map(const Value& object) {
  const bool is_expanders = object["metadata"]["name"].text == kPriorityExpanderConfig;
  YamlNode data;
  for (const Value& file : object["data"].map()) {
    if (file.key == kVolcanoConfKey) {
      data.add(file.key, copy_of(file.only({"actions", "tiers", "configurations"})));
    } else if (file.key == "queues.yaml" || (file.key == "priorities" && is_expanders)) {
      data.add(file.key, copy_of(file, true));
    }
  }
  if (data.items.empty()) return std::nullopt;
  YamlNode copy = head_of(object);
  copy.add("data", std::move(data));
  drop_foreign_arguments(copy);
  return copy;
}

}  // namespace

YamlNode excerpt_of_spec(const Value& object) { return with_fields(object, {"spec"}); }

std::optional<YamlNode> excerpt_of_setting(const Value& object) {
  const ObjectName name = name_of_object(object);
  if (name.kind == "ConfigMap") return excerpt_of_config_map(redacted_object(object));
  if (name.kind == "KubeSchedulerConfiguration")
    return with_fields(redacted_object(object), {"profiles"});
  if (name.group == "config.kueue.x-k8s.io")
    return with_fields(
        object, {"waitForPodsReady", "fairSharing", "resources", "manageJobsWithoutQueueName"});
  if (name.kind == "RuntimeClass") return with_fields(object, {"overhead", "scheduling"});
  if (is_among(name.kind, "PriorityClass WorkloadPriorityClass") &&
      !name.name.starts_with("system-"))
    return with_fields(object, {"value", "globalDefault", "preemptionPolicy"});
  if (!is_among(name.group + "/" + name.kind, kKindsWithASpec)) return std::nullopt;
  YamlNode copy = excerpt_of_spec(object);
  if (name.kind == "NodePool" && !copy["spec"]["template"]["metadata"].items.empty()) {
    std::erase_if(copy.at("spec").at("template").at("metadata").items,
                  [](const YamlNode& each) { return each.key != "labels"; });
  }
  if (name.kind == "Queue" && object["status"]["state"].text.starts_with("Clos"))
    copy.add("status", copy_of(object["status"].only({"state"})));
  return copy;
}

}  // namespace muster::init
