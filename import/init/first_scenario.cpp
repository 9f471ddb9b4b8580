#include "import/init/first_scenario.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/maps.hpp"
#include "base/text.hpp"
#include "document/files.hpp"
#include "document/yaml_node_value.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/init/families.hpp"
#include "import/init/needs.hpp"
#include "import/init/scheduler_initializer.hpp"
#include "import/init/services.hpp"
#include "import/init/settings.hpp"
#include "import/init/synthetic.hpp"
#include "import/objects/object.hpp"
#include "import/scenario/scenario_reader.hpp"
#include "scheduler/core/registry.hpp"

namespace muster::init {
namespace {

constexpr std::string_view kPreface =
    "A first scenario, by muster init. It runs as it is: muster run FILE\n"
    "Check each value that is marked GUESS before you trust an answer.";
// A first run should take a moment.
constexpr double kMostJobsInAWeek = 200'000;

Scenario scenario_from(const YamlNode& document, std::span<const YamlNode> drafts,
                       const Origin& origin) {
  std::vector<Value> objects;
  for (const YamlNode& draft : drafts) objects.push_back(value_of(draft, origin));
  return read_scenario(value_of(document, origin), objects);
}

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
    std::vector<ObservedJob> observed = jobs_observed_in_objects(dump_);
    append_to(observed, jobs_observed_in_pods(dump_));
    // A history holds the dump's jobs too.
    if (dump_.histories.empty()) {
      for (InferredWorkload& each : workloads_of(observed, dump_.now)) take(std::move(each));
    }
    UniqueNames names;
    for (const ClusterDump::History& each : dump_.histories)
      take_replay(replay_of(each, pools_of(dump_, {}), names));
    find_pools();
    if (entries_.empty()) take({example_for(pools_), origin_});
    append_to(objects_, missing_objects(workloads_, known_, dump_));
    append_to(objects_, stand_ins_for_services(dump_, pools_));
    if (fault_of(entries_)) leave_out_what_cannot_run();

    std::vector<YamlNode> documents = {scenario_with(entries_)};
    append_to(documents, objects_);
    return documents;
  }

 private:
  void leave_out(const std::string& what, const std::string& why) {
    left_out_ += fmt::format("\n{} is left out: {}", what, why);
    notes_->warn({}, fmt::format("{} is left out: {}", what, why));
  }

