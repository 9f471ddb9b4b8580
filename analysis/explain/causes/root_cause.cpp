#include "analysis/explain/causes/root_cause.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/explain/autoscaler_gate.hpp"
#include "analysis/explain/causes/domains.hpp"
#include "analysis/explain/causes/empty_nodes.hpp"
#include "analysis/explain/gates.hpp"
#include "analysis/explain/scheduler_explainer.hpp"
#include "base/text.hpp"

namespace muster {
namespace {

bool is_of_a_queue(Reason reason) {
  using enum Reason;
  return (reason >= kBehind && reason <= kActionOrder) ||
         (reason >= kBackOff && reason <= kMaxApplications) || reason == kRejected;
}

RootCause cause_in_quota(const ExplainContext& subject) {
  const Gate gate = quota_gate(subject);
  const std::string& name_space = subject.job().plan->workload->name_space;
  return {Cause::kQuota,
          gate.blocks
              ? "a quota refuses its pods (" + gate.details.front() + ")"
              : "other jobs' new pods take what is left of the ResourceQuota of " + name_space,
          name_space};
}

// The subject's queue has the last word if it objects now, and otherwise once others are admitted.
RootCause cause_in_queue(const ExplainContext& subject, const Gate& gate, Refusal refusal) {
  const JobPlan& plan = *subject.job().plan;
  const Catalog& catalog = subject.compiled().catalog();
  const bool is_admitted = subject.group_for(plan.gang) != kNo<GroupId>;
  const SchedulerTraits& scheduler =
      traits_of(catalog[is_admitted ? plan.gang : plan.group].scheduler);
  const std::string place = scheduler.has_queues ? " in the queue " + plan.queue : "";
  return {Cause::kQueue,
          fmt::format("{} holds it{}: {}", scheduler.title, place,
                      gate.blocks ? gate.details.front() : describe(refusal, catalog.resources())),
          plan.queue};
}

// A minimum that even empty nodes cannot hold is why a queue or a node seems to be short.
std::optional<RootCause> unreachable_minimum(const ExplainContext& subject) {
  const int needed = subject.gang_shortfall();
  if (needed < 2 || subject.compiled().scenario().autoscaling.kind != Autoscaling::Kind::kNone)
    return std::nullopt;
  std::int64_t most = 0;
  int wanted = 0;
  for (const auto& [role, pods] : subject.unplaced_pods()) {
    std::int64_t room = 0;
    for (const ClassId cls : subject.classes_of(*role))
      room += subject.explained().empty_nodes().capacity_for(subject.compiled().catalog()[cls]);
    most += std::min<std::int64_t>(room, pods);
    wanted += pods;
  }
  if (most >= std::min(needed, wanted)) return std::nullopt;
  return RootCause{Cause::kGang,
                   fmt::format("it needs {} pods at once, and the nodes that it may use would hold "
                               "{} even if they were empty",
                               needed, most)};
}

std::string why_it_does_not_preempt(const ExplainContext& subject, ClassId cls) {
  const Catalog& catalog = subject.compiled().catalog();
  if (catalog[cls].priority <= catalog.lowest_priority()) return "";
  return scheduler_plugin(catalog[cls].scheduler).answers.explainer.why_no_preemption(subject, cls);
}

}  // namespace

CauseFinder::Left CauseFinder::left_of(const ExplainContext& subject,
                                       const std::vector<ExplainContext::UnplacedPods>& unplaced) {
  const Cluster& cluster = run_->cluster();
  const GroupId group = run_->group_of(subject.job_id());
  Left left;
  for (const auto& [role, pods] : unplaced) {
    ClassId cls = subject.classes_of(*role).front();
    const auto index = static_cast<std::size_t>(role - subject.roles().data());
    if (group != kNo<GroupId> && index < cluster[group].admission.choices.size())
      cls = cluster.spec_of(group)
                .admission->roles[index]
                .classes[cluster[group].admission.choices[index]];
    left.push_back({role->role, cls, pods});
  }
  return left;
}

RootCause CauseFinder::cause_of(const ExplainContext& subject) {
  const Job& job = subject.job();
  if (!run_->is_released(job.id)) {
    return {Cause::kQueue,
            fmt::format("its workload already has its maxConcurrent of {}",
                        counted(max_concurrent_of(job), "job")),
            job.plan->workload->name};
  }
  const Left pending = left_of(subject, run_->pending_of(subject));
  const Left uncreated = subject.pod() && subject.shortfall() == 1
                             ? Left()
                             : left_of(subject, run_->uncreated_of(subject));
  const Refusal refusal = run_->refusal_of(job.id);
  std::string key =
      fmt::format("{} {} {} {} {} {} {}", job.plan->workload->name_space, index_of(job.plan->group),
                  code_of(refusal.reason), refusal.resource, subject.shortfall(),
                  subject.gang_shortfall(), run_->is_refused_by_quota(job.id));
  for (const Left* part : {&pending, &uncreated}) {
    for (const LeftPods& pods : *part)
      key += fmt::format(" {}:{}x{}", pods.role->name, index_of(pods.cls), pods.count);
    key += ";";
  }
  const auto [known, is_new] = known_.try_emplace(std::move(key));
  if (is_new) known->second = find(subject, pending, uncreated);
  return known->second;
}

RootCause CauseFinder::find(const ExplainContext& subject, const Left& pending,
                            const Left& uncreated) {
  const JobId job = subject.job_id();
  const Refusal refusal = run_->refusal_of(job);
  const GroupId group = run_->group_of(job);
  const bool awaits_admission =
      group != kNo<GroupId> && subject.job().plan->group_needs_admission &&
      run_->cluster()[run_->cluster().placing_group(group)].phase == GroupPhase::kPending;
  const std::optional<RootCause> incomplete = too_few_pods(subject, uncreated);
  if (run_->is_refused_by_quota(job) && !uncreated.empty() && (pending.empty() || incomplete))
    return cause_in_quota(subject);
  if (refusal.reason == Reason::kGroupMismatch)
    return {Cause::kGang, queue_gate(subject).details.front()};
  if (auto minimum = unreachable_minimum(subject)) return *minimum;
  if (refusal.reason == Reason::kTopology)
    return cause_in_topology(subject, pending.empty() ? uncreated : pending);
  const bool is_queued = subject.job().plan->group != kNo<GroupSpecId> &&
                         (is_of_a_queue(refusal.reason) || (awaits_admission && !refusal));
  const Gate gate = is_queued ? queue_gate(subject) : Gate();
  // A queue's share of a cluster that it has to itself is only another name for the nodes' room.
  if (is_queued && (gate.blocks || refusal.reason != Reason::kQueueShare))
    return cause_in_queue(subject, gate, refusal);
  if (incomplete) return *incomplete;
  if (auto cause = cause_in_nodes(subject, pending.empty() ? uncreated : pending)) return *cause;
  if (subject.job().plan->group == kNo<GroupSpecId>)
    return {Cause::kInsufficient, "the nodes that have room for it are promised to other pods"};
  if (const Gate own = is_queued ? gate : queue_gate(subject); own.blocks || is_queued)
    return cause_in_queue(subject, own, refusal);
  const ResourceTable& resources = subject.compiled().resources();
  if (refusal.reason == Reason::kSharedClaim) return {Cause::kDevice, describe(refusal, resources)};
  if (refusal.reason >= Reason::kPorts && refusal.reason <= Reason::kOthersAntiAffinity)
    return {Cause::kNeighbours, describe(refusal, resources), std::string(code_of(refusal.reason))};
  return {Cause::kGang, "each of its roles has room, but not all of its pods at once" +
                            (refusal ? ": " + describe(refusal, resources) : "")};
}

// The topology is the cause only if the nodes would take the pods without it.
RootCause CauseFinder::cause_in_topology(const ExplainContext& subject, const Left& left) {
  if (const auto& faults = subject.job().plan->why_inadmissible; !faults.empty())
    return {Cause::kTopology, faults.begin()->second};
  const std::optional<RootCause> domain = lack_of_domain(subject, run_->cluster());
  if (std::optional<RootCause> cause = cause_in_nodes(subject, left)) {
    if (domain) cause->text += "; it also needs its pods in one " + domain->object;
    return *cause;
  }
  return domain.value_or(RootCause{
      Cause::kTopology,
      "no domain of the topology has room for all its roles at once, beside what is promised to "
      "other jobs"});
}

std::optional<RootCause> CauseFinder::too_few_pods(const ExplainContext& subject,
                                                   const Left& uncreated) {
  const Cluster& cluster = run_->cluster();
  const GroupId own = run_->group_of(subject.job_id());
  if (own == kNo<GroupId> || subject.job().plan->has_task_groups) return std::nullopt;
  const GroupId group = cluster.placing_group(own);
  const int minimum = cluster.spec_of(group).min_member;
  const int pods = cluster[group].size() - cluster[group].failed;
  if (pods >= minimum || (pods == 0 && !uncreated.empty())) return std::nullopt;
  std::string text = fmt::format("its group needs {} before any is placed, and has {}",
                                 counted(minimum, "pod"), pods);
  if (!uncreated.empty()) {
    text += fmt::format("; {} are created only once the others run",
                        pods_of_role(uncreated.front().role->name));
  }
  return RootCause{Cause::kGang, std::move(text)};
}

std::optional<RootCause> CauseFinder::cause_in_nodes(const ExplainContext& subject,
                                                     const Left& left) {
  for (const LeftPods& pods : left) {
    // An admitter may have chosen a class that no node takes, although another would do.
    if (EmptyNodes& nodes = subject.explained().empty_nodes(); !nodes.hold(pods.cls))
      return nodes.why_none_holds(subject.compiled().catalog()[pods.cls], *pods.role);
    std::optional<RootCause> cause = lack_of_room(pods, run_->cluster(), chooser_);
    if (!cause) continue;
    const Growth growth = growth_for(pods.cls, subject.compiled(), run_->node_counts());
    if (!growth.limit.empty()) {
      return RootCause{
          Cause::kAutoscalerLimit,
          fmt::format("{} cannot grow, as {}, and the job lacks {} of {}", growth.pool,
                      growth.limit, counted_pods(pods), describe(requests_of(pods.role->pod))),
          growth.pool};
    }
    if (cause->kind == Cause::kNeighbours) return cause;
    if (!growth.pool.empty())
      cause->text += "; the autoscaler adds no node, as " + why_growth_falls_short(subject);
    if (const std::string why = why_it_does_not_preempt(subject, pods.cls); !why.empty())
      cause->text +=
          cause->kind == Cause::kDevice ? "; no pod is preempted for devices" : "; " + why;
    return cause;
  }
  return std::nullopt;
}

}  // namespace muster
