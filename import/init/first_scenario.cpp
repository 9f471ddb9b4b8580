#include "import/init/first_scenario.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/maps.hpp"
#include "base/text.hpp"
#include "document/files.hpp"
#include "import/calibration/calibration_reader.hpp"
#include "import/devices/device_excerpts.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/init/drafts.hpp"
#include "import/init/families.hpp"
#include "import/init/history.hpp"
#include "import/init/needs.hpp"
#include "import/init/nodes/autoscaled.hpp"
#include "import/init/nodes/cluster_keys.hpp"
#include "import/init/nodes/layout.hpp"
#include "import/init/scheduler_initializer.hpp"
#include "import/init/services.hpp"
#include "import/init/settings.hpp"
#include "import/init/synthetic.hpp"
#include "import/objects/object.hpp"
#include "import/workloads/operators.hpp"
#include "scheduler/core/registry.hpp"

namespace muster::init {
namespace {

constexpr std::string_view kPreface =
    "A first scenario, by muster init. It runs as it is: muster run FILE\n"
    "Check each value that is marked GUESS before you trust an answer.";
// A first run should take a moment.
constexpr double kMostJobsInAWeek = 200'000;

// The `splitInto` of a trace: the most GPUs, or else CPUs, that any node has. Empty if there are no
// nodes.
YamlNode split_for(const YamlNode& columns, const std::vector<InferredPool>& pools) {
  ResourceList most;
  for (const InferredPool& each : pools) raise_to(most, each.pool.allocatable);
  YamlNode split;
  for (const std::string_view resource : {kGpuName, kCpuName}) {
    const Int128 whole = amount_of(most, resource).in_thousandths() / 1000;
    if (whole == 0 || columns[resource].key.empty() || !columns["replicas"].key.empty()) continue;
    split.add(std::string(resource), Quantity::whole(whole).text());
    split.guess = "A job that no node holds is a gang.";
  }
  return split;
}

YamlNode replay_of(const ClusterDump::History& history, const std::vector<InferredPool>& pools,
                   UniqueNames& names) {
  const std::vector<YamlNode>& files = history.files.items;
  const std::string name = files.size() == 1 ? stem_of(files.front().scalar) : "history";
  YamlNode entry = YamlNode::map("name", YamlNode::text(names.give(name)));
  YamlNode& trace =
      entry.add("trace", YamlNode::map("file", files.size() == 1 ? files.front() : history.files));
  append_to(trace.items, history.settings.items);
  trace.add_unless_empty("splitInto", split_for(history.settings["columns"], pools));
  return entry;
}

// Adds the node labels that the workload's pods select by.
void add_labels_selected_by(const Workload& workload, std::set<std::string>& keys) {
  for (const JobTemplate& job_template : workload.templates) {
    for (const Role& role : job_template.roles) {
      for (const auto& [key, value] : role.pod.constraints.node_selector) keys.insert(key);
      for (const auto& term : role.pod.constraints.affinity.required) {
        for (const Requirement& each : term.expressions) keys.insert(each.key);
      }
    }
  }
}

// Infers a Scenario from a cluster dump, and leaves out whatever would keep it from running.
class FirstScenarioWriter {
 public:
  FirstScenarioWriter(const std::vector<std::string>& paths,
                      const SimulatorChecks& simulator_checks, Notes& notes)
      : simulator_checks_(&simulator_checks),
        notes_(&notes),
        origin_(Origin::of(paths.front())),
        dump_(read_cluster_dump(paths, notes)) {}

