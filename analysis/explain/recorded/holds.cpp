#include "analysis/explain/recorded/holds.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "import/status/messages.hpp"
#include "scheduler/core/registry.hpp"

namespace muster {
namespace {

using Stage = PodStatus::Stage;

Verdict not_scheduling(Cause cause, std::string text, std::string object = "") {
  return {.kind = Verdict::Kind::kNotScheduling,
          .cause = {cause, std::move(text), std::move(object)}};
}

const RecordedMessage* word_on(const std::string& key, RecordedMessage::Author author,
                               const ClusterStatus& status) {
  const auto said = status.messages.find(key);
  if (said == status.messages.end()) return nullptr;
  const auto found = std::ranges::find(said->second, author, &RecordedMessage::author);
  return found == said->second.end() ? nullptr : &*found;
}

const RecordedMessage* word_of_kubelet(const DumpedJob::IdlePod& pod, const ClusterStatus& status) {
  return word_on("Pod/" + pod.name, RecordedMessage::Author::kKubelet, status);
}

std::optional<Verdict> hold_by_operator(const DumpedJob& job) {
  if (job.object == nullptr) return std::nullopt;
  if (const auto& failure = job.object->failure; failure && job.running == 0 && job.idle.empty()) {
    if (failure->text.find("exceeded quota") == std::string::npos)
      return not_scheduling(Cause::kSubmission, "its operator could not submit it", failure->text);
    return not_scheduling(Cause::kQuota,
                          "its operator could not submit it, as a ResourceQuota refused its pod",
                          job.object->name_space);
  }
  if (!job.object->is_suspended) return std::nullopt;
  return not_scheduling(Cause::kGated,
                        "it is suspended, and gets no pods until suspend is set to false");
}

std::optional<Verdict> hold_by_gate(const DumpedJob::IdlePod& pod) {
  if (pod.status->gates.empty()) return std::nullopt;
  const std::string gates = joined(pod.status->gates, ", ");
  return Verdict{
      .kind = Verdict::Kind::kUnknown,
      .doubt = "muster cannot see when the controller that set the gate will lift it",
      .cause = {Cause::kGated,
                "no scheduler looks at a pod while it has the scheduling gate " + gates, gates}};
}

bool shows_signs_of(const std::string& name, const Scenario& scenario) {
  const auto id = scheduler_named(name, scenario.settings);
  if (scenario.status->active_schedulers.contains(name) || scenario.scheduler.name == name ||
      scenario.scheduler_override || name.empty() || id == kKubeScheduler)
    return true;
  const SchedulerPlugin* plugin = id ? &scheduler_plugin(*id) : nullptr;
  if (plugin != nullptr && plugin->assumption(scenario.settings).empty()) return true;
  const auto is_a_sign = [&](const Workload& workload) {
    if (!workload.existing) return false;
    const ExistingGroup* group = workload.existing->object();
    const auto runs = [](const ExistingPod& pod) { return !pod.node.empty() && !pod.finished(); };
    return (group != nullptr && scheduler_of(*group) == id) ||
           (workload.name.starts_with(name) && std::ranges::any_of(workload.existing->pods, runs));
  };
  return std::ranges::any_of(scenario.background, is_a_sign) ||
         std::ranges::any_of(scenario.workloads, is_a_sign);
}

std::optional<Verdict> hold_by_scheduler(const DumpedJob::IdlePod& pod, const Scenario& scenario) {
  const ClusterStatus& status = *scenario.status;
  const Millis age = status.taken_at - pod.status->created.value_or(status.taken_at);
  if (pod.status->was_tried || age < kLongestUsualReaction ||
      shows_signs_of(pod.scheduler, scenario))
    return hold_by_unknown_scheduler(pod.scheduler, scenario);
  Verdict verdict{
      .cause = {Cause::kSchedulerMissing,
                fmt::format("it names the scheduler {}, of which the cluster shows no sign, and no "
                            "scheduler has looked at it in {}",
                            pod.scheduler, format_duration(age)),
                pod.scheduler}};
  if (status.gaps.empty()) return verdict;
  verdict.kind = Verdict::Kind::kUnknown;
  verdict.doubt = "that scheduler may run in a part of the cluster that the snapshot lacks";
  return verdict;
}

Verdict hold_by_container(const DumpedJob& job, const ClusterStatus& status) {
  const auto fails = [](const DumpedJob::IdlePod& pod) {
    return pod.status->stage == Stage::kFailingToStart;
  };
  const DumpedJob::IdlePod& pod = *std::ranges::find_if(job.idle, fails);
  const RecordedMessage* said = word_of_kubelet(pod, status);
  const std::string reason = said != nullptr ? said->reason : "";
  const char* fault = reason.find("Image") != std::string::npos ? "its image cannot be pulled"
                      : reason == "CrashLoopBackOff"            ? "a container keeps crashing"
                                                                : "a container cannot be started";
  const auto others = std::ranges::count_if(job.idle, fails) - 1;
  return not_scheduling(Cause::kStartup,
                        fmt::format("the pod {} has a node, but {}{}", pod.name, fault,
                                    others > 0 ? fmt::format(" ({} more fail too)", others) : ""),
                        fault);
}

}  // namespace

std::optional<Verdict> hold_by_unknown_scheduler(const std::string& name,
                                                 const Scenario& scenario) {
  if (name.empty() || scenario.scheduler_override || scheduler_named(name, scenario.settings))
    return std::nullopt;
  Verdict verdict{.kind = Verdict::Kind::kUnknown,
                  .doubt = "muster does not model its scheduler, " + name,
                  .cause = {.object = name}};
  if (!shows_signs_of(name, scenario)) {
    verdict.cause = {Cause::kSchedulerMissing,
                     "the cluster shows no sign of the scheduler " + name + ", which it names",
                     name};
  }
  return verdict;
}

Verdict verdict_of_starting_pods(const DumpedJob& job, const ClusterStatus& status) {
  int starting = 0;
  Millis age = 0;
  bool has_complaint = false;
  for (const DumpedJob::IdlePod& pod : job.idle) {
    if (pod.status->stage != Stage::kStarting) continue;
    ++starting;
    age = std::max(age, status.taken_at - pod.status->bound.value_or(status.taken_at));
    const RecordedMessage* said = word_of_kubelet(pod, status);
    has_complaint |= said != nullptr && said->reason.starts_with("Failed");
  }
  const std::string pods = counted(starting, "pod");
  if (age < (has_complaint ? kLongestUsualReaction : kLongestUsualStart)) {
    return {.kind = Verdict::Kind::kPlaced,
            .cause = {Cause::kStartup, "the containers of " + pods + " are starting", "starting"}};
  }
  return not_scheduling(Cause::kStartup,
                        fmt::format("the containers of {} have not started in {} on a node", pods,
                                    format_duration(age)));
}

std::optional<Verdict> verdict_of_refused_pods(const DumpedJob& job, const ClusterStatus& status) {
  if (job.object == nullptr || job.running + std::ssize(job.idle) >= job.wanted)
    return std::nullopt;
  const RecordedMessage* said =
      word_on(job.message_keys.front(), RecordedMessage::Author::kController, status);
  if (said == nullptr) return std::nullopt;
  const bool is_quota = said->text.find("exceeded quota") != std::string::npos;
  const std::string known = known_refusal_in(said->text);
  return not_scheduling(is_quota ? Cause::kQuota : Cause::kSubmission,
                        "the API server refuses what its controller tries to create",
                        known.empty() ? said->text : known);
}

std::optional<Verdict> hold_of(const DumpedJob& job, const std::string& refusal,
                               const Scenario& scenario) {
  if (auto hold = hold_by_operator(job)) return hold;
  for (const DumpedJob::IdlePod& pod : job.idle) {
    if (pod.status->stage != Stage::kUnbound) continue;
    if (auto hold = hold_by_gate(pod)) return hold;
    if (auto hold = hold_by_scheduler(pod, scenario)) return hold;
  }
  // Pods often crash or wait because another pod of their job has no node.
  if (job.has_pod_in(Stage::kUnbound)) return std::nullopt;
  if (job.has_pod_in(Stage::kFailingToStart)) return hold_by_container(job, *scenario.status);
  for (const DumpedJob::IdlePod& pod : job.idle) {
    if (pod.status->stage != Stage::kTerminating) continue;
    return not_scheduling(Cause::kStartup,
                          fmt::format("the old pod {} does not finish terminating on {}, and a "
                                      "StatefulSet creates no other until it has gone",
                                      pod.name, pod.node),
                          pod.node);
  }
  // A quota is left to the dry run, which can say when it will have room.
  if (auto refused = verdict_of_refused_pods(job, *scenario.status);
      refused && refused->cause.kind != Cause::kQuota && refusal.empty())
    return refused;
  if (refusal.empty()) return std::nullopt;
  return not_scheduling(Cause::kSubmission, "the API server would refuse its pods: " + refusal,
                        refusal);
}

}  // namespace muster
