#include "frameworks/spark/init.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "frameworks/spark/keys.hpp"
#include "frameworks/spark/sizing.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/init/observed_job.hpp"
#include "scheduler/volcano/plugin.hpp"

namespace muster {
namespace {

// The least memory overhead and heap that Spark allows.
constexpr Int128 kSmallestOverheadMiB = 384;
constexpr Int128 kSmallestHeapMiB = 450;
constexpr int kUsualExecutors = 2;

// The fields of a SparkApplication's role that give such a pod.
YamlNode spark_role_of(const init::SimilarPods& part) {
  YamlNode role;
  const Quantity cpu = std::max(amount_of(part.requests, kCpuName), Quantity::thousandths(1));
  role.add("cores", YamlNode::number(static_cast<std::int64_t>(cpu.rounded_up())));
  if (cpu.in_thousandths() % 1000 != 0) role.add("coreRequest", cpu.text());
  const Int128 total = amount_of(part.requests, kMemoryName).rounded_up() >> 20;
  const Int128 heap =
      std::max(kSmallestHeapMiB, total - std::max(kSmallestOverheadMiB, total / 11));
  role.add("memory", fmt::format("{}m", heap));
  role.add("memoryOverhead", fmt::format("{}m", std::max<Int128>(0, total - heap)));
  for (const auto& [resource, amount] : part.requests) {
    if (resource.find('/') == std::string::npos || !role["gpu"].items.empty()) continue;
    role.add("gpu", YamlNode::map("name", YamlNode::word(resource))).add("quantity", amount.text());
  }
  const YamlNode pod = excerpt_of_pod(*part.pods.front());
  for (const char* field : {"tolerations", "nodeSelector", "affinity", "priorityClassName",
                            "schedulerName", "terminationGracePeriodSeconds", "hostNetwork"})
    role.add_unless_empty(field, pod["spec"][field]);
  for (const char* field : {"labels", "annotations"})
    role.add_unless_empty(field, pod["metadata"][field]);
  return role;
}

YamlNode spark_application_of(std::span<const init::SimilarPods> parts, const Workload& job) {
  const init::SimilarPods& driver =
      *std::ranges::find(parts, kSparkDriver, &init::SimilarPods::role);
  const auto executors = std::ranges::find(parts, kSparkExecutor, &init::SimilarPods::role);
  const bool seen = executors != parts.end();
  YamlNode application =
      YamlNode::object("sparkoperator.k8s.io/v1beta2", "SparkApplication", job.name);
  YamlNode& spec = application.at("spec");
  if (const auto& group = job.existing->group; group && group->scheduler == volcano::kName) {
    spec.add("batchScheduler", "volcano");
    if (const auto& least = group->spec.min_resources; least && !least->empty())
      spec.at("batchSchedulerOptions").add("resources", YamlNode::of(*least));
  }
  spec.add("driver", spark_role_of(driver));
  YamlNode& executor = spec.add("executor", spark_role_of(seen ? *executors : driver));
  executor.add("instances", YamlNode::number(seen ? std::ssize(executors->pods) : kUsualExecutors));
  if (!seen)
    executor.guess = "The dump has none of its executors: Spark's default of two, like the driver.";
  return application;
}

std::optional<RebuiltJob> rebuild_application(std::span<const init::SimilarPods> parts,
                                              const Workload& job) {
  if (std::ranges::count(parts, kSparkDriver, &init::SimilarPods::role) == 0) return std::nullopt;
  return RebuiltJob{"Spark application", spark_application_of(parts, job)};
}

void note_missing_template_files(const Value& object, init::ObservedJob& observed) {
  const auto names_template = [](const Value& each) { return each.key.ends_with("TemplateFile"); };
  if (std::ranges::none_of(object["spec"]["sparkConf"].items, names_template)) return;
  observed.description.at("manifest").guess =
      "Its conf names template files, which a dump does not hold. They are left out.";
}

// The driver's master can be an address, so only the fact that it is local is copied.
void keep_local_master(const Value& object, init::ObservedJob& observed) {
  const auto is_local = [](const Value& each) {
    return each.key == kDriverMaster && is_local_master(each.text);
  };
  if (std::ranges::none_of(object["spec"]["sparkConf"].items, is_local)) return;
  observed.description.at("manifest")
      .at("spec")
      .at("sparkConf")
      .add(std::string(kDriverMaster), "local");
}

void observe_application(const Value& object, init::ObservedJob& observed) {
  note_missing_template_files(object, observed);
  keep_local_master(object, observed);
}

}  // namespace

InitRules spark_init_rules() {
  return {.observe = observe_application, .rebuild = rebuild_application};
}

}  // namespace muster