  std::vector<YamlNode> write() {
    find_settings();
    find_referenced_objects();
    history_ = history_of(dump_, *notes_);
    UniqueNames names;
    if (history_.trace) {
      YamlNode entry = YamlNode::map("name", YamlNode::text(names.give("history")));
      entry.remark = "Each recurring job in it is a workload, called history-NAME.";
      entry.add("trace", *history_.trace);
      take_replay(std::move(entry));
    }
    for (const ClusterDump::History& each : dump_.tables)
      take_replay(replay_of(each, pools_of(dump_, {}), names));
    for (InferredWorkload& each : workloads_of(history_.modelled, history_.now, names))
      take(std::move(each));
    const std::vector<YamlNode> services = services_of(dump_, history_.lasting_pods);
    find_pools(services);
    if (entries_.empty()) take({example_for(pools_), origin_});
    append_to(objects_, missing_objects(workloads_, services, known_, dump_));
    append_to(objects_, stand_ins_for_daemons(dump_, pools_));
    append_to(objects_, services);
    if (fault_of(entries_)) leave_out_what_cannot_run();

    std::vector<YamlNode> documents = {scenario_with(entries_)};
    append_to(documents, objects_);
    return documents;
  }

 private:
  [[nodiscard]] bool is_replay() const { return history_.trace || !dump_.tables.empty(); }

  void leave_out(const std::string& what, const std::string& why) {
    left_out_ += fmt::format("\n{} is left out: {}", what, why);
    notes_->warn({}, fmt::format("{} is left out: {}", what, why));
  }

  void find_settings() {
    for (const SchedulerPlugin* plugin : scheduler_plugins())
      plugin->answers.initializer.replace_node_names(dump_);
    for (const Value& object : dump_.objects) {
      const ObjectName name = name_of_object(object);
      auto copy = name.kind == "DaemonSet" ? excerpt_of_object(object) : excerpt_of_setting(object);
      if (!copy) continue;
      try {
        static_cast<void>(scenario_from({}, {&*copy, 1}, object.origin));
        objects_.push_back(std::move(*copy));
      } catch (const InputError& error) {
        leave_out("The " + name.kind + " " + in_quotes(name.name), error.what());
      }
    }
    known_ = scenario_from({}, objects_, origin_);
  }

  void find_referenced_objects() {
    const Operators operators(dump_.objects);
    std::set<const Value*> found;
    for (const Value& object : dump_.objects) {
      const Value* referenced = operators.referenced_by(object, name_of_object(object).name_space);
      if (referenced != nullptr && found.insert(referenced).second)
        referenced_.push_back(excerpt_of_object(*referenced));
    }
    append_to(objects_, referenced_);
  }

  void keep(const std::vector<Workload>& read, const YamlNode& entry) {
    append_to(workloads_, read);
    for (const Workload& each : read) entry_of_workload_[each.name] = entry["name"].scalar;
  }

  void take(InferredWorkload found) {
    try {
      keep(workloads_from(found.entry, found.origin, referenced_), found.entry);
      entries_.push_back(std::move(found));
    } catch (const InputError& error) {
      leave_out("The workload " + in_quotes(found.entry["name"].scalar), error.what());
    }
  }

  // The user has named this file, so a fault in it is an error.
  void take_replay(YamlNode entry) {
    const std::vector<Workload> replays = workloads_from(entry, origin_);
    if (!std::get<Submissions>(replays.front().arrivals.pattern).front().runtime)
      entry.add("runtime", "1h").guess = "The trace has no times.";
    keep(replays, entry);
    entries_.push_back({std::move(entry), origin_});
  }

  void find_pools(const std::vector<YamlNode>& services) {
    std::set<std::string> selected;
    for (const YamlNode& object : objects_) add_selected_labels(object, selected);
    for (const YamlNode& object : services) add_selected_labels(object, selected);
    for (const InferredWorkload& each : entries_) add_selected_labels(each.entry, selected);
    // The manifests of a replay are in its files.
    for (const Workload& workload : workloads_) add_labels_selected_by(workload, selected);
    std::set<std::string> levels;
    for (const YamlNode& object : objects_) add_level_labels(object, levels);
    std::set<std::string> node_pools;
    for (const KarpenterPool& each : known_.autoscaling.karpenter.pools)
      node_pools.insert(each.name);
    pools_ = pools_of(dump_, selected, levels);
    if (scales_racks(pools_, node_pools))
      pools_ = pools_of(dump_, selected, levels, /*joins_racks=*/false);
    append_to(objects_, leave_to_karpenter(pools_, node_pools));
    empty_node_groups_ = leave_to_cluster_autoscaler(pools_, dump_, workloads_);
    if (!empty_node_groups_.empty()) {
      notes_->warn({},
                   "the dump has no node of " + joined(empty_node_groups_, ", ") +
                       ", so its type is not known; describe each such node group in nodePools");
    }
    if (!pools_.empty()) return;
    make_up_pools();
    if (node_pools.empty()) return;
    for (InferredPool& each : pools_) each.node_pool = *node_pools.begin();
  }

