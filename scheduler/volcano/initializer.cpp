#include "base/text.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/init/scheduler_initializer.hpp"
#include "import/init/settings.hpp"
#include "import/objects/object.hpp"
#include "scheduler/volcano/config.hpp"
#include "scheduler/volcano/plugin.hpp"
#include "scheduler/volcano/topology/hypernode_init.hpp"
#include "scheduler/volcano/topology/hypernode_reader.hpp"

namespace muster::volcano {
namespace {

class Initializer final : public SchedulerInitializer {
 public:
  void replace_node_names(init::ClusterDump& dump) const override { label_hypernode_members(dump); }

  [[nodiscard]] std::optional<YamlNode> copy_object(const Value& object) const override {
    const ObjectName name = name_of_object(object);
    if (name.group == kTopologyGroup && name.kind == "HyperNode")
      return init::copy_fields(object, {"spec"});
    if (name.group != "scheduling.volcano.sh" || name.kind != "Queue") return std::nullopt;
    YamlNode copy = init::copy_fields(object, {"spec"});
    if (object["status"]["state"].text.starts_with("Clos"))
      copy.add("status", copy_of(object["status"].only({"state"})));
    return copy;
  }

  [[nodiscard]] std::optional<YamlNode> copy_file(const Value& file) const override {
    if (file.key == kControllerKey) return copy_discovery(file);
    if (file.key != kConfigKey) return std::nullopt;
    return copy_of(file.only({"actions", "tiers", "configurations"}));
  }

  [[nodiscard]] std::string_view plain_plugins() const override {
    return "allocate backfill binpack capacity drf enqueue gang network-topology-aware nodeorder "
           "overcommit predicates "
           "preempt priority proportion reclaim sla";
  }

  [[nodiscard]] std::vector<YamlNode> missing_objects(const InitFindings& findings) const override {
    std::set<std::string> names;
    for (const Workload& workload : findings.workloads) {
      for (const JobTemplate& job : workload.templates) {
        if (std::ranges::any_of(job.roles, is_for_volcano)) names.insert(workload.queue_setting());
      }
    }
    std::vector<YamlNode> queues;
    for (const std::string& name : names) {
      if (find_queue(findings.known->settings, name) != nullptr) continue;
      queues.push_back(*plain_queue(name));
      queues.back().guess = "Jobs name this queue, and the dump lacks it. Add queues to it.";
    }
    return queues;
  }

  [[nodiscard]] std::optional<YamlNode> plain_queue(const std::string& name) const override {
    YamlNode object = YamlNode::object(std::string(kPodGroupApi), "Queue", name);
    object.at("spec").add("weight", "1");
    return object;
  }

  void advise(const InitFindings& findings, bool is_guess, YamlNode& scheduler) const override {
    bool has_some = false;
    bool has_others = false;
    for (const Workload& workload : findings.workloads) {
      for (const Role& role : workload.templates.front().roles)
        (is_for_volcano(role) ? has_some : has_others) = true;
    }
    const bool is_configured = config_in(findings.known->settings).given;
    const bool takes_all = is_guess ? is_configured || !findings.dump->of_kind("Queue").empty()
                                    : has_some && !has_others;
    if (takes_all) scheduler.scalar = kName;
    if ((takes_all || has_some) && !is_configured)
      add_sentence(scheduler.guess,
                   "Volcano has its default configuration. Add its ConfigMap to the dump.");
  }

 private:
  static bool is_for_volcano(const Role& role) { return role.pod.scheduler_name == kName; }
};

}  // namespace

const SchedulerInitializer& initializer() {
  static const Initializer instance;
  return instance;
}

}  // namespace muster::volcano
