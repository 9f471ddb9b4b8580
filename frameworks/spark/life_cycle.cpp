#include "frameworks/spark/life_cycle.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/limits.hpp"
#include "base/text.hpp"

namespace muster {
namespace {

constexpr std::string_view kMostExecutors = "spark.dynamicAllocation.maxExecutors";
constexpr int kUnlimited = std::numeric_limits<int>::max();

// The three public logs of docs/fidelity.md have this in common: set-up and short work that leave
// no shuffle output, a scan in several waves, and stages of one wave that each read the one before.
// The shares are the rounded means of theirs.
constexpr auto kDefaultStages = std::to_array<StageShape>({
    {.share = 0.45, .waves = 16},
    {.share = 0.2, .waves = 8, .writes_shuffle = true},
    {.share = 0.25, .waves = 1, .writes_shuffle = true},
    {.share = 0.1, .waves = 1},
});

std::string dynamic_key(std::string_view setting) {
  return fmt::format("spark.dynamicAllocation.{}", setting);
}

double share_in(const SparkConf& conf, std::string_view key, double otherwise) {
  const double share = conf.number(key).value_or(otherwise);
  if (share > 1) conf.refuse(key, "which is above 1", "use a ratio such as 0.8");
  return share;
}

// The tasks that one executor runs at once.
int task_slots_of(const SparkConf& conf) {
  constexpr std::string_view kTaskCpus = "spark.task.cpus";
  constexpr int kMostSlots = 4096;
  int slots =
      conf.integer("spark.executor.cores", 1).value_or(1) / conf.integer(kTaskCpus, 1).value_or(1);
  if (slots == 0)
    conf.refuse(kTaskCpus, "which is more than an executor has", "raise spark.executor.cores");
  slots = std::min(slots, kMostSlots);
  for (const auto& [setting, amount] : conf.under("spark.task.resource.")) {
    const std::string key = "spark.task.resource." + setting;
    const double each = setting.ends_with(".amount") ? conf.number(key).value_or(0) : 0;
    if (each == 0) continue;
    const double devices = conf.integer("spark.executor.resource." + setting, 0).value_or(0);
    const double fit = each < 1 ? devices * std::floor(1 / each) : std::floor(devices / each);
    if (fit < 1) conf.refuse(key, "which is more than an executor has", "lower it");
    slots = static_cast<int>(std::min<double>(slots, fit));
  }
  return slots;
}

// The number of executors that the job's widest stage can keep busy, if that is known.
std::optional<int> widest_of(const JobTemplate& job_template) {
  if (const auto& log = job_template.stages) {
    const std::size_t slots = job_template.task_slots;
    return static_cast<int>(
        std::clamp<std::size_t>((log->widest() + slots - 1) / slots, 1, limits::kPodsPerJob - 1));
  }
  const std::vector<WorkPhase>& stages = job_template.phases;
  if (stages.empty()) return std::nullopt;
  return std::ranges::max_element(stages, {}, &WorkPhase::width)->width;
}

// The executors that the job grows to.
int peak_of(const SparkConf& conf, const JobTemplate& job_template, Notes& notes) {
  const int initial = job_template.workers();
  const auto most = conf.integer(kMostExecutors, 1);
  if (const auto widest = widest_of(job_template))
    return std::max(initial, std::min(*widest, most.value_or(*widest)));
  if (most && *most < limits::kPodsPerJob) {
    notes.assume("Under dynamic allocation a job has work for maxExecutors throughout (stages).");
    return *most;
  }
  const int kept = std::max(initial, 1);
  notes.warn(conf.origin_of(dynamic_key("enabled")),
             fmt::format("with neither {} nor stages, nothing says how far the job grows; it keeps "
                         "{}",
                         kMostExecutors, counted(kept, "executor")));
  return kept;
}

ExecutorRequestPolicy::Dynamic dynamic_rules(const SparkConf& conf, int most) {
  const auto seconds = [&](std::string_view setting, Millis otherwise) {
    return conf.time(dynamic_key(setting), kSecond).value_or(otherwise);
  };
  ExecutorRequestPolicy::Dynamic rules{
      .least = conf.integer(dynamic_key("minExecutors"), 0).value_or(0),
      .most = most,
      .ratio = share_in(conf, dynamic_key("executorAllocationRatio"), 1),
      .first_step = seconds("schedulerBacklogTimeout", kSecond),
      .idle_timeout = seconds("executorIdleTimeout", kMinute),
      .cache_timeout = seconds("cachedExecutorIdleTimeout", kNever),
      .shuffle_timeout = conf.time(dynamic_key("shuffleTracking.timeout"), 1).value_or(kNever)};
  rules.later_steps = seconds("sustainedSchedulerBacklogTimeout", rules.first_step);
  for (const auto& [setting, zero] :
       {std::pair("executorAllocationRatio", rules.ratio == 0),
        {"schedulerBacklogTimeout", rules.first_step == 0},
        {"sustainedSchedulerBacklogTimeout", rules.later_steps == 0}}) {
    if (zero) conf.refuse(dynamic_key(setting), "which Spark refuses", "use more than 0");
  }
  if (!conf.flag(dynamic_key("shuffleTracking.enabled")).value_or(true) ||
      conf.flag("spark.shuffle.service.enabled").value_or(false))
    rules.shuffle_timeout.reset();
  return rules;
}

ExecutorRequestPolicy allocation_of(const SparkConf& conf, const JobTemplate& job_template,
                                    Notes& notes) {
  const int initial = job_template.workers();
  ExecutorRequestPolicy rules;
  const auto key = [](std::string_view setting) {
    return fmt::format("spark.kubernetes.allocation.{}", setting);
  };
  rules.batch_size = conf.integer(key("batch.size"), 1).value_or(rules.batch_size);
  rules.batch_delay = conf.time(key("batch.delay"), 1).value_or(rules.batch_delay);
  if (rules.batch_delay == 0)
    conf.refuse(key("batch.delay"), "which Spark refuses", "use more than 0");
  rules.max_pending = conf.integer(key("maxPendingPods"), 1).value_or(rules.max_pending);
  rules.start_with = static_cast<int>(
      std::ceil(initial * share_in(conf, "spark.scheduler.minRegisteredResourcesRatio", 0.8)));
  rules.start_wait =
      conf.time("spark.scheduler.maxRegisteredResourcesWaitingTime", 1).value_or(rules.start_wait);
  if (conf.flag(dynamic_key("enabled")).value_or(false))
    rules.dynamic = dynamic_rules(conf, peak_of(conf, job_template, notes));
  return rules;
}

LossLimit failure_limit(const SparkConf& conf, const JobTemplate& job_template) {
  const std::int64_t executors = job_template.allocation->dynamic
                                     ? conf.integer(kMostExecutors, 1).value_or(kUnlimited)
                                     : conf.integer("spark.executor.instances", 0).value_or(0);
  const auto usual = static_cast<int>(std::clamp<std::int64_t>(2 * executors, 3, kUnlimited));
  return {conf.integer("spark.executor.maxNumFailures", 0).value_or(usual),
          conf.time("spark.executor.failuresValidityInterval", 1).value_or(kNever), true};
}

// Celeborn, Uniffle, and the plugins that write to an object store.
ShuffleRules shuffle_rules(const SparkConf& conf, Notes& notes) {
  ShuffleRules rules{.has_fallback_storage =
                         conf.has("spark.storage.decommission.fallbackStorage.path")};
  rules.most_fetch_failures =
      conf.integer("spark.stage.maxConsecutiveAttempts", 1).value_or(rules.most_fetch_failures);
  for (const char* key : {"spark.shuffle.manager", "spark.shuffle.sort.io.plugin.class"}) {
    const std::string name = lower_case(conf.text(key).value_or(""));
    for (const char* word : {"celeborn", "rssshuffle", "s3shuffle", "chopper"})
      rules.is_remote |= name.find(word) != std::string::npos;
  }
  if (rules.is_remote) notes.assume("A remote shuffle service never loses a job's shuffle output.");
  return rules;
}

void set_decommissioning(const SparkJob& job, JobTemplate& job_template, Notes& notes) {
  constexpr std::string_view kMigration = "spark.storage.decommission.enabled";
  const bool migrates = job.conf.flag(kMigration).value_or(false);
  if (!job.conf.flag("spark.decommission.enabled").value_or(false)) {
    if (migrates) {
      notes.warn(job.conf.origin_of(kMigration),
                 fmt::format("{} does nothing without spark.decommission.enabled", kMigration));
    }
  } else if (migrates) {
    job_template.handover_time = job.behaviour.migration_time;
    notes.assume(fmt::format(
        "An executor that has {} of warning moves its shuffle output to others (migrationTime).",
        format_duration(job_template.handover_time)));
  } else {
    notes.warn(job.conf.origin_of("spark.decommission.enabled"),
               fmt::format("spark.decommission.enabled saves no work without {}", kMigration));
  }
}

void set_stages(const SparkJob& job, const SparkFiles& files, BuiltJob& build) {
  JobTemplate& job_template = build.job_template;
  const Value& path = job.behaviour.event_log;
  job_template.stages =
      job.log || path.kind == Value::Kind::kNull ? job.log : files.logged_stages(path);
  if (job_template.stages) {
    job_template.task_slots = task_slots_of(job.conf);
    build.policy.runtime = FixedDuration{job_template.stages->recorded_time};
  } else {
    job_template.phases = job.behaviour.stages;
    job_template.stage_shapes = kDefaultStages;
    job_template.rework_window = kNever;
  }
}

}  // namespace

void set_life_cycle(const SparkJob& job, const SparkFiles& files, BuiltJob& build, Notes& notes) {
  JobTemplate& job_template = build.job_template;
  const SparkConf& conf = job.conf;
  Role& driver = job_template.roles.front();
  driver.kind = RoleKind::kCoordinator;
  driver.on_loss = PodLossPolicy::always(LossAction::kFailAttempt);
  Role& executor = job_template.roles.back();
  executor.start_order = 1;
  executor.replicas = initial_executors(conf);
  if (executor.replicas >= limits::kPodsPerJob) {
    conf.refuse("spark.executor.instances",
                fmt::format("and a job may have at most {} pods", limits::kPodsPerJob), "lower it");
  }

  job_template.shortfall_fails = false;
  job_template.terms = {
      "executor", "spark.reworkWindow", "spark.kubernetes.scheduler.name",
      "spark.kubernetes.driver.limit.cores and spark.kubernetes.executor.limit.cores"};
  set_stages(job, files, build);
  job_template.shuffle = shuffle_rules(conf, notes);
  job_template.allocation = allocation_of(conf, job_template, notes);
  job_template.loss_limit = failure_limit(conf, job_template);
  for (WorkPhase& phase : job_template.phases)
    phase.width = std::min(phase.width, job_template.full_size());
  set_decommissioning(job, job_template, notes);
}

}  // namespace muster
