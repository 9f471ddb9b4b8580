#include "frameworks/ray/routing.hpp"

#include "document/scalars.hpp"

namespace muster {
namespace {

// Empty for kube-scheduler.
SchedulerHint scheduler_by_flags(const OperatorFlags& flags) {
  if (const Value& legacy = flags["enable-batch-scheduler"]; legacy.text == "true")
    return {"volcano", {"--" + legacy.key, legacy.origin}};
  const Value& named = flags["batch-scheduler"];
  return {named.text == "scheduler-plugins" ? "scheduler-plugins-scheduler" : named.text,
          {"--" + named.key, named.origin}};
}

}  // namespace

OperatorKind kuberay_operator() {
  return {.name = "kuberay-operator",
          .own_flags = "batch-scheduler",
          .common_flags = "config enable-batch-scheduler enable-leader-election",
          .namespace_flags = "watch-namespace",
          .runs = [](const Value& job) { return job["kind"].text.starts_with("Ray"); }};
}

void route_ray_job(const Value& object, const JobContext& context, BuiltJob& build) {
  const Value& labels = object["metadata"]["labels"];
  const OperatorFlags* flags = context.operator_flags;
  // A file of settings takes the place of the flags.
  if (flags != nullptr && flags->find("config") != nullptr) flags = nullptr;
  SchedulerHint choice = flags != nullptr ? scheduler_by_flags(*flags) : SchedulerHint();
  if (const Value* own = labels.find("ray.io/scheduler-name");
      own != nullptr && choice.scheduler.empty())
    choice = {as_name(*own), {own->key, own->origin}};

  if (const Value* queue = labels.find("volcano.sh/queue-name");
      queue != nullptr && choice.scheduler != "yunikorn") {
    build.policy.queue = as_name(*queue);
    if (flags == nullptr) build.scheduler_hint = {"volcano", {queue->key, queue->origin}};
  }
  for (Role& role : build.job_template.roles) {
    if (const Value* queue = labels.find("yunikorn.apache.org/queue");
        queue != nullptr && (flags == nullptr || choice.scheduler == "yunikorn"))
      role.pod.labels[queue->key] = as_name(*queue);
    if (choice.scheduler.empty()) continue;
    role.pod.scheduler_name = choice.scheduler;
    role.credit(choice.source);
  }
  // Under Volcano every cluster is a gang. The others wait for this label.
  if (flags == nullptr || choice.scheduler.empty() || choice.scheduler == "volcano") return;
  GroupRule& group = build.job_template.group;
  if (labels.find("ray.io/gang-scheduling-enabled") == nullptr) {
    group = {};
  } else if (choice.scheduler == "yunikorn") {
    group.kind = GroupRule::Kind::kDeclared;
  }
}

}  // namespace muster
