#include "frameworks/paasta/tron_reader.hpp"

#include <algorithm>
#include <array>

#include "base/limits.hpp"
#include "document/files.hpp"
#include "document/scalars.hpp"
#include "frameworks/paasta/tron.hpp"
#include "frameworks/spark/reader.hpp"
#include "frameworks/spark/submit.hpp"
#include "import/objects/object.hpp"
#include "import/workloads/fields.hpp"
#include "import/workloads/kinds.hpp"

namespace muster {
namespace {

constexpr auto kRunsSpark =
    std::to_array<std::pair<std::string_view, bool>>({{"paasta", false}, {"spark", true}});

struct FoundAction {
  // "JOB.ACTION".
  std::string name;
  const Value* action;
  const Value* job;
};

// Tron also writes "90 min" and "2 hours".
Millis as_tron_duration(const Value& value) {
  Value plain = value;
  std::erase(plain.text, ' ');
  const std::size_t unit = plain.text.find_first_not_of("0123456789.");
  if (unit != std::string::npos && !parse_duration(plain.text)) plain.text.resize(unit + 1);
  return as_duration(plain);
}

PaastaSite read_paasta_site(const Value& value, WorkloadContext& /*context*/) {
  value.allow_only({"driverPool", "allowedPools", "reshapedPools", "gbPerCore", "standardGb",
                    "largeGb", "largeCores", "maxGb", "maxCores", "sparkDefaults"});
  PaastaSite site;
  read_if_given(value, "driverPool", site.driver_pool, as_name);
  read_if_given(value, "allowedPools", site.allowed_pools, as_names);
  read_if_given(value, "reshapedPools", site.reshaped_pools, as_names);
  for (const auto& [key, figure] : {std::pair("gbPerCore", &site.gb_per_core),
                                    {"standardGb", &site.standard_gb},
                                    {"largeGb", &site.large_gb},
                                    {"largeCores", &site.large_cores},
                                    {"maxGb", &site.max_gb},
                                    {"maxCores", &site.max_cores}}) {
    read_if_given(value, key, *figure, integer_in(1, 1 << 20));
  }
  site.spark_defaults = as_spark_conf(value["sparkDefaults"]);
  return site;
}

void refuse_own_size(const Value& action) {
  for (const auto& [key, instead] :
       {std::pair("cpus", "spark.driver.cores"), {"mem", "spark.driver.memory"}}) {
    if (const Value* given = action.find(key))
      given->refuse("which PaaSTA refuses on a Spark action",
                    std::string("set ") + instead + " in spark_args instead");
  }
}

void check_deploy_group(const FoundAction& found, bool spark, Notes& notes) {
  if (found.action->find("deploy_group") != nullptr || found.job->find("deploy_group") != nullptr)
    return;
  const std::string fault = "PaaSTA refuses an action without a deploy_group";
  if (spark) throw InputError(found.action->origin, fault, "add one");
  notes.warn(found.action->origin, fault);
}

// `entry` is the workload's `tron`, which may say how Spark behaves.
BuiltJob read_action(const FoundAction& found, const Value& entry, WorkloadContext& context) {
  const Value& value = *found.action;
  Notes& notes = context.notes();
  value.warn_of_typos({"executor", "deploy_group", "pool", "spark_args", "cpus", "mem", "disk",
                       "retries", "retries_delay", "max_runtime", "force_spark_resource_configs"},
                      notes);
  const bool spark = value.find("executor") != nullptr && as_choice(value["executor"], kRunsSpark);
  TronAction action{.origin = value.origin};
  if (spark) {
    refuse_own_size(value);
    action.spark = SparkJob{.conf = SparkConf(value.origin), .behaviour = read_behaviour(entry)};
    action.spark->conf.override_with(as_spark_conf(value["spark_args"]));
    if (std::ranges::any_of(words(value["command"].text), shapes_pods))
      notes.warn(value["command"].origin,
                 "the options in command are not read; put them in spark_args");
  } else if (const Value* unused = value.find("spark_args")) {
    notes.warn(unused->origin, "spark_args does nothing without executor: spark");
  }
  check_deploy_group(found, spark, notes);
  read_if_given(value, "pool", action.pool, as_name);
  read_if_given(value, "cpus", action.cpus, as_number);
  read_if_given(value, "mem", action.mem, as_number);
  read_if_given(value, "disk", action.disk, as_number);
  read_if_given(value, "force_spark_resource_configs", action.keeps_executor_size, as_flag);
  for (const char* key : {"requires", "triggered_by"}) warn_not_modelled(value[key], notes);
  if (const Value* unread = value.find("spark_paasta_pool"))
    notes.warn(unread->origin, "PaaSTA does not read spark_paasta_pool; use pool");

  BuiltJob build = build_tron(action, context.platform(kPaastaConfigKey, read_paasta_site),
                              spark_files(context.on_read(), notes), notes);
  for (const char* key : {"node_selectors", "constraints", "gpus"})
    add_unmodelled(value[key], build.unmodelled, notes);
  read_retries(value, "retries", build);
  read_if_given(value, "retries_delay", build.policy.retry_delay, as_tron_duration);
  read_if_given(*found.job, "max_runtime", build.policy.timeout, as_tron_duration);
  read_if_given(value, "max_runtime", build.policy.timeout, as_tron_duration);
  return with_behaviour(std::move(build), entry, notes);
}

// Keys that begin with _ only hold anchors.
std::vector<FoundAction> actions_in(const std::vector<Value>& documents, const std::string& wanted,
                                    std::vector<std::string>& names) {
  std::vector<FoundAction> found;
  for (const Value& document : documents) {
    for (const Value& job : document.map()) {
      if (job.key.starts_with('_') || !job.is_map()) continue;
      for (const Value& action : job["actions"].map()) {
        const std::string& name = names.emplace_back(job.key + "." + action.key);
        if (glob_matches(wanted, name) || glob_matches(wanted, action.key))
          found.push_back({name, &action, &job});
      }
    }
  }
  return found;
}

}  // namespace

Workloads read_tron(const Value& tron, const Workload& base, WorkloadContext& context) {
  const Value* pattern = tron.find("file");
  if (pattern == nullptr)
    return {with_build(base, read_action({"", &tron, &tron}, tron, context), context.notes())};
  tron.allow_only(with_behaviour_keys({"file", "action"}));
  std::string wanted = "*";
  read_if_given(tron, "action", wanted, as_name);
  const FileMatches matches = files_matching(*pattern);
  Workloads workloads;
  std::vector<std::string> names;
  for (const std::string& file : matches.files) {
    const std::vector<Value> documents = read_documents(file, pattern->origin, context.on_read());
    const std::vector<FoundAction> actions = actions_in(documents, wanted, names);
    const bool alone = actions.size() == 1 && !matches.by_pattern;
    for (const FoundAction& found : actions) {
      workloads.push_back(with_build(alone ? base : part_of(base, found.name),
                                     read_action(found, tron, context), context.notes()));
    }
  }
  if (!workloads.empty()) return workloads;
  throw InputError(
      tron.origin, "there is no action " + in_quotes(wanted) + " in " + pattern->text,
      names.empty() ? "name a Tron file, with jobs and their actions" : suggestion(wanted, names));
}

}  // namespace muster
