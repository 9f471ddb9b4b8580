#include "analysis/explain/recorded/agreement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analysis/explain/recorded/holds.hpp"
#include "base/text.hpp"
#include "import/status/messages.hpp"

namespace muster {
namespace {

using Author = RecordedMessage::Author;
using VerdictKind = Verdict::Kind;

struct Phrase {
  std::string_view text;
  Cause cause;
  // Whether it rules out every node, whatever else the message counts.
  bool is_decisive = false;
};

// In lower case. A scheduler counts the nodes that each filter rules out, and those that come
// nearest to taking the pod say the most, so their phrases come first.
constexpr auto kPhrases = std::to_array<Phrase>({
    {"unbound immediate", Cause::kVolume, true},
    {"persistentvolumeclaim", Cause::kVolume, true},
    {"resourceclaim", Cause::kDevice, true},
    {"exceeded quota", Cause::kQuota},
    {"exceed limits", Cause::kAutoscalerLimit},
    {"max node group size", Cause::kAutoscalerLimit},
    {"max cluster", Cause::kAutoscalerLimit},
    {"max total nodes", Cause::kAutoscalerLimit},
    {"in backoff after failed scale-up", Cause::kAutoscalerLimit},
    {"cannot allocate all claims", Cause::kDevice},
    {"volume", Cause::kVolume},
    {"quota", Cause::kQueue},
    {"free ports", Cause::kNeighbours},
    {"topology spread", Cause::kNeighbours},
    {"affinity rules", Cause::kNeighbours},
    {"has enough resources", Cause::kTooLarge},
    {"required offering", Cause::kSelector},
    {"should schedule on", Cause::kNodesComing},
    {"triggered scale-up", Cause::kNodesComing},
    {"insufficient", Cause::kInsufficient},
    {"too many pods", Cause::kInsufficient},
    {"affinity/selector", Cause::kSelector},
    {"incompatible requirements", Cause::kSelector},
    {"taint", Cause::kTaint},
    {"were unschedulable", Cause::kTaint},
    {"pod group is not ready", Cause::kGang},
});

const Phrase* first_phrase_in(const RecordedMessage* said) {
  if (said == nullptr) return nullptr;
  const std::string text = lower_case(said->text);
  const auto* const found = std::ranges::find_if(
      kPhrases, [&](const Phrase& each) { return text.find(each.text) != std::string::npos; });
  return found == kPhrases.end() ? nullptr : &*found;
}

// The first message of each author on the job's pods, and those on the job itself.
std::vector<const RecordedMessage*> messages_on(const DumpedJob& job, const ClusterStatus& status) {
  std::vector<const RecordedMessage*> found;
  if (job.object != nullptr && job.object->failure) found.push_back(&*job.object->failure);
  const auto add = [&](const std::string& key, const auto& is_wanted) {
    const auto said = status.messages.find(key);
    if (said == status.messages.end()) return;
    for (const RecordedMessage& each : said->second) {
      if (is_wanted(each)) found.push_back(&each);
    }
  };
  for (const auto stage : {PodStatus::Stage::kUnbound, PodStatus::Stage::kFailingToStart,
                           PodStatus::Stage::kStarting}) {
    for (const DumpedJob::IdlePod& pod : job.idle) {
      if (pod.status->stage != stage) continue;
      // An Event from before the pod got its node is out of date.
      add("Pod/" + pod.name, [&](const RecordedMessage& each) {
        return (each.author == Author::kKubelet) == (stage != PodStatus::Stage::kUnbound) &&
               std::ranges::count(found, each.author, &RecordedMessage::author) == 0;
      });
    }
  }
  // A group keeps an old refusal in its status after its pods have been placed.
  const bool awaits_nodes = job.running == 0 && !job.has_pod_in(PodStatus::Stage::kStarting) &&
                            !job.has_pod_in(PodStatus::Stage::kFailingToStart);
  for (const std::string& key : job.message_keys) {
    add(key, [&](const RecordedMessage& each) {
      return each.author != Author::kScheduler || awaits_nodes;
    });
  }
  return found;
}

// The clauses of a scheduler's or an autoscaler's message that name `cause`. Such a message has a
// clause for each filter or each pool.
std::string clauses_on(Cause cause, const std::string& message) {
  if (cause == Cause::kFragmented) cause = Cause::kInsufficient;
  constexpr std::string_view kOpening = "Failed to schedule pod, ";
  constexpr std::size_t kMostClauses = 2;
  std::string head = message.substr(0, message.find(" preemption: "));
  if (head.starts_with(kOpening)) head.erase(0, kOpening.size());
  std::vector<std::string> clauses;
  for (const std::string_view part : split(head, head.find(';') != std::string::npos ? ';' : ',')) {
    std::string clause(trimmed(
        part.substr(0, std::min(part.find(", requirements="), part.find(". no new claims")))));
    const std::string text = lower_case(clause);
    const auto names_it = [&](const Phrase& each) {
      return each.cause == cause && text.find(each.text) != std::string::npos;
    };
    if (std::ranges::any_of(kPhrases, names_it) && std::ranges::count(clauses, clause) == 0)
      clauses.push_back(std::move(clause));
  }
  clauses.resize(std::min(clauses.size(), kMostClauses));
  return joined(clauses, "; ");
}

std::string quoted_from(const RecordedMessage& said, const std::string& text) {
  // The reason of a refusal only repeats that it is one.
  const bool adds_reason = said.text.empty() || said.author >= Author::kKubelet;
  std::vector<std::string> parts = {said.source, adds_reason ? said.reason : "", text};
  std::erase(parts, "");
  return joined(parts, ": ");
}

bool promises_a_node(const RecordedMessage* said) {
  return said != nullptr && (said->reason == "Nominated" || said->reason == "TriggeredScaleUp");
}

RootCause cause_of_promise(const RecordedMessage& said) {
  return {Cause::kNodesComing, said.source + " has a node on its way for it", said.source};
}

bool is_about_nodes(Cause cause) {
  return (cause >= Cause::kGang && cause <= Cause::kVolume) || cause == Cause::kDevice;
}

class Reconciliation {
 public:
  Reconciliation(const DumpedJob& job, const Scenario& scenario, Verdict& verdict)
      : job_(&job),
        scenario_(&scenario),
        status_(scenario.status.get()),
        verdict_(&verdict),
        messages_(messages_on(job, *status_)) {}