  // An autoscaled pool can have no topology, so the racks that matter must be pools of their own.
  [[nodiscard]] bool scales_racks(std::vector<InferredPool> pools,
                                  const std::set<std::string>& node_pools) const {
    if (std::ranges::all_of(pools, [](const InferredPool& each) { return each.layout.empty(); }))
      return false;
    std::ignore = leave_to_karpenter(pools, node_pools);
    std::ignore = leave_to_cluster_autoscaler(pools, dump_, workloads_);
    return std::ranges::any_of(pools, [](const InferredPool& each) {
      return !each.layout.empty() && (each.bounds || !each.node_pool.empty());
    });
  }

  void make_up_pools() {
    pools_ = pools_for(workloads_);
    if (!pools_.empty()) return;
    if (left_out_.empty() && known_.pools.empty()) {
      throw InputError(origin_, "there are no nodes, pods or jobs in it",
                       "export them with muster snapshot");
    }
    const Role nothing_special;
    pools_ = pools_for(std::array{Workload{.templates = {{.roles = {nothing_special}}}}});
  }

  [[nodiscard]] std::optional<std::string> fault_of(
      std::span<const InferredWorkload> entries) const {
    try {
      const Origin& origin = entries.size() == 1 ? entries.front().origin : origin_;
      simulator_checks_->check(scenario_from(scenario_with(entries), objects_, origin));
      return std::nullopt;
    } catch (const InputError& error) {
      return error.what();
    }
  }

  void leave_out_what_cannot_run() {
    waivers_ = waivers_for_services(scenario_from(scenario_with({}), objects_, origin_));
    // An error that no workload causes is thrown to the user.
    simulator_checks_->check(scenario_from(scenario_with({}), objects_, origin_));
    std::erase_if(entries_, [&](const InferredWorkload& each) {
      const auto fault = fault_of({&each, 1});
      if (fault) leave_out("The workload " + in_quotes(each.entry["name"].scalar), *fault);
      return fault.has_value();
    });
  }

  // The workloads that name each scheduler.
  [[nodiscard]] std::map<std::string, std::set<std::string>> users_of_schedulers() const {
    std::map<std::string, std::set<std::string>> users;
    for (const Workload& workload : workloads_) {
      for (const JobTemplate& job_template : workload.templates) {
        for (const Role& role : job_template.roles) {
          const std::string& name = role.pod.scheduler_name;
          users[name.empty() ? "default-scheduler" : name].insert(workload.name);
        }
      }
    }
    return users;
  }

  void add_schedulers(YamlNode& scenario) const {
    const auto users = users_of_schedulers();
    // Neither an example nor a trace without manifests says where its jobs go.
    const bool schedulers_unknown = !dump_.tables.empty() ||
                                    (history_.trace && !history_.has_manifests) ||
                                    (entries_.size() == 1 && !entries_.front().entry.guess.empty());
    YamlNode scheduler = YamlNode::word("kube");
    scheduler.remark = "For pods that name none.";
    for (const auto& [name, workloads] : users) {
      if (schedulers_unknown) break;
      add_sentence(scheduler.remark, fmt::format("{} schedules {}.", name,
                                                 counted(std::ssize(workloads), "workload")));
    }
    for (const SchedulerPlugin* plugin : scheduler_plugins())
      plugin->answers.initializer.advise({&dump_, &known_, workloads_}, schedulers_unknown,
                                         scheduler);
    // Stating the default would keep these jobs from the scheduler whose queue they name.
    const auto has_hint = [](const Workload& each) { return each.scheduler_hint.has_value(); };
    if (scheduler.scalar != "kube" || std::ranges::none_of(workloads_, has_hint))
      scenario.add("scheduler", std::move(scheduler));
  }

