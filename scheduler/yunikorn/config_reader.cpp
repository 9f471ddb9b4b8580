// YuniKorn's queues.yaml.

#include <algorithm>
#include <array>

#include "document/scalars.hpp"
#include "import/objects/job_scopes.hpp"
#include "import/objects/kinds.hpp"
#include "import/objects/object.hpp"
#include "scheduler/yunikorn/config.hpp"
#include "scheduler/yunikorn/config_reader.hpp"
#include "scheduler/yunikorn/group_binding.hpp"
#include "scheduler/yunikorn/plugin.hpp"

namespace muster::yunikorn {
namespace {

using Properties = YuniKornConfig::Properties;

// YuniKorn says vcore for Kubernetes' cpu.
std::string resource_named(const std::string& name) {
  return name == "vcore" ? std::string(kCpuName) : name;
}

ResourceList as_queue_resources(const Value& map, Notes& notes) {
  ResourceList list;
  for (const Value& entry : map.map()) {
    if (entry.key == kCpuName) {
      notes.warn(entry.origin, "YuniKorn calls CPU vcore, so this cpu limits nothing");
      continue;
    }
    list[resource_named(entry.key)] = as_quantity(entry);
    if (is_suspiciously_small(entry.key, as_quantity(entry)))
      notes.warn(entry.origin,
                 entry.key + " " + entry.text + " is in bytes; add a unit such as Gi");
  }
  const auto is_zero = [](const auto& entry) { return entry.second == Quantity(); };
  if (!list.empty() && std::ranges::all_of(list, is_zero)) {
    notes.warn(map.origin, "YuniKorn ignores a " + map.key + " in which every amount is 0");
    list.clear();
  }
  return list;
}

YuniKornConfig::Limits as_queue_limits(const Value& queue, Notes& notes) {
  const Value& resources = queue["resources"];
  resources.allow_only({"guaranteed", "max"});
  YuniKornConfig::Limits limits{as_queue_resources(resources["guaranteed"], notes),
                                as_queue_resources(resources["max"], notes)};
  read_if_given(queue, "maxapplications", limits.max_applications, integer_in(0));
  for (const auto& [resource, most] : limits.max) {
    if (amount_of(limits.guaranteed, resource) > most)
      throw InputError(resources.origin, "more " + resource + " is guaranteed than the max allows",
                       "lower the guarantee");
  }
  return limits;
}

// The position of the value among `words`, in any case.
std::size_t as_word(const Value& value, const std::vector<std::string>& words) {
  const auto found = std::ranges::find(words, lower_case(as_text(value)));
  if (found == words.end()) value.refuse("which is not known", suggestion(value.text, words));
  return found - words.begin();
}

Properties with_properties(Properties own, const Value& map, Notes& notes) {
  for (const Value& entry : map.map()) {
    if (entry.key == "application.sort.policy") {
      // YuniKorn has dropped stateaware, and takes it for fifo.
      own.sorts_fairly = as_word(entry, {"fair", "fifo", "stateaware"}) == 0;
    } else if (entry.key == "application.sort.priority") {
      own.sorts_by_priority = as_word(entry, {"enabled", "disabled"}) == 0;
    } else if (entry.key == "priority.offset") {
      own.priority_offset = as_integer(entry);
    } else if (entry.key == "priority.policy") {
      own.fences_priority = as_word(entry, {"fence", "default"}) == 0;
    } else if (entry.key == "preemption.policy") {
      const std::size_t policy = as_word(entry, {"fence", "disabled", "default"});
      own.fences_preemption = policy == 0;
      own.disables_preemption = policy == 1;
    } else if (entry.key == "preemption.delay") {
      own.preemption_delay = as_positive_duration(entry);
    } else {
      warn_not_modelled(entry, notes);
    }
  }
  return own;
}

// The jobs whose leaf is at `path` or below. With `if_restricted`, only where it is not open to
// all.
JobScope jobs_below(const std::string& path, bool if_restricted) {
  return both(jobs_placed_by(kName), [=](const Workload& workload, const Scenario& scenario) {
    // Placing an application can create its queue.
    YuniKornConfig config = config_in(scenario.settings);
    const auto leaf = config.place(wanted_queue(workload, config), workload.name_space);
    return leaf && (config.queues[*leaf].path + ".").starts_with(path + ".") &&
           !(if_restricted && config.queues[*leaf].is_open);
  });
}

JobScope jobs_that_reach_rule(std::size_t position) {
  return both(jobs_placed_by(kName), [=](const Workload& workload, const Scenario& scenario) {
    const YuniKornConfig& config = config_in(scenario.settings);
    return !config.is_placed_by_first(position, wanted_queue(workload, config),
                                      workload.name_space);
  });
}

void read_queues(const Value& list, std::size_t parent, YuniKornConfig& config,
                 const ObjectReading& reading);

// `parent` is nothing for the root.
void read_one_queue(const Value& value, std::optional<std::size_t> parent, YuniKornConfig& config,
                    const ObjectReading& reading) {
  Notes& notes = reading.notes();
  value.allow_only({"name", "parent", "queues", "resources", "maxapplications", "properties",
                    "adminacl", "submitacl", "childtemplate", "limits"});
  const Value& name = value.require("name");
  if (as_name(name).find('.') != std::string::npos)
    name.refuse("but a queue's name has no dots", "nest it under queues");
  const YuniKornConfig::Queue above = parent ? config.queues[*parent] : YuniKornConfig::Queue();
  const std::string prefix = parent ? above.path + "." : "";
  YuniKornConfig::Queue queue{
      .path = prefix + lower_case(name.text),
      .parent = parent.value_or(0),
      .limits = as_queue_limits(value, notes),
      .properties = with_properties(above.properties.inherited(), value["properties"], notes),
      .child_limits = above.child_limits,
      .child_properties = above.child_properties};
  if (config.find(queue.path))
    name.refuse("as is that of another queue beside it", "rename one of them");
  if (!parent && !(queue.limits.max.empty() && queue.limits.guaranteed.empty()))
    throw InputError(value["resources"].origin,
                     "the root queue has resources, which YuniKorn refuses",
                     "move them to a queue below it");
  queue.is_leaf = parent && value["queues"].list().empty() &&
                  (value.find("parent") == nullptr || !as_flag(value["parent"]));
  if (const Value* child = value.find("childtemplate")) {
    child->allow_only({"maxapplications", "properties", "resources"});
    queue.child_limits = as_queue_limits(*child, notes);
    queue.child_properties = with_properties({}, (*child)["properties"], notes);
  }
  const auto admits_all = [&](const char* key) { return trimmed(as_text(value[key])) == "*"; };
  queue.is_open = above.is_open || admits_all("submitacl") || admits_all("adminacl");
  reading.add_unmodelled(value["limits"], "the queue", jobs_below(queue.path, false));
  if (!queue.is_open)
    reading.add_unmodelled(value["submitacl"], "the queue", jobs_below(queue.path, true));
  config.queues.push_back(std::move(queue));
  read_queues(value["queues"], config.queues.size() - 1, config, reading);
}

void read_queues(const Value& list, std::size_t parent, YuniKornConfig& config,
                 const ObjectReading& reading) {
  for (const Value& each : list.list()) read_one_queue(each, parent, config, reading);
}

// Nothing for a rule that goes by what muster does not know, such as the user.
std::optional<YuniKornConfig::PlacementRule> as_placement_rule(const Value& value,
                                                               const JobScope& its_jobs,
                                                               const ObjectReading& reading) {
  using Kind = YuniKornConfig::PlacementRule::Kind;
  value.allow_only({"name", "create", "value", "parent", "filter"});
  const std::size_t name = as_word(value.require("name"), {"provided", "tag", "fixed", "user"});
  YuniKornConfig::PlacementRule rule{static_cast<Kind>(name)};
  if (rule.kind == Kind::kNamespace || rule.kind == Kind::kFixed)
    rule.value = as_name(value.require("value"));
  const bool by_user = name == 3;
  if (by_user || (rule.kind == Kind::kNamespace && lower_case(rule.value) != "namespace")) {
    reading.add_unmodelled(value.origin, "placing by a user or by a tag other than namespace",
                           its_jobs);
    return std::nullopt;
  }
  read_if_given(value, "create", rule.creates, as_flag);
  reading.add_unmodelled(value["filter"], "a placement rule", its_jobs);
  if (const Value* parent = value.find("parent")) {
    const auto above = as_placement_rule(*parent, its_jobs, reading);
    if (!above) return std::nullopt;
    rule.parent = {*above};
  }
  return rule;
}

void read_partition(const Value& partition, YuniKornConfig& config, const ObjectReading& reading) {
  partition.allow_only({"name", "queues", "placementrules", "limits", "preemption",
                        "nodesortpolicy", "statedumpfilepath", "usergroupresolver"});
  const auto top = partition.require("queues").list();
  if (top.size() == 1 && lower_case(as_text(top.front()["name"])) == "root") {
    config.queues.clear();
    read_one_queue(top.front(), std::nullopt, config, reading);
  } else {
    config.queues.resize(1);
    read_queues(partition["queues"], 0, config, reading);
  }
  if (!partition["placementrules"].list().empty()) config.rules.clear();
  for (const Value& each : partition["placementrules"].list()) {
    if (auto rule = as_placement_rule(each, jobs_that_reach_rule(config.rules.size()), reading))
      config.rules.push_back(std::move(*rule));
  }
  read_if_given(partition["preemption"], "enabled", config.preempts, as_flag);
  const Value& sorting = partition["nodesortpolicy"];
  sorting.allow_only({"type", "resourceweights"});
  if (const Value* type = sorting.find("type"))
    config.packs_nodes = as_word(*type, {"binpacking", "fair"}) == 0;
  if (!sorting["resourceweights"].map().empty()) config.node_weights.clear();
  for (const Value& weight : sorting["resourceweights"].map())
    config.node_weights[resource_named(weight.key)] = as_number(weight);
  reading.add_unmodelled(partition["limits"], "the partition", jobs_placed_by(kName));
}

}  // namespace

void read_configuration(const Value& config_map, ObjectReading& reading) {
  YuniKornConfig& config = reading.scenario->settings.plugins.edit<YuniKornConfig>();
  // The Helm chart's own ConfigMap gives way to the administrator's.
  if (config.given && name_of_object(config_map).name == "yunikorn-defaults") return;
  const Value& file = config_map["data"][kConfigKey];
  file.allow_only({"partitions", "checksum"});
  const auto partitions = file.require("partitions").list();
  if (partitions.empty()) file["partitions"].refuse("with nothing in it", "add one called default");
  const auto named = std::ranges::find(
      partitions, "default", [](const Value& each) { return lower_case(each["name"].text); });
  if (partitions.size() > 1)
    reading.notes().warn(file.origin, "only the default partition is modelled");
  config = {.given = true, .step = config.step};
  read_partition(named == partitions.end() ? partitions.front() : *named, config, reading);
}

}  // namespace muster::yunikorn