  void find_settings() {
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

  void take(InferredWorkload found) {
    try {
      const Scenario read = scenario_from(YamlNode::map("workloads", YamlNode::list({found.entry})),
                                          {}, found.origin);
      append_to(workloads_, read.workloads);
      append_to(workloads_, read.background);
      entries_.push_back(std::move(found));
    } catch (const InputError& error) {
      leave_out("The workload " + in_quotes(found.entry["name"].scalar), error.what());
    }
  }

  // The user has named this file, so a fault in it is an error.
  void take_replay(YamlNode entry) {
    const std::vector<Workload> replays =
        scenario_from(YamlNode::map("workloads", YamlNode::list({entry})), {}, origin_).workloads;
    if (!std::get<Submissions>(replays.front().arrivals.pattern).front().runtime)
      entry.add("runtime", "1h").guess = "The trace has no times.";
    append_to(workloads_, replays);
    entries_.push_back({std::move(entry), origin_});
  }

  void find_pools() {
    std::set<std::string> selected;
    for (const YamlNode& object : objects_) add_selected_labels(object, selected);
    for (const InferredWorkload& each : entries_) add_selected_labels(each.entry, selected);
    pools_ = pools_of(dump_, selected);
    if (pools_.empty()) pools_ = pools_for(workloads_);
    if (!pools_.empty()) return;
    if (left_out_.empty()) {
      throw InputError(origin_, "there are no nodes, pods or jobs in it",
                       "export them with kubectl get nodes,pods,jobs -A -o json");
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
      for (const Role& role : workload.templates.front().roles) {
        const std::string& name = role.pod.scheduler_name;
        users[name.empty() ? "default-scheduler" : name].insert(workload.name);
      }
    }
    return users;
  }

  void add_schedulers(YamlNode& scenario) const {
    const auto users = users_of_schedulers();
    // Neither an example nor a trace says where its jobs go.
    const bool schedulers_unknown =
        !dump_.histories.empty() || (entries_.size() == 1 && !entries_.front().entry.guess.empty());
    YamlNode& scheduler = scenario.add("scheduler", "kube");
    scheduler.remark = "For pods that name none.";
    for (const auto& [name, workloads] : users) {
      if (schedulers_unknown) break;
      add_sentence(scheduler.remark, fmt::format("{} schedules {}.", name,
                                                 counted(std::ssize(workloads), "workload")));
    }
    for (const SchedulerPlugin* plugin : scheduler_plugins())
      plugin->answers.initializer.advise({&dump_, &known_, workloads_}, schedulers_unknown,
                                         scheduler);
  }

  [[nodiscard]] YamlNode overlays_for(std::span<const InferredWorkload> entries) const {
    YamlNode overlays = YamlNode::list();
    for (const auto& [scheduler, workloads] : users_of_schedulers()) {
      if (simulator_checks_->has_scheduler(scheduler, known_.settings)) continue;
      for (const InferredWorkload& each : entries) {
        const std::string& name = each.entry["name"].scalar;
        if (!workloads.contains(name)) continue;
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
    double jobs = 0;
    for (const Workload& each : workloads_) jobs += each.arrivals.expected_before(7 * kDay);
    scenario.add("horizon", jobs > kMostJobsInAWeek ? "1d" : "7d").remark =
        "Jobs arrive for this long.";
  }

  void add_cloud(YamlNode& scenario) const {
    const Provider provider = pools_.front().pool.provider;
    const bool agree =
        std::ranges::all_of(pools_, [&](auto& each) { return each.pool.provider == provider; });
    for (const auto& [name, each] : kProviders) {
      if (agree && each == provider)
        scenario.add("cloud", YamlNode::map("provider", YamlNode::word(std::string(name))));
    }
    if (agree && (provider == Provider::kAws || provider == Provider::kGcp)) {
      scenario.add("admission", YamlNode::map("extendedResourceToleration", YamlNode::word("true")))
          .guess = "As on EKS and GKE, a pod that asks for a GPU tolerates the taint of that name.";
    }
  }

  [[nodiscard]] std::string remark_on_pools() const {
    std::string remark = "Each pool is held at its size.";
    if (!known_.autoscaling.karpenter.pools.empty()) {
      add_sentence(remark,
                   "Karpenter adds nodes by the NodePools below. Remove the pools that it has "
                   "launched to let it choose all of its nodes.");
    } else if (std::ranges::any_of(dump_.objects, [](const Value& each) {
                 return each["metadata"]["name"].text.find("cluster-autoscaler") !=
                        std::string::npos;
               })) {
      add_sentence(remark,
                   "The cluster has Cluster Autoscaler, whose bounds a dump does not show: replace "
                   "count with min and max, and set autoscaler: cluster-autoscaler.");
    }
    return remark;
  }

  void add_pools(YamlNode& scenario) const {
    YamlNode pools = YamlNode::list();
    pools.remark = remark_on_pools();
    for (const InferredPool& each : pools_) pools.items.push_back(yaml_of(each));
    const auto is_priced = [](const YamlNode& pool) { return pool["pricePerHour"].is_scalar(); };
    if (std::ranges::any_of(pools.items, is_priced)) scenario.add("currency", "USD");
    scenario.add("nodePools", std::move(pools));
  }

  [[nodiscard]] YamlNode scenario_with(std::span<const InferredWorkload> entries) const {
    YamlNode scenario = YamlNode::map("apiVersion", YamlNode::word(std::string(kApiVersion)));
    scenario.remark = std::string(kPreface) + left_out_;
    scenario.add("kind", "Scenario");
    if (dump_.histories.empty()) add_horizon(scenario);
    add_schedulers(scenario);
    add_cloud(scenario);
    add_pools(scenario);
    // The pools in `known_` are those that Karpenter may launch.
    if (std::ranges::any_of(known_.pools, &NodePool::is_spot))
      scenario.add("markets", YamlNode::list({guessed_losses()}))
          .items.front()
          .add("name", "karpenter-spot");
    YamlNode& workloads = scenario.add("workloads", YamlNode::list());
    workloads.remark = dump_.histories.empty()
                           ? "A dump shows little of the past. For real arrivals and run times, "
                             "give init a trace as well."
                           : "The history, as it was recorded. muster fit makes a model of it.";
    for (const InferredWorkload& each : entries) workloads.items.push_back(each.entry);
    scenario.add_unless_empty("overlays", overlays_for(entries));
    return scenario;
  }

  const SimulatorChecks* simulator_checks_;
  Notes* notes_;
  Origin origin_;
  ClusterDump dump_;
  // The documents that follow the Scenario, and the result of reading those that came from the
  // dump.
  std::vector<YamlNode> objects_;
  Scenario known_;
  // The entries of `workloads`, and the result of reading them.
  std::vector<InferredWorkload> entries_;
  std::vector<Workload> workloads_;
  std::vector<InferredPool> pools_;
  std::string left_out_;
};

}  // namespace
}  // namespace muster::init

namespace muster {

std::vector<YamlNode> first_scenario(const std::vector<std::string>& paths,
                                     const SimulatorChecks& simulator_checks, Notes& notes) {
  return init::FirstScenarioWriter(paths, simulator_checks, notes).write();
}

}  // namespace muster