  [[nodiscard]] YamlNode overlays_for(std::span<const InferredWorkload> entries) const {
    YamlNode overlays = YamlNode::list();
    for (const auto& [scheduler, workloads] : users_of_schedulers()) {
      if (simulator_checks_->has_scheduler(scheduler, known_.settings)) continue;
      for (const std::string& name : workloads) {
        const bool is_kept = std::ranges::any_of(entries, [&](const InferredWorkload& each) {
          return each.entry["name"].scalar == entry_of_workload_.at(name);
        });
        if (!is_kept) continue;
        YamlNode& overlay = overlays.add(
            "", YamlNode::map("match", YamlNode::map("workload", YamlNode::text(name))));
        overlay.add("schedulerName", "kube");
        overlay.guess =
            "It names the scheduler " + in_quotes(scheduler) + ", which is not modelled.";
      }
    }
    return overlays;
  }

  void add_horizon(YamlNode& scenario) const {
    if (history_.trace) {
      scenario.add("startDate", YamlNode::text(format_timestamp(history_.first))).remark =
          "The first submission of the history.";
      if (history_.modelled.empty() || !dump_.tables.empty()) return;
      const Millis span = ((history_.last - history_.first) / kHour + 1) * kHour;
      scenario.add("horizon", format_duration(span)).remark =
          "Jobs arrive for as long as it lasts.";
      return;
    }
    if (!dump_.tables.empty()) return;
    double jobs = 0;
    for (const Workload& each : workloads_) jobs += each.arrivals.expected_before(7 * kDay);
    scenario.add("horizon", jobs > kMostJobsInAWeek ? "1d" : "7d").remark =
        "Jobs arrive for this long.";
  }

  [[nodiscard]] YamlNode scenario_with(std::span<const InferredWorkload> entries) const {
    YamlNode scenario = YamlNode::map("apiVersion", YamlNode::word(std::string(kApiVersion)));
    scenario.remark = std::string(kPreface) + left_out_;
    scenario.add("kind", "Scenario");
    add_horizon(scenario);
    add_schedulers(scenario);
    add_cluster({&dump_, pools_, &known_, empty_node_groups_, is_replay()}, scenario);
    YamlNode& workloads = scenario.add("workloads", YamlNode::list());
    workloads.remark = !is_replay() ? "These are models, as the files hold under 30 finished jobs "
                                      "to replay. Give init a history too."
                                    : "The history, as it was recorded.";
    for (const InferredWorkload& each : entries) workloads.items.push_back(each.entry);
    scenario.add_unless_empty("overlays", overlays_for(entries));
    scenario.add_unless_empty("waivers", waivers_);
    scenario.add_unless_empty("calibration",
                              calibration_settings_for(dump_.bills, dump_.node_series));
    return scenario;
  }

  const SimulatorChecks* simulator_checks_;
  Notes* notes_;
  Origin origin_;
  ClusterDump dump_;
  InferredHistory history_;
  // The documents that follow the Scenario, and the result of reading those that came from the
  // dump.
  std::vector<YamlNode> objects_;
  Scenario known_;
  // Those of them from which jobs take their pods.
  std::vector<YamlNode> referenced_;
  // The entries of `workloads`, and the result of reading them.
  std::vector<InferredWorkload> entries_;
  std::vector<Workload> workloads_;
  std::map<std::string, std::string> entry_of_workload_;
  std::vector<InferredPool> pools_;
  // Cluster Autoscaler's node groups that have no node in the dump.
  std::vector<std::string> empty_node_groups_;
  std::string left_out_;
  YamlNode waivers_;
};

}  // namespace
}  // namespace muster::init

namespace muster {

std::vector<YamlNode> first_scenario(const std::vector<std::string>& paths,
                                     const SimulatorChecks& simulator_checks, Notes& notes) {
  return init::FirstScenarioWriter(paths, simulator_checks, notes).write();
}

}  // namespace muster