  void heed_decisive_refusal() {
    const RecordedMessage* said = said_by(Author::kScheduler);
    const Phrase* phrase = first_phrase_in(said);
    if (phrase == nullptr || !phrase->is_decisive || phrase->cause == verdict_->cause.kind) return;
    const char* claim = phrase->cause == Cause::kVolume ? "a volume claim" : "a device claim";
    verdict_->cause = {phrase->cause, fmt::format("{} says that {} of its pods is not ready",
                                                  said->source, claim)};
    withhold("the inputs do not show what that claim waits for; describe it with kubectl");
  }

  void compare() {
    if (verdict_->kind >= VerdictKind::kUnknown || verdict_->kind == VerdictKind::kPlaced) return;
    if (verdict_->kind <= VerdictKind::kWhenNodesCome) {
      compare_hopeful_verdict();
    } else if (is_about_nodes(verdict_->cause.kind)) {
      compare_with_autoscaler();
    }
  }

 private:
  [[nodiscard]] const RecordedMessage* said_by(Author author) const {
    const auto found = std::ranges::find(messages_, author, &RecordedMessage::author);
    return found == messages_.end() ? nullptr : *found;
  }

  [[nodiscard]] std::optional<Millis> waited() const {
    return job_->waits_since ? std::optional(status_->taken_at - *job_->waits_since) : std::nullopt;
  }

  void withhold(std::string doubt) {
    verdict_->kind = VerdictKind::kUnknown;
    verdict_->doubt = std::move(doubt);
  }

  // The cause becomes the one that the cluster gives.
  void disagree(const std::string& finding, const std::string& fact, const RecordedMessage* said,
                Cause otherwise = Cause::kNone) {
    verdict_->disagreement = fmt::format("muster finds that {}, but {}", finding, fact);
    const Phrase* phrase = first_phrase_in(said);
    verdict_->cause = {phrase != nullptr ? phrase->cause : otherwise};
    withhold(
        "muster and the cluster disagree. The record may be out of date, or something that "
        "is not among the inputs is at work");
  }

  void compare_hopeful_verdict() {
    const bool has_pending = job_->has_pod_in(PodStatus::Stage::kUnbound);
    if (!has_pending) {
      compare_uncreated_pods();
      return;
    }
    const RecordedMessage* scheduler = said_by(Author::kScheduler);
    const RecordedMessage* autoscaler = said_by(Author::kAutoscaler);
    const bool needs_nodes = verdict_->kind == VerdictKind::kWhenNodesCome;
    const bool is_late = waited() > (needs_nodes ? kLongestUsualStart : kLongestUsualReaction) &&
                         std::ranges::any_of(job_->idle, &DumpedJob::IdlePod::is_stored);
    const std::string late = "it has waited for " + format_duration(waited().value_or(0));
    if (needs_nodes) {
      const std::string finding = "an autoscaler would add a node for it";
      if (autoscaler != nullptr && !promises_a_node(autoscaler)) {
        disagree(finding, autoscaler->source + " has refused to", autoscaler,
                 Cause::kAutoscalerLimit);
      } else if (is_late) {
        disagree(finding, late + ", so the cloud may have no capacity or nodes may fail to join",
                 nullptr, Cause::kAutoscalerLimit);
      } else if (autoscaler != nullptr) {
        verdict_->cause = cause_of_promise(*autoscaler);
      }
    } else if (verdict_->kind == VerdictKind::kFitsNow && !verdict_->after_departures &&
               !promises_a_node(autoscaler)) {
      if (scheduler != nullptr && scheduler->reason != "SchedulingGated") {
        disagree("it fits now", scheduler->source + " has refused it", scheduler);
      } else if (is_late) {
        // A scheduler says nothing while it waits for a volume to be provisioned.
        const bool has_volumes = std::ranges::any_of(job_->idle, &DumpedJob::IdlePod::has_volumes);
        disagree("it fits now",
                 late + " without a word from a scheduler" +
                     (has_volumes ? ", as it would if its volume were not being provisioned" : ""),
                 nullptr, has_volumes ? Cause::kVolume : Cause::kNone);
      }
    }
  }

