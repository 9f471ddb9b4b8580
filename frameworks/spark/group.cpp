#include "frameworks/spark/group.hpp"

#include <fmt/format.h>

#include "frameworks/spark/keys.hpp"

namespace muster {
namespace {

constexpr std::string_view kGroupTemplate =
    "spark.kubernetes.scheduler.volcano.podGroupTemplateFile";
constexpr std::string_view kVolcanoStep = "org.apache.spark.deploy.k8s.features.VolcanoFeatureStep";

std::string steps_key(std::string_view role) {
  return fmt::format("spark.kubernetes.{}.pod.featureSteps", role);
}

bool has_volcano_step(const SparkConf& conf, std::string_view role, Notes& notes) {
  const std::string steps = conf.text(steps_key(role)).value_or("");
  if (!steps.empty() && steps != kVolcanoStep) {
    notes.warn(conf.origin_of(steps_key(role)),
               "of " + steps_key(role) + ", only VolcanoFeatureStep is modelled");
  }
  return steps.find(kVolcanoStep) != std::string::npos;
}

void add_misconfiguration(BuiltJob& build, const SparkConf& conf, std::string_view key,
                          std::string fault, std::string remedy) {
  build.misconfigurations.push_back(
      {std::string(kIgnoredKeyRule), conf.origin_of(key), std::move(fault), std::move(remedy)});
}

// Spark's Volcano feature step computes nothing: the PodGroup is that of the template file, and
// without a file it is empty.
void read_feature_step(const SparkConf& conf, const SparkFiles& files, BuiltJob& build,
                       Notes& notes) {
  const bool executors_join = has_volcano_step(conf, kSparkExecutor, notes);
  const auto path = conf.text(kGroupTemplate);
  if (!has_volcano_step(conf, kSparkDriver, notes)) {
    if (!path) return;
    add_misconfiguration(build, conf, kGroupTemplate,
                         fmt::format("Spark ignores {}", kGroupTemplate),
                         fmt::format("set {} to {}", steps_key(kSparkDriver), kVolcanoStep));
    return;
  }
  GroupRule& rule = build.job_template.group;
  rule.origin = conf.origin_of(steps_key(kSparkDriver));
  if (path) {
    SparkFiles::Group group = files.group_template(*path, conf.origin_of(kGroupTemplate));
    rule = std::move(group.rule);
    build.policy.queue = group.queue;
  }
  rule.kind = GroupRule::Kind::kDeclared;
  if (executors_join) return;
  notes.warn(conf.origin_of(steps_key(kSparkDriver)),
             fmt::format("without the step in {} too, executors stay out of the PodGroup; muster "
                         "puts them in",
                         steps_key(kSparkExecutor)));
}

void read_proposed_keys(const SparkConf& conf, BuiltJob& build, Notes& notes) {
  if (!conf.flag(kEnablePodGroup).value_or(false)) {
    for (const std::string_view key : {kPodGroupMinCpu, kPodGroupMinMemory}) {
      if (!conf.has(key)) continue;
      add_misconfiguration(build, conf, key, fmt::format("{} needs {}=true", key, kEnablePodGroup),
                           "remove it, as released Spark ignores both");
    }
    return;
  }
  GroupRule& rule = build.job_template.group;
  if (rule.kind == GroupRule::Kind::kDeclared)
    conf.refuse(kEnablePodGroup, "and VolcanoFeatureStep makes a PodGroup too", "remove it");
  add_misconfiguration(build, conf, kEnablePodGroup,
                       fmt::format("{} is simulated as proposed, but released Spark ignores it and "
                                   "spark.kubernetes.podgroup.min.*",
                                   kEnablePodGroup),
                       "use VolcanoFeatureStep with a podGroupTemplateFile");
  rule = {.kind = GroupRule::Kind::kDeclared,
          .sum = GroupRule::Sum::kCpuAndMemoryOfAllPods,
          .origin = conf.origin_of(kEnablePodGroup)};
  if (const auto cpu = conf.quantity(kPodGroupMinCpu)) rule.stated[std::string(kCpuName)] = *cpu;
  if (const auto text = conf.text(kPodGroupMinMemory)) {
    // The proposal's example is "8G", a JVM size. "8Gi" can only mean the same.
    const auto memory = text->ends_with('i') ? conf.quantity(kPodGroupMinMemory) : std::nullopt;
    rule.stated[std::string(kMemoryName)] =
        memory ? *memory
               : Quantity::whole(conf.bytes(kPodGroupMinMemory, SparkConf::kMiB).value_or(0));
  }
  if (rule.stated.size() < 2) {
    notes.assume_of_pods(
        "A missing spark.kubernetes.podgroup.min.* is the sum over the job's pods.");
  }
}

}  // namespace

void declare_group(const SparkJob& job, const SparkFiles& files, BuiltJob& build, Notes& notes) {
  read_feature_step(job.conf, files, build, notes);
  read_proposed_keys(job.conf, build, notes);
  if (!job.sum_min_resources && !job.min_resources) return;
  if (job.conf.flag(kEnablePodGroup).value_or(false))
    job.conf.refuse(kEnablePodGroup, "and minResources is given too", "keep one of them");
  // This replaces the minResources of a PodGroup template, and keeps the rest of the template.
  GroupRule& rule = build.job_template.group;
  rule.kind = GroupRule::Kind::kDeclared;
  rule.sum = job.sum_min_resources ? GroupRule::Sum::kAllPods : GroupRule::Sum::kNothing;
  rule.stated = job.min_resources.value_or(ResourceList{});
  rule.origin = {};
}

}  // namespace muster
