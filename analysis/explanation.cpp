#include "analysis/explanation.hpp"

#include <algorithm>

#include "analysis/autoscaler_gate.hpp"
#include "analysis/fixes.hpp"
#include "analysis/gates.hpp"
#include "analysis/kube_decision.hpp"
#include "analysis/node_fit.hpp"
#include "analysis/prospect.hpp"

namespace muster {
namespace {

// The gates look at the subject alone, and the prospect at all that the schedulers would do.
void reconcile_gates_with_prospect(const Inquiry& inquiry, Explanation& answer) {
  Prospect& prospect = answer.prospect;
  const bool blocked = std::ranges::any_of(answer.gates, &Gate::blocks);
  const auto gate_named = [&](std::string_view name) -> Gate& {
    return *std::ranges::find(answer.gates, name, &Gate::name);
  };
  prospect.after_departures = prospect.kind == Prospect::Kind::kFitsNow &&
                              (gate_named("nodeFit").blocks || gate_named("quota").blocks);
  if (blocked || prospect.kind <= Prospect::Kind::kByPreempting) return;
  const Refusal why = present_refusal(inquiry);
  // A flavor of Kueue's can rule out the nodes that the job's own pods would fit.
  const bool is_of_nodes = why.reason >= Reason::kNoNodes && why.reason <= Reason::kTooLarge;
  if (is_of_nodes || why.reason == Reason::kActionOrder) {
    Gate& gate = gate_named(is_of_nodes ? "nodeFit" : "queueAdmission");
    gate.blocks = true;
    gate.details.push_back((is_of_nodes ? "once it is admitted, " : "") +
                           describe(why, inquiry.blueprint().resources()));
  } else {
    answer.gates.push_back(
        {"competition", true, {"other pending pods come first and take the room"}});
  }
}

bool is_tried_singly(PodId pod, const Cluster& cluster) {
  const GroupId group = cluster[pod].group;
  return group == kNo<GroupId> ||
         (cluster.spec_of(group).admits_only && cluster[group].phase != GroupPhase::kPending);
}

void warn_of_later_events(const Inquiry& inquiry, Explanation& answer) {
  for (const ScriptedEvent& event : inquiry.blueprint().scenario().events) {
    if (event.time <= answer.time) continue;
    answer.notes.warn(event.origin, "the verdict does not look ahead to this event or later ones");
    return;
  }
}

}  // namespace

Explanation explain(const Scenario& scenario, const Question& question) {
  const Inquiry inquiry(scenario, question);
  Explanation answer{.subject = inquiry.title(),
                     .time = inquiry.world().now,
                     .prospect = prospect_of(inquiry),
                     .notes = inquiry.blueprint().scenario().notes};
  if (answer.prospect.kind == Prospect::Kind::kPlaced) return answer;

  answer.gates = {creation_gate(inquiry), quota_gate(inquiry), queue_gate(inquiry),
                  gang_gate(inquiry), node_gate(inquiry, answer.nodes)};
  if (inquiry.pod() && is_tried_singly(*inquiry.pod(), inquiry.world().cluster)) {
    answer.kube = kube_decision(*inquiry.pod(), inquiry.world());
  }
  reconcile_gates_with_prospect(inquiry, answer);
  if (scenario.autoscaling.kind != Autoscaling::Kind::kNone)
    answer.gates.push_back(autoscaler_gate(inquiry, answer.prospect));
  warn_of_later_events(inquiry, answer);
  if (answer.prospect.kind >= Prospect::Kind::kWhenJobsEnd)
    answer.fix = smallest_fix(scenario, question, inquiry);
  return answer;
}

}  // namespace muster