  void compare_uncreated_pods() {
    if (job_->has_pod_in(PodStatus::Stage::kStarting)) {
      if (Verdict own = verdict_of_starting_pods(*job_, *status_); own.kind != VerdictKind::kPlaced)
        *verdict_ = std::move(own);
      return;
    }
    if (auto refused = verdict_of_refused_pods(*job_, *status_)) {
      *verdict_ = std::move(*refused);
      return;
    }
    if (job_->may_be_past)
      withhold(
          "the workflow has no pod, and muster does not follow its progress; its status may say "
          "why");
    if (job_->object == nullptr && !messages_.empty()) {
      disagree("it would be admitted", messages_.front()->source + " has refused it",
               messages_.front());
    }
    if (job_->object == nullptr || waited().value_or(kNever) < kLongestUsualReaction) return;
    const RecordedMessage* said = messages_.empty() ? nullptr : messages_.front();
    disagree("nothing keeps its missing pods from being created and placed",
             fmt::format("the dump lacks {}; the log of its operator or driver may say why",
                         counted(job_->wanted - job_->running, "pod")),
             said, Cause::kSubmission);
  }

  void compare_with_autoscaler() {
    const RecordedMessage* said = said_by(Author::kAutoscaler);
    const bool is_modelled = scenario_->autoscaling.kind != Autoscaling::Kind::kNone;
    const Phrase* phrase = first_phrase_in(said);
    if (promises_a_node(said) && is_modelled) {
      disagree("no new node would take it", said->source + " expects one to", nullptr,
               verdict_->cause.kind);
    } else if (promises_a_node(said)) {
      *verdict_ = {.kind = VerdictKind::kWhenNodesCome, .cause = cause_of_promise(*said)};
      if (waited() > kLongestUsualStart) withhold("that node is overdue");
    } else if (is_modelled || status_->autoscaler.empty()) {
      return;
    } else if (said == nullptr) {
      withhold(fmt::format("the cluster runs {}, and the inputs do not say which nodes it can add",
                           status_->autoscaler));
    } else if (phrase != nullptr && phrase->cause == Cause::kAutoscalerLimit &&
               (verdict_->cause.kind == Cause::kInsufficient ||
                verdict_->cause.kind == Cause::kFragmented)) {
      verdict_->cause = {Cause::kAutoscalerLimit,
                         said->source + " says that it is at a limit, and " + verdict_->cause.text};
    }
  }

  const DumpedJob* job_;
  const Scenario* scenario_;
  const ClusterStatus* status_;
  Verdict* verdict_;
  std::vector<const RecordedMessage*> messages_;
};

// Whether a Scenario gives the dumped cluster more nodes or another scheduler.
bool changes_the_cluster(const Scenario& scenario) {
  return scenario.scheduler_override ||
         std::ranges::any_of(scenario.pools, [&](const NodePool& pool) {
           return pool.kind.name.empty() && !scenario.autoscaling.is_offering(pool);
         });
}

}  // namespace

void add_recorded_messages(const DumpedJob& job, const ClusterStatus& status, Verdict& verdict) {
  for (const RecordedMessage* said : messages_on(job, status)) {
    verdict.recorded.push_back(quoted_from(*said, said->text));
    // A later message comes from an autoscaler or a group, which know more than a pod's scheduler.
    const std::string gist = said->author <= Author::kAutoscaler
                                 ? clauses_on(verdict.cause.kind, said->text)
                                 : known_refusal_in(said->text);
    if (!gist.empty()) verdict.recorded_gist = quoted_from(*said, gist);
  }
  if (verdict.recorded_gist.empty() && !verdict.recorded.empty())
    verdict.recorded_gist = verdict.recorded.front();
}

void reconcile_with_cluster(const DumpedJob& job, const Scenario& scenario,
                            const ExplainQuestion& question, Verdict& verdict) {
  Reconciliation reconciliation(job, scenario, verdict);
  reconciliation.heed_decisive_refusal();
  if (!question.at && !question.is_what_if && !changes_the_cluster(scenario))
    reconciliation.compare();
}

}  // namespace muster
